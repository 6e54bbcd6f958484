"""timm's networks, with their published weights found as any other model's are."""

from typing import Any

import timm
from safetensors import SafetensorError

from vision.downloads.hub import WEIGHTS, hub_model
from vision.errors import InputError


def hub_name(backbone: str) -> str | None:
    """None where timm lists no weights under this name."""
    try:
        published = timm.get_pretrained_cfg(backbone)
    except RuntimeError:
        return None
    return published.hf_hub_id if published else None


def timm_model(backbone: str, *, pretrained: bool, **options: Any) -> Any:
    if pretrained and (name := hub_name(backbone)):
        options["pretrained_cfg_overlay"] = {"file": str(hub_model(name) / WEIGHTS), "custom_load": False}
    try:
        return timm.create_model(backbone, pretrained=pretrained, **options)
    except (RuntimeError, OSError, SafetensorError) as error:
        raise InputError(
            "%(name)s: this backbone could not be loaded: %(cause)s", name=backbone, cause=str(error)[:200]
        ) from error
