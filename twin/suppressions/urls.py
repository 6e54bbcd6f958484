from django.urls import include, path

from twin.suppressions import api

of_workshop = [
    path("suppressions/", api.SuppressionList.as_view(), name="api-suppressions"),
    path("suppressions/<int:pk>/", api.SuppressionDetail.as_view(), name="api-suppression"),
    path("suppressions/<int:pk>/picture/", api.SuppressionPicture.as_view(), name="api-suppression-picture"),
]

urlpatterns = [path("workshops/<slug:workshop>/", include(of_workshop))]
