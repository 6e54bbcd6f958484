"""The links of a workshop, live. They are added and changed as receivers."""

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response

from twin.accounts.api import RoleView
from twin.accounts.roles import Role
from twin.equipment.status import LinkView, links_of, view_of
from twin.layout.plans import workshop_or_404


class Equipment(BaseModel):
    links: list[LinkView]


class EquipmentView(RoleView):
    read_role = Role.SAFETY

    @extend_schema(responses=Equipment)
    def get(self, request: Request, workshop: str) -> Response:
        """Each PLC, and each broker that brings inputs, with its state and its values of the last second."""
        place = workshop_or_404(workshop)
        return Response(Equipment(links=[view_of(link, place) for link in links_of(place)]).model_dump(mode="json"))
