"""Products and stations."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.quality import codes, products, stations
from inspection.quality.api.intake import QualityView
from inspection.quality.api.serializers import ProductSerializer, StationSerializer
from inspection.quality.models import Product
from inspection.quality.shadow import escapes_of_each, set_shadow
from twin.accounts.audit import Actor
from twin.layout.plans import workshop_or_404
from twin.validation import validated


def product_or_404(workshop: str, product: str) -> Product:
    return get_object_or_404(workshop_or_404(workshop).products, slug=product)


def _apply(product: Product, fields: dict[str, Any], actor: Actor) -> Product:
    rules, shadow = fields.pop("rules", None), fields.pop("shadow", None)
    product = products.change_product(product, fields, actor) if fields else product
    if rules is not None:
        products.set_rules(product, rules, actor)
    if shadow is not None:
        set_shadow(product, shadow, actor)
    return product


class ProductList(QualityView):
    @extend_schema(responses=ProductSerializer(many=True))
    def get(self, request: Request, workshop: str) -> Response:
        rows = list(workshop_or_404(workshop).products.prefetch_related("rules"))
        return Response(ProductSerializer(rows, many=True, context={"escapes": escapes_of_each(rows)}).data)

    @extend_schema(request=ProductSerializer, responses={201: ProductSerializer})
    def post(self, request: Request, workshop: str) -> Response:
        """A new product starts in shadow."""
        fields = validated(ProductSerializer, request)
        later: dict[str, Any] = {name: fields.pop(name) for name in ("rules", "shadow") if name in fields}
        with transaction.atomic():
            product = products.create_product(workshop_or_404(workshop), actor=request.user, **fields)
            return Response(ProductSerializer(_apply(product, later, request.user)).data, 201)


class ProductDetail(QualityView):
    @extend_schema(responses=ProductSerializer)
    def get(self, request: Request, workshop: str, product: str) -> Response:
        return Response(ProductSerializer(product_or_404(workshop, product)).data)

    @extend_schema(request=ProductSerializer, responses=ProductSerializer)
    def patch(self, request: Request, workshop: str, product: str) -> Response:
        """`rules` replaces all its rules. `shadow` can end only once the escape rate is within its limit."""
        fields = validated(ProductSerializer, request, partial=True)
        with transaction.atomic():
            return Response(ProductSerializer(_apply(product_or_404(workshop, product), fields, request.user)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, product: str) -> Response:
        """Only a product with no records can be removed."""
        products.remove_product(product_or_404(workshop, product), request.user)
        return Response(status=204)


class StationList(QualityView):
    @extend_schema(responses=StationSerializer(many=True))
    def get(self, request: Request, workshop: str) -> Response:
        rows = workshop_or_404(workshop).inspection_stations.select_related("product")
        return Response(StationSerializer(rows, many=True).data)


class StationDetail(QualityView):
    @extend_schema(request=StationSerializer, responses=StationSerializer)
    def patch(self, request: Request, workshop: str, station: str) -> Response:
        """Set up an inspection station of the floor plan, or change its product or its running batch."""
        site, fields = workshop_or_404(workshop), validated(StationSerializer, request, partial=True)
        if "product" in fields:
            fields["product"] = products.find_product(site, fields["product"]["slug"])
        if "batch" in fields:
            fields["batch"] = codes.checked(fields["batch"])
        return Response(StationSerializer(stations.set_up_station(site, station, request.user, **fields)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, station: str) -> Response:
        """Stop inspecting there. Its records stay."""
        found = get_object_or_404(workshop_or_404(workshop).inspection_stations, slug=station)
        stations.switch_off(found, request.user)
        return Response(status=204)
