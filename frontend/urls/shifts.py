from django.urls import path

from frontend.views import shifts

urlpatterns = [
    path("workshops/<slug:workshop>/shifts/", shifts.shifts, name="shifts"),
    path("workshops/<slug:workshop>/shifts/new/", shifts.shift, name="add_shift"),
    path("workshops/<slug:workshop>/shifts/edit/<slug:slug>/", shifts.shift, name="shift"),
]
