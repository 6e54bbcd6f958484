"""A task's classes."""

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hitl.review.api.access import ReviewView, SlotSerializer, slot_from
from hitl.review.api.documents import ClassDocument, class_documents
from hitl.review.classes import add_class


class NewClassSerializer(SlotSerializer):
    name = serializers.CharField()


class ClassList(BaseModel):
    classes: list[ClassDocument]


class Classes(ReviewView):
    @extend_schema(parameters=[SlotSerializer], responses=ClassList)
    def get(self, request: Request, workshop: str) -> Response:
        slot = slot_from(SlotSerializer(data=request.query_params), workshop, request.user)
        return Response(ClassList(classes=class_documents(slot)).model_dump())

    @extend_schema(request=NewClassSerializer, responses={201: ClassDocument})
    def post(self, request: Request, workshop: str) -> Response:
        """Add a class, where the task allows that. One that is there already is returned."""
        given = NewClassSerializer(data=request.data)
        slot = slot_from(given, workshop, request.user)
        added = add_class(slot, given.validated_data["name"], request.user)
        return Response(class_documents(slot)[added.id].model_dump(), 201)
