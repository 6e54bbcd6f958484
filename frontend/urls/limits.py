from django.urls import include, path

from frontend.views import limits

pages = [
    path("", limits.limits, name="limits"),
    path("zones/<slug:zone>/", limits.zone_limits, name="zone_limits"),
    path("zones/<slug:zone>/switch/", limits.switch_operation, name="switch_operation"),
    path("zones/<slug:zone>/new-operation/", limits.operation, name="add_operation"),
    path("zones/<slug:zone>/operations/<slug:slug>/", limits.operation, name="operation"),
    path("new-crowd-rule/", limits.crowd_rule, name="add_crowd_rule"),
    path("crowd-rules/<slug:slug>/", limits.crowd_rule, name="crowd_rule"),
]

urlpatterns = [path("workshops/<slug:workshop>/limits/", include(pages))]
