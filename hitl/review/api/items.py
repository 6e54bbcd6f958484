"""The queue, and answering its items."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from hitl.review import reviewing
from hitl.review.api.access import ReviewView, body_of, reviewable, row_or_404
from hitl.review.api.documents import CanvasDocument, ItemDocument, ReviewAnswer, canvas_document, item_document
from hitl.review.filters import ItemFilter
from hitl.review.models import Item
from twin.accounts.audit import actor_name
from twin.layout.plans import workshop_or_404


class Preference(BaseModel):
    prefer: int | None = Field(None, ge=0, lt=2**63, description="An item to take first, if it is still free.")


class Turn(BaseModel):
    item: CanvasDocument | None
    following: ItemDocument | None = Field(description="The likely next one, so that its picture can be loaded ahead.")
    waiting: int
    skipped: int


class Receipt(BaseModel):
    detail: str = Field(description="What the answer has set off, if the task has anything to say.")


class Queue(ReviewView, GenericAPIView[Item]):
    queryset = Item.objects.none()
    filterset_class = ItemFilter

    def get_queryset(self) -> QuerySet[Item]:
        if not self.kwargs:
            return super().get_queryset()
        items = reviewable(Item, workshop_or_404(self.kwargs["workshop"]), self.request.user)
        return reviewing.waiting(items).select_related("sample", "workshop")

    def chosen(self) -> QuerySet[Item]:
        return self.filter_queryset(self.get_queryset())

    def turn(self, item: Item | None) -> Response:
        user, items = self.request.user, self.chosen()
        following = reviewing.up_next(items, user).exclude(pk=item.pk).first() if item else None
        turn = Turn(
            item=item and canvas_document(item, user),
            following=following and item_document(following, self.kwargs["workshop"]),
            waiting=items.count(),
            skipped=items.filter(visits__reviewer=actor_name(user), visits__skipped=True).count(),
        )
        return Response(turn.model_dump(mode="json"))


class ItemList(Queue, ListAPIView[Item]):
    @extend_schema(responses=ItemDocument)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """What waits for review in the tasks of the caller's role, most useful first."""
        items = self.paginate_queryset(self.chosen()) or []
        documents = [item_document(item, kwargs["workshop"]).model_dump(mode="json") for item in items]
        return self.get_paginated_response(documents)


class Next(Queue):
    @extend_schema(request=Preference, responses=Turn, filters=True)
    def post(self, request: Request, workshop: str) -> Response:
        """Claim the most useful item that nobody else holds and the caller has not skipped."""
        prefer = body_of(request, Preference).prefer if request.data else None
        return self.turn(reviewing.claim_next(self.chosen(), request.user, prefer))


class Skips(Queue):
    @extend_schema(responses={204: None}, filters=True)
    def delete(self, request: Request, workshop: str) -> Response:
        """Offer the caller the items that they skipped again."""
        reviewing.take_back_skips(self.chosen(), request.user)
        return Response(status=204)


class Claim(Queue):
    @extend_schema(request=None, responses=Turn, filters=True)
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Keep other reviewers off an item for three minutes. `item.mine` says whether that worked."""
        item = row_or_404(Item, workshop, pk, request.user)
        reviewing.claim(item, request.user)
        return self.turn(item)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, pk: int) -> Response:
        reviewing.release(row_or_404(Item, workshop, pk, request.user), request.user)
        return Response(status=204)


class ItemDetail(ReviewView):
    @extend_schema(responses=CanvasDocument)
    def get(self, request: Request, workshop: str, pk: int) -> Response:
        item = row_or_404(Item, workshop, pk, request.user)
        return Response(canvas_document(item, request.user).model_dump(mode="json"))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, pk: int) -> Response:
        """Discard it unanswered. Its picture is deleted too, unless it has labels."""
        reviewing.discard(row_or_404(Item, workshop, pk, request.user), request.user)
        return Response(status=204)


class Draft(ReviewView):
    max_body_mb = 8

    @extend_schema(request=ReviewAnswer, responses={204: None})
    def put(self, request: Request, workshop: str, pk: int) -> Response:
        """Keep the caller's unfinished answer, and claim the item."""
        reviewing.save_draft(row_or_404(Item, workshop, pk, request.user), request.user, body_of(request, ReviewAnswer))
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, workshop: str, pk: int) -> Response:
        reviewing.save_draft(row_or_404(Item, workshop, pk, request.user), request.user, None)
        return Response(status=204)


class Skip(ReviewView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Leave it to other reviewers."""
        reviewing.skip(row_or_404(Item, workshop, pk, request.user), request.user)
        return Response(status=204)


class Submit(ReviewView):
    max_body_mb = 8

    @extend_schema(request=ReviewAnswer, responses={200: Receipt, 409: Receipt})
    def post(self, request: Request, workshop: str, pk: int) -> Response:
        """Give its sample these labels, as checked by a person. No claim is needed.

        The answer is 409 when another reviewer holds the item or has answered it, or `revision` is out of date.
        """
        item = row_or_404(Item, workshop, pk, request.user)
        return Response({"detail": reviewing.submit(item, request.user, body_of(request, ReviewAnswer))})
