from django.urls import include, path

from twin.history.api import replay, reports, storage

of_workshop = [
    path("history/frames/", replay.FramesView.as_view(), name="api-history-frames"),
    path("history/timeline/", replay.TimelineView.as_view(), name="api-history-timeline"),
    path("history/report/", reports.ReportView.as_view(), name="api-history-report"),
    path("history/report.csv", reports.CsvView.as_view(), name="api-history-csv"),
    path("history/report.xlsx", reports.ExcelView.as_view(), name="api-history-excel"),
    path("history/heat/", reports.HeatView.as_view(), name="api-history-heat"),
    path("history/paths/", reports.PathsView.as_view(), name="api-history-paths"),
    path("history/what-if/<slug:zone>/", reports.WhatIfView.as_view(), name="api-what-if"),
    path("history/usage/", storage.UsageView.as_view(), name="api-history-usage"),
    path("history/locks/", storage.LocksView.as_view(), name="api-history-locks"),
    path("history/locks/<int:pk>/", storage.LockView.as_view(), name="api-history-lock"),
    path("muster/", replay.MusterView.as_view(), name="api-muster"),
]

urlpatterns = [
    path("workshops/<slug:workshop>/", include(of_workshop)),
    path("retention/", storage.RetentionView.as_view(), name="api-retention"),
]
