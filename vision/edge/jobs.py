"""What an edge does besides counting people, as the server describes it."""

from typing import Annotated, Any, TypeAlias

from pydantic import BaseModel, Field

REPEAT_FAILURES_S = 30.0

Checksum: TypeAlias = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Name: TypeAlias = Annotated[str, Field(pattern=r"^[-\w]+$")]  # it becomes part of a path
Text: TypeAlias = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")]


class Job(BaseModel, frozen=True):
    """When any of this changes, the job starts afresh."""

    purpose: Name
    workshop: Name
    station: Name
    camera: str | None = None
    models: dict[str, Checksum] = {}  # by the role that each plays
    settings: dict[str, Any] = {}

    def __str__(self) -> str:
        return f"{self.workshop}/{self.station}/{self.purpose}"


class Orders(BaseModel, frozen=True):
    people_models: dict[str, Checksum] = {}  # by workshop; the others use the edge's own
    jobs: list[Job] = []


class ModelFailure(BaseModel, frozen=True):
    """Why a model that was ordered cannot be loaded: an ``InputError``, so that each reader gets their own language."""

    checksum: Checksum
    template: Text
    fields: dict[Name, Text] = Field({}, max_length=20)
