from django.urls import path

from frontend.views import alarms

urlpatterns = [
    path("workshops/<slug:workshop>/alarms/", alarms.alarms, name="alarms"),
    path("workshops/<slug:workshop>/alarms/policy/", alarms.policy, name="alarm_policy"),
    path("workshops/<slug:workshop>/alarms/shelves/<int:pk>/end/", alarms.end_shelf, name="end_shelf"),
    path("workshops/<slug:workshop>/alarms/<int:pk>/", alarms.alarm, name="alarm"),
]
