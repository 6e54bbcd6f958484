from django.urls import path

from twin.equipment import api

urlpatterns = [path("workshops/<slug:workshop>/equipment/", api.EquipmentView.as_view(), name="api-equipment")]
