from django.urls import path

from twin.displays import api

urlpatterns = [
    path("workshops/<slug:workshop>/displays/", api.Displays.as_view(), name="api-displays"),
    path("workshops/<slug:workshop>/displays/<int:pk>/", api.Display.as_view(), name="api-display"),
]
