from django.urls import include, path

from hitl.people import api

of_workshop = [
    path("detector/", api.Detector.as_view(), name="api-detector"),
    path("detector/settings/", api.DetectorSettings.as_view(), name="api-detector-settings"),
    path("cameras/<slug:camera>/wrong/", api.WrongPicture.as_view(), name="api-wrong-picture"),
    path("cameras/<slug:camera>/fit/", api.FitNow.as_view(), name="api-fit-camera"),
    path("cameras/<slug:camera>/spot-check/", api.CheckNow.as_view(), name="api-spot-check"),
    path("alarms/<int:pk>/evidence/<int:picture>/wrong/", api.WrongEvidence.as_view(), name="api-wrong-evidence"),
]

urlpatterns = [path("workshops/<slug:workshop>/", include(of_workshop))]
