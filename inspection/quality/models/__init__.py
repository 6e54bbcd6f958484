from inspection.quality.models.archives import Archive
from inspection.quality.models.choices import Action, Reason, Route, Source, Standing, Tier, Verdict
from inspection.quality.models.intake import Capture, Refusal, Upload
from inspection.quality.models.parts import Batch, Certificate, Part
from inspection.quality.models.products import Changeover, Product, Rule, Station
from inspection.quality.models.records import Decision, Record, Tally

__all__ = [
    "Action",
    "Archive",
    "Batch",
    "Capture",
    "Certificate",
    "Changeover",
    "Decision",
    "Part",
    "Product",
    "Reason",
    "Record",
    "Refusal",
    "Route",
    "Rule",
    "Source",
    "Standing",
    "Station",
    "Tally",
    "Tier",
    "Upload",
    "Verdict",
]
