"""The API for teaching workstations. Training and deploying are the same as for any model."""

import time
from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field, RootModel, model_validator
from rest_framework.request import Request
from rest_framework.response import Response
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

from hitl.review.classes import MOST_CLASSES
from hitl.teaching import clips, syllabus
from hitl.teaching.doubts import take_doubt
from hitl.teaching.marks import MOST_MARKS, Mark, set_marks
from hitl.teaching.models import Clip
from hitl.teaching.pictures import MOST_AT_ONCE, evenly, pick_frames
from twin.accounts.roles import Needed
from twin.live.api import SENT_AT
from twin.registry.models import Task
from twin.validation import parsed
from twin.workstations.api import BenchView, EdgeView
from twin.workstations.benches import ENGINEERS
from vision.actions.spec import Variant
from vision.edge.workstation_protocol import MAX_CLIP_S, Doubt
from vision.errors import InputError


class Teaching(BaseModel, extra="forbid"):
    actions: list[str] = Field([], max_length=MOST_CLASSES)
    gestures: list[str] = Field([], max_length=MOST_CLASSES)
    tools: list[str] = Field([], max_length=MOST_CLASSES)
    variant: Variant | None = None
    own_encoder: bool | None = Field(None, description="The tool encoder trained here, in place of ImageNet's.")


class NewClip(BaseModel, extra="forbid"):
    video: UUID | None = Field(None, description="A finished upload: see `videos/`.")
    seconds: float | None = Field(None, ge=1, le=MAX_CLIP_S, description="Or else, how long to record for.")

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if (self.video is None) == (self.seconds is None):
            raise InputError("Give either an uploaded video or the seconds to record for.")
        return self


class ShownClip(BaseModel, from_attributes=True):
    id: int
    name: str
    created: datetime
    state: Literal["recording", "converting", "ready", "failed"]
    error_text: str
    seconds: float
    aspect: float
    from_camera: bool
    held_out: bool | None
    region: tuple[float, float, float, float]
    marks: list[Mark]
    revision: int


class ShownClips(RootModel[list[ShownClip]]):
    pass


class ClipChange(BaseModel, extra="forbid"):
    marks: list[Mark] | None = Field(None, max_length=MOST_MARKS)
    revision: int = Field(0, ge=0, lt=2**31, description="Of the marks that were edited.")
    from_camera: bool | None = Field(None, description="Whether the workstation's region applies to it.")
    held_out: bool | None = Field(None, description="Whether it is kept for testing.")
    finish: bool | None = Field(None, description="Stop recording now.")


class FramesWanted(BaseModel, extra="forbid"):
    task: Literal["gestures", "tools"]
    time: float | None = Field(None, ge=0, le=MAX_CLIP_S + 1, description="Of one frame.")
    count: int = Field(10, ge=1, le=MOST_AT_ONCE, description="Or else so many, evenly spread.")


class QueuedFrames(BaseModel):
    items: list[int] = Field(description="In the review queue.")


def shown(clip: Clip) -> dict[str, object]:
    return ShownClip.model_validate(clip).model_dump(mode="json")


class ItsTeaching(BenchView):
    @extend_schema(responses=Teaching)
    def get(self, request: Request, **where: str) -> Response:
        """Its classes, and how its action recogniser is trained."""
        method = syllabus.syllabus_of(bench := self.bench)
        classes = {task.value: syllabus.classes(bench.slot(task)) for task in syllabus.TASKS}
        return Response({**classes, "variant": method.variant, "own_encoder": method.own_encoder})

    @extend_schema(request=Teaching, responses=Teaching)
    def patch(self, request: Request, **where: str) -> Response:
        """Add classes, or change the method."""
        method, wanted = syllabus.syllabus_of(bench := self.bench), parsed(Teaching, request)
        for task in syllabus.TASKS:
            syllabus.add_classes(bench.slot(task), getattr(wanted, task), request.user)
        own_encoder = method.own_encoder if wanted.own_encoder is None else wanted.own_encoder
        syllabus.set_method(bench, wanted.variant or method.variant, own_encoder)
        return self.get(request)


class ItsClips(BenchView):
    read_role = ENGINEERS

    @extend_schema(responses=ShownClips)
    def get(self, request: Request, **where: str) -> Response:
        """Its clips, oldest first."""
        return Response([shown(clip) for clip in self.bench.clips.all()])

    @extend_schema(request=NewClip, responses={201: ShownClip})
    def post(self, request: Request, **where: str) -> Response:
        """Record a clip from its camera, or make one of an upload. Either takes a while: watch its `state`."""
        bench, wanted = self.bench, parsed(NewClip, request)
        if wanted.seconds:
            return Response(shown(clips.start_recording(bench, wanted.seconds, request.user)), 201)
        if (video := bench.workshop.videos.filter(pk=wanted.video or UUID(int=0), ready=True).first()) is None:
            raise InputError("Upload a video first.")
        return Response(shown(clips.add_upload(bench, video, request.user)), 201)


class ClipView(BenchView):
    read_role: Needed = ENGINEERS

    def clip(self, **conditions: object) -> Clip:
        where = {"bench__workshop__slug": self.kwargs["workshop"], "pk": self.kwargs["pk"]}
        return get_object_or_404(Clip.objects.select_related("bench__workshop"), **where, **conditions)


class OneClip(ClipView):
    @extend_schema(responses=ShownClip)
    def get(self, request: Request, **where: str) -> Response:
        """One clip, with its marks."""
        return Response(shown(self.clip()))

    @extend_schema(request=ClipChange, responses=ShownClip)
    def patch(self, request: Request, **where: str) -> Response:
        """Marks replace those that it has. Time that is not marked is idle."""
        clip, change = self.clip(), parsed(ClipChange, request)
        if change.marks is not None:
            set_marks(clip, change.marks, change.revision)
        if flags := change.model_dump(exclude={"marks", "revision"}, exclude_none=True):
            Clip.objects.filter(pk=clip.pk).update(**flags)
        return Response(shown(self.clip()))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **where: str) -> Response:
        """With its video. A recording in progress is called off."""
        clips.delete_clip(self.clip(), request.user)
        return Response(status=204)


class ClipVideo(ClipView):
    write_role = None

    @extend_schema(responses={(200, "video/mp4"): OpenApiTypes.BINARY})
    def get(self, request: Request, **where: str) -> HttpResponseBase:
        """H.264 in MP4. Byte ranges are served, so that a player can seek."""
        if not (path := self.clip(state=Clip.State.READY).path).is_file():
            raise Http404
        file = StaticFile(str(path), [("Content-Type", "video/mp4"), ("Cache-Control", "private, no-cache")])
        response: HttpResponseBase = WhiteNoiseMiddleware.serve(file, request)
        return response


class ClipFrames(ClipView):
    read_role = None

    @extend_schema(request=FramesWanted, responses={201: QueuedFrames})
    def post(self, request: Request, **where: str) -> Response:
        """Put frames of the clip in the review queue, to be labelled on the canvas."""
        clip, wanted = self.clip(state=Clip.State.READY), parsed(FramesWanted, request)
        times = evenly(clip, wanted.count) if wanted.time is None else [wanted.time]
        return Response({"items": [item.pk for item in pick_frames(clip, Task(wanted.task), times)]}, 201)


class Recorded(EdgeView):
    max_body_mb = 256

    @extend_schema(request={"video/mp4": OpenApiTypes.BINARY}, responses={204: None})
    def put(self, request: Request, pk: int, **where: str) -> Response:
        """The clip that the answer to a report asked for."""
        clips.take_recording(get_object_or_404(self.bench.clips, pk=pk), request)
        return Response(status=204)


class Doubts(EdgeView):
    max_body_mb = 4

    @extend_schema(parameters=[SENT_AT], request=Doubt, responses={204: None})
    def post(self, request: Request, **where: str) -> Response:
        """A result that the edge is not sure of, for the review queue."""
        now, bench, doubt = time.time(), self.bench, parsed(Doubt, request)
        take_doubt(bench, doubt, min(now, max(0, doubt.start + self.clock_offset_s(bench, now))))
        return Response(status=204)
