"""Reading what the API is sent."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError
from rest_framework.request import Request

from twin.observations import describe_invalid
from vision.errors import InputError

Body = TypeVar("Body", bound=BaseModel)


def parsed(kind: type[Body], request: Request) -> Body:
    try:
        return kind.model_validate_json(request.body)
    except ValidationError as error:
        raise InputError("This cannot be used: %(why)s", why=describe_invalid(error)) from error
