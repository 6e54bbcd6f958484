import json

import huggingface_hub.constants
import pytest
import torch
from safetensors.torch import save_file
from timm import create_model

from vision.downloads.backbones import timm_model
from vision.downloads.gathering import gather_hub_model
from vision.downloads.hub import hub_model, in_order
from vision.downloads.pose import BODY, FOLDER_VARIABLE, model_bytes
from vision.errors import InputError

NAME = "timm/test_resnet.r160_in1k"


@pytest.fixture(autouse=True)
def no_network(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("TWIN_DOWNLOADS", raising=False)
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)


def test_a_gathered_model_is_plain_files_and_loads_where_there_is_no_cache(tmp_path, monkeypatch):
    kept, weights = tmp_path / "cache" / f"models--{NAME.replace('/', '--')}", create_model("test_resnet").state_dict()
    for folder in ("refs", "snapshots/abc"):
        (kept / folder).mkdir(parents=True)
    (kept / "refs/main").write_text("abc")
    save_file(weights, kept / "blob")
    (kept / "snapshots/abc/model.safetensors").symlink_to(kept / "blob")
    (kept / "snapshots/abc/config.json").write_text(json.dumps({}))
    (kept / "snapshots/abc/pytorch_model.bin").write_text("a pickle")

    gather_hub_model(NAME, tmp_path / "stick")
    (tmp_path / "cache").rename(tmp_path / "left behind")
    monkeypatch.setenv("TWIN_DOWNLOADS", str(tmp_path / "stick"))

    assert {file.name for file in hub_model(NAME).iterdir()} == {"config.json", "model.safetensors"}
    assert torch.equal(timm_model("test_resnet", pretrained=True).conv1[0].weight, weights["conv1.0.weight"])
    (hub_model(NAME) / "model.safetensors").write_text("half a copy")
    with pytest.raises(InputError, match="test_resnet: this backbone could not be loaded"):
        timm_model("test_resnet", pretrained=True)


def test_a_missing_model_is_named_with_the_command_that_gathers_it(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=f"{NAME} could not be downloaded.*download_models FOLDER {NAME}”"):
        timm_model("test_resnet", pretrained=True)
    monkeypatch.setenv("TWIN_DOWNLOADS", str(tmp_path))
    with pytest.raises(InputError, match=f"{NAME} is missing from {tmp_path}.*download_models FOLDER {NAME}”"):
        hub_model(NAME)
    with pytest.raises(InputError, match=f"{BODY} is missing from {tmp_path}.*download_models FOLDER”"):
        model_bytes(BODY)


@pytest.mark.parametrize(
    ("listed", "fetched"),
    [
        (["model.safetensors", "config.json", "model.py", "onnx/config.json"], ["config.json", "model.safetensors"]),
        (["model.safetensors.index.json", "a.safetensors"], ["a.safetensors", "model.safetensors.index.json"]),
        (["config.json", "pytorch_model.bin"], []),
    ],
)
def test_only_settings_and_safetensors_are_fetched_and_the_weights_last(listed, fetched):
    assert in_order(listed) == fetched
