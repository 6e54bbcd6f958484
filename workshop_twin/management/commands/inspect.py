import json
import warnings
from argparse import ArgumentParser
from collections import Counter
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
from PIL.Image import DecompressionBombWarning

from vision.cores import side_by_side
from vision.errors import InputError
from vision.images import find_pictures
from vision.inspection.central import Central, wants_second_opinion
from vision.inspection.inspector import Inspector
from vision.inspection.pictures import read_picture
from vision.inspection.results import Thresholds, heat_png
from vision.inspection.spec import SHIPPED_DEFECTS_MODEL
from vision.progress import progress
from workshop_twin.command import TwinCommand


class Command(TwinCommand):
    help = "Write one inspection line for each picture: its verdict, class, confidence and boxes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("source", type=Path, help="a picture or a folder of pictures")
        add("--out", type=Path, required=True, metavar="FILE", help="the JSON Lines file to write")
        add("--model", type=Path, default=SHIPPED_DEFECTS_MODEL, metavar="DIR", help="default: six steel defects")
        add("--central", type=Path, metavar="DIR", help="a central model, for a second opinion on doubts")
        add("--min-confidence", type=float, default=0.95, metavar="C", help="0 to 1; default: 0.95")
        add("--max-anomaly", type=float, default=1.0, metavar="A", help="to pass; default: 1, the model's own limit")
        add("--min-score", type=float, default=0.02, metavar="S", help="of a box, 0 to 1; default: 0.02")
        add("--heat", type=Path, metavar="DIR", help="write each picture's heat map here, as an overlay")

    def handle(self, *args: Any, source: Path, out: Path, model: Path, heat: Path | None, **options: Any) -> None:
        confidence, anomaly, score = (options[name] for name in ("min_confidence", "max_anomaly", "min_score"))
        if not (0 <= confidence <= 1 and 0 <= score <= 1 and 0 <= anomaly < 1e9):
            raise InputError("--min-confidence and --min-score must be from 0 to 1, and --max-anomaly not below 0.")
        paths = find_pictures(source)
        if out.exists() and any(path.exists() and out.samefile(path) for path in paths):
            raise InputError("%(file)s: the output would overwrite the source.", file=out)
        thresholds = Thresholds(min_confidence=confidence, max_anomaly=anomaly, min_box_score=score)
        inspector, central = Inspector(model), Central(options["central"]) if options["central"] else None
        cv2.setNumThreads(1)
        warnings.simplefilter("ignore", DecompressionBombWarning)  # such a picture is refused in our own words

        def line(path: Path) -> dict[str, Any]:
            name = path.relative_to(source).as_posix() if source.is_dir() else path.name
            image = read_picture(path)
            result, tier = inspector.inspect(image, thresholds), "edge"
            if central and wants_second_opinion(result):
                result, tier = central.second_opinion(image, result, thresholds), "central"
            if heat and result.heat is not None:
                (heat / name).parent.mkdir(parents=True, exist_ok=True)
                (heat / f"{name}.heat.png").write_bytes(heat_png(result.heat, anomaly))
            return {"file": name, **result.model_dump(mode="json"), "tier": tier}

        lines = side_by_side(partial(line, path) for path in paths)
        first = next(lines)  # a source that cannot be read leaves an earlier output as it is
        out.parent.mkdir(parents=True, exist_ok=True)
        verdicts: Counter[str] = Counter()
        with out.open("w", encoding="utf-8") as file:
            for each in progress(chain([first], lines), "Inspecting", total=len(paths), unit=" pictures"):
                file.write(json.dumps(each) + "\n")
                verdicts[each["verdict"]] += 1
        self.stdout.write(
            f"Wrote {out}: {verdicts['pass']} pass, {verdicts['fail']} fail, {verdicts['review']} review."
        )
