"""A zone's operations, the crowd rules, the shifts and the holidays."""

import datetime as dt
from typing import ClassVar

from drf_spectacular.utils import extend_schema, extend_schema_view
from pydantic import BaseModel, RootModel
from rest_framework.request import Request
from rest_framework.response import Response

from twin.layout.plans import workshop_or_404
from twin.operations.api import SafetyView, fields_of
from twin.operations.edits import Part, item_or_404, items_of, put_item, remove_item, set_holidays
from twin.plan.limits import CrowdRule, Operation
from twin.plan.shifts import Shift
from vision.errors import InputError

PUT = "Add it, or replace it whole. The slug is the one in the address."


class Items(SafetyView):
    part: ClassVar[Part]

    def get(self, request: Request, workshop: str, zone: str | None = None) -> Response:
        items = items_of(workshop_or_404(workshop).plan, self.part, zone)
        return Response([item.model_dump(mode="json") for item in items])


class Item(SafetyView):
    part: ClassVar[Part]

    def get(self, request: Request, workshop: str, slug: str, zone: str | None = None) -> Response:
        return Response(item_or_404(workshop_or_404(workshop).plan, self.part, slug, zone).model_dump(mode="json"))

    def put(self, request: Request, workshop: str, slug: str, zone: str | None = None) -> Response:
        put_item(workshop_or_404(workshop), self.part, slug, fields_of(request), request.user, zone)
        return self.get(request, workshop, slug, zone)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, slug: str, zone: str | None = None) -> Response:
        remove_item(workshop_or_404(workshop), self.part, slug, request.user, zone)
        return Response(status=204)


class Operations(RootModel[list[Operation]]): ...


class CrowdRules(RootModel[list[CrowdRule]]): ...


class Shifts(RootModel[list[Shift]]): ...


class Holidays(BaseModel):
    holidays: list[dt.date]


@extend_schema_view(get=extend_schema(responses=Operations, operation_id="zones_operations_list"))
class OperationList(Items):
    part = "operations"


@extend_schema_view(get=extend_schema(responses=CrowdRules, operation_id="crowd_rules_list"))
class CrowdRuleList(Items):
    part = "crowd_rules"


@extend_schema_view(get=extend_schema(responses=Shifts, operation_id="shifts_list"))
class ShiftList(Items):
    part = "shifts"


@extend_schema_view(
    get=extend_schema(responses=Operation), put=extend_schema(request=Operation, responses=Operation, description=PUT)
)
class OperationDetail(Item):
    part = "operations"


@extend_schema_view(
    get=extend_schema(responses=CrowdRule), put=extend_schema(request=CrowdRule, responses=CrowdRule, description=PUT)
)
class CrowdRuleDetail(Item):
    part = "crowd_rules"


@extend_schema_view(
    get=extend_schema(responses=Shift), put=extend_schema(request=Shift, responses=Shift, description=PUT)
)
class ShiftDetail(Item):
    part = "shifts"


class HolidayList(SafetyView):
    @extend_schema(responses=Holidays)
    def get(self, request: Request, workshop: str) -> Response:
        """The days on which no shift starts."""
        return Response({"holidays": workshop_or_404(workshop).plan.holidays})

    @extend_schema(request=Holidays, responses=Holidays)
    def put(self, request: Request, workshop: str) -> Response:
        days = fields_of(request).get("holidays")
        if not isinstance(days, list):
            raise InputError("“holidays” must be a list of dates such as 2030-12-25.")
        return Response({"holidays": set_holidays(workshop_or_404(workshop), lambda _: days, request.user).holidays})
