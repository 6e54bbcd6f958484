from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

CODE_LENGTH = 100  # of a part's id, a batch's and a class's name
NOTE_LENGTH = 500


class Verdict(models.TextChoices):
    PASS = "pass", pgettext_lazy("verdict", "Pass")
    FAIL = "fail", pgettext_lazy("verdict", "Fail")
    REVIEW = "review", pgettext_lazy("verdict", "Pending")


class Route(models.TextChoices):
    """From the mildest to the gravest."""

    NEXT = "next", _("Next operation")
    REWORK = "rework", _("Rework")
    HOLD = "hold", pgettext_lazy("route", "Hold")
    SCRAP = "scrap", _("Scrap")


class Standing(models.TextChoices):
    """A part's. Each outweighs those before it."""

    MISSING = "missing", _("Not inspected")
    PASS = "pass", pgettext_lazy("verdict", "Pass")
    CONCESSION = "concession", _("Concession")
    REVIEW = "review", pgettext_lazy("verdict", "Pending")
    FAIL = "fail", pgettext_lazy("verdict", "Fail")


class Tier(models.TextChoices):
    EDGE = "edge", _("Inspection model")
    CENTRAL = "central", _("Second-opinion model")
    PERSON = "person", pgettext_lazy("who decided", "A person")
    SYSTEM = "system", _("The product's rules")


class Source(models.TextChoices):
    UPLOAD = "upload", pgettext_lazy("source of a picture", "Upload")
    API = "api", _("API")
    FOLDER = "folder", _("Watched folder")
    CAMERA = "camera", _("Camera")
    SCAN = "scan", _("Scanned plate")


class Reason(models.TextChoices):
    """Why no model's verdict stands."""

    UNSURE = "unsure", _("The model is unsure")
    UNKNOWN = "unknown", _("Unlike anything that the model knows")
    BLURRED = "blurred", _("The picture is blurred")
    DARK = "dark", _("The picture is too dark")
    BLANK = "blank", _("The picture is blank")
    FROZEN = "frozen", _("The camera's picture is frozen")
    SHADOW = "shadow", _("The product is in shadow, so people decide")
    NO_PICTURE = "no_picture", _("No picture could be taken")
    UNFINISHED = "unfinished", _("The scan was not finished")


class Action(models.TextChoices):
    INSPECTED = "inspected", _("Inspected")
    HELD = "held", _("Held for a person")
    LATE = "late", _("Held, as the verdict came too late")
    SECOND_OPINION = "second_opinion", _("Second opinion")
    REVIEWED = "reviewed", _("Reviewed")
    CORRECTED = "corrected", _("Label corrected")
    CONCEDED = "conceded", _("Accepted under concession")
    REJECTED = "rejected", _("Rejected for another reason")
    ROUTED = "routed", _("Route changed")
    REPLACED = "replaced", _("Replaced by a later inspection")
