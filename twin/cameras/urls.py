from django.urls import URLPattern, URLResolver, include, path

from twin.cameras import api, calibration_api

of_camera = [
    path("", api.OneCamera.as_view(), name="api-camera"),
    path("calibration/", calibration_api.CameraCalibration.as_view(), name="api-calibration"),
    path("calibration/estimate/", calibration_api.EstimatedCalibration.as_view(), name="api-calibration-estimate"),
    path("stills/", calibration_api.Stills.as_view(), name="api-stills"),
    path("stills/<slug:version>/", calibration_api.OneStill.as_view(), name="api-still"),
    path("reference/", calibration_api.Reference.as_view(), name="api-reference"),
]
of_workshop: list[URLPattern | URLResolver] = [
    path("cameras/", api.Cameras.as_view(), name="api-cameras"),
    path("cameras/<slug:camera>/", include(of_camera)),
    path("camera-health/", api.Health.as_view(), name="api-camera-health"),
    path("connection-tests/", api.ConnectionTests.as_view(), name="api-connection-tests"),
    path("calibration-trials/", calibration_api.CalibrationTrials.as_view(), name="api-calibration-trials"),
    path("videos/", api.Videos.as_view(), name="api-videos"),
    path("videos/<uuid:video>/", api.VideoParts.as_view(), name="api-video"),
    path("coverage/", api.FloorCoverage.as_view(), name="api-coverage"),
]
urlpatterns = [path("workshops/<slug:workshop>/", include(of_workshop))]
