from django.urls import path

from twin.system.api import Metrics

urlpatterns = [path("metrics/", Metrics.as_view(), name="api-metrics")]
