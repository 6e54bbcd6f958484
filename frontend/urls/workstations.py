from django.urls import URLPattern, URLResolver, include, path

from frontend.views import teaching
from frontend.views import workstations as views

of_station = [
    path("", views.workstation, name="workstation"),
    path("figures/", views.workstation_figures, name="workstation_figures"),
    path("cycles/", views.cycles, name="cycles"),
    path("procedure/", views.procedure, name="procedure"),
    path("set-up/", views.workstation_setup, name="workstation_setup"),
    path("teach/<slug:task>/", teaching.teach, name="teach"),
    path("clips/", teaching.clip_list, name="clip_list"),
    path("clips/<int:pk>/", teaching.clip, name="clip"),
]
pages: list[URLPattern | URLResolver] = [
    path("", views.workstations, name="workstations"),
    path("+cycles/<int:pk>/", views.cycle, name="cycle"),  # no workstation's short name can be this
    path("<slug:station>/", include(of_station)),
]
urlpatterns = [path("workshops/<slug:workshop>/workstations/", include(pages))]
