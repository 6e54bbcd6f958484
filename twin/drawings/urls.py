from django.urls import path

from twin.drawings import api

DRAWING = "workshops/<slug:workshop>/drawing/"

urlpatterns = [
    path(DRAWING, api.DrawingView.as_view(), name="api-drawing"),
    path(f"{DRAWING}dxf/", api.DxfView.as_view(), name="api-drawing-dxf"),
    path(f"{DRAWING}layers/", api.LayersView.as_view(), name="api-drawing-layers"),
    path(f"{DRAWING}picture/", api.PictureView.as_view(), name="api-drawing-picture"),
    path(f"{DRAWING}model/", api.ModelView.as_view(), name="api-drawing-model"),
    path(f"{DRAWING}geojson/", api.GeoJsonView.as_view(), name="api-drawing-geojson"),
]
