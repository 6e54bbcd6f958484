from django.urls import path

from frontend.views import setup as views

SETUP = "workshops/<slug:workshop>/setup/"

urlpatterns = [
    path("new-workshop/", views.new_workshop, name="new_workshop"),
    path(SETUP, views.setup, name="setup"),
    path(f"{SETUP}next/", views.next_step, name="setup_next"),
    path(f"{SETUP}settings/", views.workshop_settings, name="workshop_settings"),
    path(f"{SETUP}settings/remove/", views.remove_workshop, name="remove_workshop"),
]
