from django.urls import path

from twin.outbox import api

urlpatterns = [
    path("receivers/", api.ReceiversView.as_view(), name="api-receivers"),
    path("receivers/<int:pk>/", api.ReceiverView.as_view(), name="api-receiver"),
    path("receivers/<int:pk>/test/", api.ReceiverTestView.as_view(), name="api-receiver-test"),
    path("deliveries/", api.DeliveriesView.as_view(), name="api-deliveries"),
    path("deliveries/<int:pk>/retry/", api.DeliveryRetryView.as_view(), name="api-delivery-retry"),
]
