from django.urls import URLPattern, URLResolver, include, path

from twin.workstations import api, cycles

of_station = [
    path("", api.OneWorkstation.as_view(), name="api-workstation"),
    path("procedure/", api.ItsProcedure.as_view(), name="api-procedure"),
    path("part/", api.ItsPart.as_view(), name="api-workstation-part"),
    path("present/", api.ItsPresent.as_view(), name="api-workstation-present"),
    path("timeline/", api.ItsTimeline.as_view(), name="api-workstation-timeline"),
    path("figures/", api.ItsFigures.as_view(), name="api-workstation-figures"),
    path("reports/", api.Reports.as_view(), name="api-workstation-reports"),
]
of_workshop: list[URLPattern | URLResolver] = [
    path("workstations/", api.Workstations.as_view(), name="api-workstations"),
    path("workstations/<slug:station>/", include(of_station)),
    path("cycles/", cycles.Cycles.as_view(), name="api-cycles"),
    path("cycles/<int:pk>/", cycles.OneCycle.as_view(), name="api-cycle"),
]
urlpatterns = [path("workshops/<slug:workshop>/", include(of_workshop))]
