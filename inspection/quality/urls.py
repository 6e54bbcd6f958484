from django.urls import include, path

from inspection.quality.api import batches, edge, intake, products, records

of_workshop = [
    path("inspections/", intake.Inspections.as_view(), name="api-inspections"),
    path("inspection-uploads/", intake.Uploads.as_view(), name="api-inspection-uploads"),
    path("inspection-uploads/<int:pk>/", intake.UploadDetail.as_view(), name="api-inspection-upload"),
    path("records/", records.RecordList.as_view(), name="api-records"),
    path("records/export/", records.RecordExport.as_view(), name="api-records-export"),
    path("records/figures/", records.QualityFigures.as_view(), name="api-quality-figures"),
    path("records/<int:pk>/", records.RecordDetail.as_view(), name="api-record"),
    path("records/<int:pk>/decisions/", records.Decisions.as_view(), name="api-record-decisions"),
    path("records/<int:pk>/pictures/<slug:kind>/", records.RecordPicture.as_view(), name="api-record-picture"),
    path("products/", products.ProductList.as_view(), name="api-products"),
    path("products/<slug:product>/", products.ProductDetail.as_view(), name="api-product"),
    path("inspection-stations/", products.StationList.as_view(), name="api-inspection-stations"),
    path("inspection-stations/<slug:station>/", products.StationDetail.as_view(), name="api-inspection-station"),
    path("inspection-stations/<slug:station>/records/", edge.EdgeRecords.as_view(), name="api-edge-records"),
    path("inspection-stations/<slug:station>/captures/", edge.Captures.as_view(), name="api-edge-captures"),
    path("batches/", batches.BatchList.as_view(), name="api-batches"),
    path("batches/import/", batches.BatchImport.as_view(), name="api-batch-import"),
    path("batches/<int:pk>/parts/", batches.BatchParts.as_view(), name="api-batch-parts"),
    path("batches/<int:pk>/certificates/", batches.Certificates.as_view(), name="api-certificates"),
]

urlpatterns = [path("workshops/<slug:workshop>/", include(of_workshop))]
