from django.urls import path

from twin.live.api import NewestSnapshot, PostObservations
from twin.live.orders import EdgeCameras, EdgeOrders
from twin.live.pictures import NewestPicture

urlpatterns = [
    path("edge/cameras/", EdgeCameras.as_view(), name="api-edge-cameras"),
    path("edge/orders/", EdgeOrders.as_view(), name="api-edge-orders"),
    path("workshops/<slug:workshop>/snapshot/", NewestSnapshot.as_view(), name="api-snapshot"),
    path("workshops/<slug:workshop>/observations/", PostObservations.as_view(), name="api-observations"),
    path("workshops/<slug:workshop>/cameras/<slug:camera>/picture/", NewestPicture.as_view(), name="api-picture"),
]
