from django.urls import path

from twin.layout import api, zones

urlpatterns = [
    path("workshops/", api.Workshops.as_view(), name="api-workshops"),
    path("workshops/<slug:workshop>/", api.OneWorkshop.as_view(), name="api-workshop"),
    path("workshops/<slug:workshop>/file/", api.WorkshopFile.as_view(), name="api-workshop-file"),
    path("workshops/<slug:workshop>/plan/", api.PlanAtTime.as_view(), name="api-plan"),
    path("workshops/<slug:workshop>/assets/<str:name>/", api.Asset.as_view(), name="api-asset"),
    path("workshops/<slug:workshop>/zones/", zones.Zones.as_view(), name="api-zones"),
    path("workshops/<slug:workshop>/zones/<slug:zone>/", zones.OneZone.as_view(), name="api-zone"),
]
