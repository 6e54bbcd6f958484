from django.urls import path

from frontend.views import reports

urlpatterns = [
    path("workshops/<slug:workshop>/reports/", reports.figures, name="reports"),
    path("workshops/<slug:workshop>/reports/movement/", reports.movement, name="movement"),
    path("workshops/<slug:workshop>/reports/shift/", reports.shift_report, name="shift_report"),
]
