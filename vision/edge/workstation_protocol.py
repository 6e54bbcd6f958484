"""What a workstation's edge job and the server say to each other. Places are shares of the whole picture, 0 to 1."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Base64Bytes, BaseModel, Field, model_validator

PURPOSE = "workstation"
MAX_CLIP_S = 600
MAX_EVENTS = 200

Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Name: TypeAlias = Annotated[str, Field(min_length=1, max_length=100)]
Joint: TypeAlias = tuple[float, float, Share]  # x, y and how surely it is seen; it may lie outside the picture
View: TypeAlias = Literal["good", "nobody", "far", "steep", "unclear"]


class Message(BaseModel, frozen=True, allow_inf_nan=False):
    pass


class Settings(Message, frozen=True):
    """A job's ``settings``."""

    region: tuple[Share, Share, Share, Share] = (0, 0, 1, 1)
    gesture_start_s: float = Field(0.2, ge=0, le=5)  # a gesture starts when it has been detected this long
    gesture_end_s: float = Field(0.5, ge=0, le=5)
    doubt_below: Share = 0.6  # an action of less confidence goes to review; 0 sends nothing there
    doubt_every_s: float = Field(60, ge=0)

    @model_validator(mode="after")
    def _region_has_area(self) -> Self:
        left, top, right, bottom = self.region
        if right - left < 0.02 or bottom - top < 0.02:
            raise ValueError("the region is empty")
        return self


class Box(Message, frozen=True):
    name: Name
    xyxy: tuple[Share, Share, Share, Share]
    score: Share


class Event(Message, frozen=True):
    """Sent again until the server has answered, so the same ``id`` may arrive twice."""

    id: str = Field(max_length=32)
    kind: Literal["action.started", "action.ended", "gesture.started", "gesture.ended", "blind.started", "blind.ended"]
    name: Name  # the action or gesture; for a blind spell, its cause
    time: float  # when it happened
    announced: float  # when the edge knew
    confidence: Share = 1
    cut_short: bool = False  # it ended because the edge lost sight of it


class Problem(Message, frozen=True):
    """An ``InputError``, to be translated where it is shown."""

    template: str = Field(max_length=500)
    fields: dict[str, str] = Field(default={}, max_length=10)


class Recording(Message, frozen=True):
    id: int
    seconds: float = Field(gt=0, le=MAX_CLIP_S)
    finish: bool = False  # stop now, and send what there is


class Report(Message, frozen=True):
    time: float
    status: Name  # "ok", or why the edge is blind
    problem: Problem | None = None
    aspect: float | None = Field(None, gt=0)  # the picture's width over its height
    joints: list[Joint] = Field(default=[], max_length=60)  # none, 18, or 18 and 21 for each hand
    view: View | None = None
    action: Name | None = None
    action_since: float | None = None
    confidence: Share | None = None
    gestures: list[Box] = Field(default=[], max_length=50)
    recorded_s: float | None = None
    events: list[Event] = Field(default=[], max_length=MAX_EVENTS)


class Answer(Message, frozen=True):
    watched: bool = False  # someone has the station's page open, so every frame is reported
    record: Recording | None = None


class Doubt(Message, frozen=True):
    kind: Literal["action", "gesture"]
    name: Name
    start: float
    end: float
    confidence: Share
    scores: dict[Name, Share] = Field(default={}, max_length=200)
    boxes: list[Box] = Field(default=[], max_length=50)  # here, as shares of ``picture``
    picture: Base64Bytes  # a JPEG of the region: one frame for a gesture, a strip of three for an action
    trace: Base64Bytes | None = None  # an action's joints and tool features, as an .npz that can be trained on
