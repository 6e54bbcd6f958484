from django.urls import include, path

from frontend.views import cameras as views

pages = [
    path("cameras/", views.cameras, name="cameras"),
    path("add-camera/", views.add_camera, name="add_camera"),
    path("cameras/<slug:camera>/", views.camera, name="camera"),
    path("cameras/<slug:camera>/remove/", views.remove_camera, name="remove_camera"),
    path("cameras/<slug:camera>/calibrate/", views.calibrate, name="calibrate"),
    path("coverage/", views.coverage, name="coverage"),
    path("zones/<slug:zone>/walk-test/", views.walk_test, name="walk_test"),
]
urlpatterns = [path("workshops/<slug:workshop>/", include(pages))]
