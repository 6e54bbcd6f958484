from django.urls import include, path

from twin.registry import api

of_version = [
    path("", api.ModelDetail.as_view(), name="api-model"),
    path("deploy/", api.Deploy.as_view(), name="api-model-deploy"),
    path("rollback/", api.RollBack.as_view(), name="api-model-rollback"),
    path("withdraw/", api.Withdraw.as_view(), name="api-model-withdraw"),
    path("file/", api.ModelFile.as_view(), name="api-model-file"),
]
urlpatterns = [
    path("edge/models/<slug:checksum>/", api.EdgeModel.as_view(), name="api-edge-model"),
    path("edge/model-failures/", api.EdgeFailures.as_view(), name="api-edge-failures"),
    path("workshops/<slug:workshop>/models/", api.ModelList.as_view(), name="api-models"),
    path("workshops/<slug:workshop>/models/<int:pk>/", include(of_version)),
]
