from django.urls import include, path

from frontend.views import equipment as views

pages = [
    path("", views.equipment, name="equipment"),
    path("add/", views.edit_link, name="add_link"),
    path("<int:pk>/", views.link, name="link"),
    path("<int:pk>/edit/", views.edit_link, name="edit_link"),
    path("<int:pk>/remove/", views.remove_link, name="remove_link"),
]
urlpatterns = [path("workshops/<slug:workshop>/equipment/", include(pages))]
