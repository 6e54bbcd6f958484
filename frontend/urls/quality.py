from django.urls import include, path

from frontend.views.quality import archive, batches, board, products, records, stations

of_workshop = [
    path("", board.board, name="quality_board"),
    path("charts/", board.charts, name="quality_charts"),
    path("history/", records.history, name="quality_history"),
    path("records/<int:pk>/", records.record, name="quality_record"),
    path("parts/<int:pk>/", records.part, name="quality_part"),
    path("batches/", batches.batches, name="batches"),
    path("batches/<int:pk>/", batches.batch, name="batch"),
    path("certificates/<int:pk>/", batches.certificate, name="certificate"),
    path("products/", products.products, name="products"),
    path("products/<slug:product>/", products.product, name="product"),
    path("products/<slug:product>/teach/", products.teach, name="teach_product"),
    path("stations/", stations.stations, name="quality_stations"),
]

urlpatterns = [
    path("workshops/<slug:workshop>/quality/", include(of_workshop)),
    path("archive/", archive.archive, name="archive"),
]
