"""The options that choose a detector's network."""

from argparse import ArgumentParser, BooleanOptionalAction
from dataclasses import replace
from typing import Any

from vision.detection.anchors import MAX_K
from vision.detection.recipes import Recipe
from vision.detection.spec import Architecture

NAMES = ("backbone", "merges", "squeeze_excite", "dense")


def add_network_options(parser: ArgumentParser, title: str, usual: Architecture) -> None:
    group = parser.add_argument_group(title)
    group.add_argument("--backbone", metavar="NAME", help=f"a timm model; default: {usual.backbone}")
    group.add_argument("--merges", type=int, choices=range(4), help=f"the pyramid's depth; default: {usual.merges}")
    group.add_argument("--no-se", dest="squeeze_excite", action="store_const", const=False, help="leave out SE")
    group.add_argument("--dense", action=BooleanOptionalAction, help="dense blocks before the pyramid")
    anchors = group.add_mutually_exclusive_group()
    anchors.add_argument("--anchors", type=int, choices=range(1, MAX_K + 1), metavar="K", help="default: from the data")
    anchors.add_argument("--fixed-anchors", action="store_const", const=True, help="shapes 2:1, 1:1 and 1:2.5")


def asks_for_network(options: dict[str, Any]) -> bool:
    return any(options[name] is not None for name in (*NAMES, "anchors", "fixed_anchors"))


def with_network(recipe: Recipe, options: dict[str, Any]) -> Recipe:
    chosen = {name: options[name] for name in NAMES if options[name] is not None}
    return replace(
        recipe,
        architecture=recipe.architecture.model_copy(update=chosen),
        anchor_shapes=options["anchors"],
        fixed_anchors=bool(options["fixed_anchors"]),
    )
