"""Reports, their downloads, and what-if."""

import time
from collections import deque
from typing import Any

from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import RootModel
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.history.api.queries import ReportQuery, ShiftQuery, TableQuery
from twin.history.calendars import Calendar
from twin.history.exports import csv_download, excel_download
from twin.history.heat import HeatMap, heat_map
from twin.history.paths import Paths, walked_paths
from twin.history.periods import chosen_spans
from twin.history.reports import Report, Review
from twin.history.whatif import Outcome, last_week, rehearse, with_changes
from twin.layout.plans import workshop_or_404
from twin.plan.limits import MAX_DELAY_S, MAX_PEOPLE
from twin.validation import validated

EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class ReportAnswer(RootModel[Report]):
    pass


class HeatAnswer(RootModel[HeatMap]):
    pass


class PathsAnswer(RootModel[Paths]):
    pass


class WhatIfAnswer(RootModel[Outcome]):
    pass


class ReportView(RoleView):
    read_role = Role.VIEWER

    @extend_schema(parameters=[ReportQuery], responses=ReportAnswer)
    def get(self, request: Request, workshop: str) -> Response:
        """Occupancy, time over limit, stays, crossings and time to acknowledge, by zone and shift. Null is unknown."""
        site, query = workshop_or_404(workshop), validated(ReportQuery, request)
        return Response(Review(site, query["period"], query["shift"]).report(query["zone"]))


class CsvView(RoleView):
    read_role = Role.VIEWER

    @extend_schema(operation_id="history_report_csv", parameters=[TableQuery], responses={(200, "text/csv"): str})
    def get(self, request: Request, workshop: str) -> HttpResponseBase:
        """One table of the report. An empty cell is unknown."""
        site, query = workshop_or_404(workshop), validated(TableQuery, request)
        return csv_download(Review(site, query["period"], query["shift"]), query["zone"], query["table"])


class ExcelView(RoleView):
    read_role = Role.VIEWER

    @extend_schema(
        operation_id="history_report_excel", parameters=[ReportQuery], responses={(200, EXCEL): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, workshop: str) -> HttpResponseBase:
        """Every table of the report, a sheet each."""
        site, query = workshop_or_404(workshop), validated(ReportQuery, request)
        return excel_download(Review(site, query["period"], query["shift"]), query["zone"])


class HeatView(RoleView):
    read_role = Role.VIEWER

    @extend_schema(parameters=[ShiftQuery], responses=HeatAnswer)
    def get(self, request: Request, workshop: str) -> Response:
        """The person-seconds spent in each cell of the floor, row by row from the corner of lowest x and y."""
        site, query = workshop_or_404(workshop), validated(ShiftQuery, request)
        return Response(heat_map(site, chosen_spans(Calendar(site), query["period"], query["shift"])))


class PathsView(RoleView):
    read_role = Role.VIEWER

    @extend_schema(parameters=[ShiftQuery], responses=PathsAnswer)
    def get(self, request: Request, workshop: str) -> Response:
        """The paths walked, each as x, y, x, y… They are a sample when `shown_s` is below `occupied_s`."""
        site, query = workshop_or_404(workshop), validated(ShiftQuery, request)
        return Response(walked_paths(site, chosen_spans(Calendar(site), query["period"], query["shift"])))


class LimitsQuery(serializers.Serializer[Any]):
    operation = serializers.SlugField(required=False, allow_blank=True, help_text="Change this operation's limits.")
    max_people = serializers.IntegerField(required=False, allow_null=True, min_value=0, max_value=MAX_PEOPLE)
    max_density = serializers.FloatField(required=False, allow_null=True, min_value=0.001, max_value=100)
    no_lone_working = serializers.BooleanField(required=False)
    no_entry = serializers.BooleanField(required=False)
    hold_s = serializers.FloatField(required=False, min_value=0, max_value=MAX_DELAY_S)
    release_s = serializers.FloatField(required=False, min_value=0, max_value=MAX_DELAY_S)


class WhatIfView(RoleView):
    read_role = Role.VIEWER

    @extend_schema(parameters=[LimitsQuery], responses=WhatIfAnswer)
    def get(self, request: Request, workshop: str, zone: str) -> Response:
        """How often these limits would have alarmed in the past week. One left out stays as saved; empty is none."""
        site = workshop_or_404(workshop)
        if (saved := site.plan.zone(zone)) is None:
            raise Http404
        changes = {
            name: value for name, value in validated(LimitsQuery, request).items() if name in request.query_params
        }
        operation = changes.pop("operation", "")
        edited = with_changes(saved, changes, operation)
        return Response(deque(rehearse(site, saved, edited, last_week(time.time())), maxlen=1)[0])
