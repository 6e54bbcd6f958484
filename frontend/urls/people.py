from django.urls import path

from frontend.views import people

urlpatterns = [
    path("workshops/<slug:workshop>/detector/", people.detector, name="detector"),
    path("workshops/<slug:workshop>/detector/settings/", people.tuning, name="detector_settings"),
    path("workshops/<slug:workshop>/detector/suppressions/", people.suppressions, name="suppressions"),
    path("workshops/<slug:workshop>/detector/suppressions/<int:pk>/undo/", people.undo, name="undo_suppression"),
    path("workshops/<slug:workshop>/detector/cameras/<slug:camera>/", people.camera_panel, name="detector_camera"),
]
