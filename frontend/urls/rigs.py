from django.urls import include, path

from frontend.views import rigs as views

pages = [
    path("", views.rigs, name="rigs"),
    path("add/", views.edit_rig, name="add_rig"),
    path("<int:pk>/", views.rig, name="rig"),
    path("<int:pk>/edit/", views.edit_rig, name="edit_rig"),
    path("<int:pk>/remove/", views.remove_rig, name="remove_rig"),
    path("<int:pk>/plans/add/", views.scan_plan, name="add_scan_plan"),
    path("<int:pk>/plans/<int:plan>/", views.scan_plan, name="scan_plan"),
    path("<int:pk>/plans/<int:plan>/remove/", views.remove_scan_plan, name="remove_scan_plan"),
    path("<int:pk>/plans/<int:plan>/program/", views.scan_program, name="scan_program"),
]
urlpatterns = [path("workshops/<slug:workshop>/rigs/", include(pages))]
