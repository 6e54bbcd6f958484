from django.urls import path

from frontend.views import displays
from frontend.views import map as maps

urlpatterns = [
    path("", maps.home, name="home"),
    path("workshops/<slug:workshop>/", maps.live_map, name="map"),
    path("workshops/<slug:workshop>/wall/", maps.wall, name="wall"),
    path("workshops/<slug:workshop>/camera-wall/", maps.camera_wall, name="camera_wall"),
    path("workshops/<slug:workshop>/displays/", displays.displays, name="displays"),
    path("workshops/<slug:workshop>/displays/<int:pk>/revoke/", displays.revoke_display, name="revoke_display"),
    path("display/<slug:secret>/", displays.open_display, name="open_display"),
]
