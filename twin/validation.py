"""Reading what the API is sent."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from twin.observations import describe_invalid
from vision.errors import InputError

Body = TypeVar("Body", bound=BaseModel)


def validated(kind: type[Serializer[Any]], request: Request, *, partial: bool = False) -> dict[str, Any]:
    """The fields of the query where a request only reads, and of the body otherwise."""
    given = kind(data=request.query_params if request.method in ("GET", "HEAD") else request.data, partial=partial)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def parsed(kind: type[Body], request: Request) -> Body:
    try:
        return kind.model_validate_json(request.body)
    except ValidationError as error:
        raise InputError("This cannot be used: %(why)s", why=describe_invalid(error)) from error
