import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from vision.actions import encoders
from vision.detection.recipes import DEFECTS, GESTURES, PEOPLE
from vision.detection.teacher import DEFAULT_TEACHER
from vision.downloads.backbones import hub_name
from vision.downloads.gathering import gather_hub_model, gather_pose_models
from vision.downloads.places import GATHERED_VARIABLE
from vision.inspection.training.backbones import DINO, MOBILENET
from vision.inspection.training.vgg import VGG
from workshop_twin.command import TwinCommand

OTHER_BACKBONES = ("mobilenetv3_small_100.lamb_in1k", "resnet18.a1_in1k")  # for --backbone
DETECTORS = [recipe.architecture.backbone for recipe in (PEOPLE, GESTURES, DEFECTS)]
USUAL = (DEFAULT_TEACHER, DINO, VGG, MOBILENET, encoders.BACKBONE, *DETECTORS, *OTHER_BACKBONES)


class Command(TwinCommand):
    help = f"Gather every model that the twin ever downloads, for a site with no network ({GATHERED_VARIABLE})."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="it takes about 0.9 GB")
        parser.add_argument("more", nargs="*", metavar="NAME", help="other Hugging Face teachers or timm backbones")

    def handle(self, *args: Any, folder: Path, more: list[str], **options: Any) -> None:
        teacher = os.environ.get("TWIN_TEACHER", "")
        wanted = [*more, *([teacher] if teacher and not Path(teacher).is_dir() else []), *USUAL]
        for name in dict.fromkeys(hub_name(each) or each for each in wanted):
            self.note(name, gather_hub_model(name, folder))
        self.note("pose and hand models", gather_pose_models(folder))
        self.stdout.write(f"Copy {folder} to the site's server and edges, and set {GATHERED_VARIABLE} to its path.")

    def note(self, name: str, size: int) -> None:
        self.stdout.write(f"{size / 1e6:6.0f} MB  {name}")
        self.stdout.flush()
