from django.urls import include, path

from twin.alarms import api

of_workshop = [
    path("alarms/", api.AlarmList.as_view(), name="api-alarms"),
    path("alarms/export/", api.AlarmExport.as_view(), name="api-alarms-export"),
    path("alarms/<int:pk>/", api.AlarmDetail.as_view(), name="api-alarm"),
    path("alarms/<int:pk>/acknowledge/", api.Acknowledge.as_view(), name="api-acknowledge"),
    path("alarms/<int:pk>/false/", api.MarkFalse.as_view(), name="api-mark-false"),
    path("alarms/<int:pk>/shelve/", api.Shelve.as_view(), name="api-shelve"),
    path("alarms/<int:pk>/evidence/<int:picture>/", api.EvidencePicture.as_view(), name="api-evidence"),
    path("shelves/", api.ShelfList.as_view(), name="api-shelves"),
    path("shelves/<int:pk>/", api.ShelfDetail.as_view(), name="api-shelf"),
    path("alarm-policy/", api.Policy.as_view(), name="api-alarm-policy"),
]

urlpatterns = [path("workshops/<slug:workshop>/", include(of_workshop))]
