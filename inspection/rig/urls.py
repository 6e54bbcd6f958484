from django.urls import include, path

from inspection.rig import api

calls = [
    path("", api.RigListView.as_view(), name="api-rigs"),
    path("<int:pk>/", api.RigStateView.as_view(), name="api-rig"),
    path("<int:pk>/panel/", api.PanelView.as_view(), name="api-rig-panel"),
    path("<int:pk>/halt/", api.HaltView.as_view(), name="api-rig-halt"),
    path("<int:pk>/plans/<int:plan>/", api.PlanPathView.as_view(), name="api-scan-plan"),
    path("<int:pk>/scans/<int:scan>/", api.ScanView.as_view(), name="api-scan"),
    path("<int:pk>/scans/<int:scan>/pictures/<int:number>/", api.ScanPictureView.as_view(), name="api-scan-picture"),
]
urlpatterns = [path("workshops/<slug:workshop>/rigs/", include(calls))]
