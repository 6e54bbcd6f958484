from django.urls import include, path

from hitl.training import api

of_workshop = [
    path("training-runs/", api.RunList.as_view(), name="api-training-runs"),
    path("training-runs/<int:pk>/", api.RunDetail.as_view(), name="api-training-run"),
    path("training-runs/<int:pk>/start/", api.StartRun.as_view(), name="api-training-start"),
    path("training-runs/<int:pk>/cancel/", api.CancelRun.as_view(), name="api-training-cancel"),
    path("training-schedule/", api.Schedule.as_view(), name="api-training-schedule"),
    path("training-rules/<slug:task>/", api.StopRules.as_view(), name="api-training-rules"),
    path("models/<int:pk>/trial/", api.Trial.as_view(), name="api-model-trial"),
    path("drift/", api.Drift.as_view(), name="api-drift"),
]
urlpatterns = [path("workshops/<slug:workshop>/", include(of_workshop))]
