from django.urls import path

from frontend.views import map as views

urlpatterns = [
    path("", views.home, name="home"),
    path("workshops/<slug:workshop>/", views.live_map, name="map"),
    path("workshops/<slug:workshop>/camera-wall/", views.camera_wall, name="camera_wall"),
]
