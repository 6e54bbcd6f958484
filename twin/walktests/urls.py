from django.urls import include, path

from twin.walktests import api

of_zone = [
    path("", api.ZoneTest.as_view(), name="api-walk-test"),
    path("steps/", api.Steps.as_view(), name="api-walk-steps"),
    path("stop/", api.Stop.as_view(), name="api-walk-stop"),
    path("sign-off/", api.SignOff.as_view(), name="api-walk-sign-off"),
]
urlpatterns = [
    path("workshops/<slug:workshop>/walk-tests/", api.Standings.as_view(), name="api-walk-tests"),
    path("workshops/<slug:workshop>/zones/<slug:zone>/walk-test/", include(of_zone)),
]
