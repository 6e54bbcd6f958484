from django.urls import include, path

from frontend.views import cameras as views

pages = [
    path("cameras/", views.cameras, name="cameras"),
    path("cameras/+add/", views.add_camera, name="add_camera"),  # no camera's short name can be this
    path("cameras/<slug:camera>/", views.camera, name="camera"),
    path("cameras/<slug:camera>/remove/", views.remove_camera, name="remove_camera"),
    path("cameras/<slug:camera>/calibrate/", views.calibrate, name="calibrate"),
    path("coverage/", views.coverage, name="coverage"),
    path("coverage/<slug:zone>/", views.walk_test, name="walk_test"),
]
urlpatterns = [path("workshops/<slug:workshop>/", include(pages))]
