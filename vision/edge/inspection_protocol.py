"""What an inspection job and the server say to each other."""

from pydantic import BaseModel, Field, FiniteFloat

from vision.inspection.results import Result, Thresholds

PURPOSE = "inspection"
MODEL_ROLE = "defects"


class Settings(BaseModel, frozen=True):
    product: str
    thresholds: Thresholds = Thresholds()
    folder: str = ""  # on the edge's machine; watched with its subfolders
    every_s: float | None = Field(None, gt=0)  # also take a picture this often, untriggered


class Capture(BaseModel, frozen=True):
    """A request for one fresh picture from the station's camera."""

    id: str = Field(max_length=56)
    part: str = ""
    batch: str = ""
    tile: bool = False  # of a scan: it shows a piece of its part, and can never speak for the whole


class Record(BaseModel, frozen=True):
    key: str = Field(max_length=64)  # the same on every delivery
    time: FiniteFloat  # when the picture was taken, or its file written
    name: str  # the path below the watched folder, or a name made for a camera's picture
    product: str
    model: str  # the checksum of the model that judged it; empty for the shipped one
    capture: Capture | None = None
    result: Result | None = None
    error: str = ""  # why there is no result


def records_path(workshop: str, station: str) -> str:
    return f"workshops/{workshop}/inspection-stations/{station}/records/"


def captures_path(workshop: str, station: str) -> str:
    return f"workshops/{workshop}/inspection-stations/{station}/captures/"
