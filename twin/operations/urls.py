from django.urls import include, path

from twin.operations import api, api_lists

of_workshop = [
    path("zones/<slug:zone>/limits/", api.LimitsOfZone.as_view(), name="api-limits"),
    path("zones/<slug:zone>/operation/", api.OperationInProgress.as_view(), name="api-switch"),
    path("zones/<slug:zone>/operations/", api_lists.OperationList.as_view(), name="api-operations"),
    path("zones/<slug:zone>/operations/<slug:slug>/", api_lists.OperationDetail.as_view(), name="api-operation"),
    path("crowd-rules/", api_lists.CrowdRuleList.as_view(), name="api-crowd-rules"),
    path("crowd-rules/<slug:slug>/", api_lists.CrowdRuleDetail.as_view(), name="api-crowd-rule"),
    path("shifts/", api_lists.ShiftList.as_view(), name="api-shifts"),
    path("shifts/<slug:slug>/", api_lists.ShiftDetail.as_view(), name="api-shift"),
    path("holidays/", api_lists.HolidayList.as_view(), name="api-holidays"),
]

urlpatterns = [path("workshops/<slug:workshop>/", include(of_workshop))]
