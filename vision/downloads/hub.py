"""Models from Hugging Face: their settings and safetensors, never a pickle or code."""

from pathlib import Path

from huggingface_hub import hf_hub_download, model_info, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

from vision.downloads.places import ANSWER_WITHIN_S, COMMAND, gathered_folder, not_in, out_of_reach
from vision.errors import InputError

WEIGHTS = "model.safetensors"
SHARDS = "model.safetensors.index.json"  # stands for the weights of a model too large for one file


def hub_model(name: str) -> Path:
    """The folder of a model, whose ``name`` is that on the hub or a folder already."""
    if Path(name).is_dir():
        return Path(name)
    if gathered := gathered_folder():
        if not any((gathered / name / file).is_file() for file in (WEIGHTS, SHARDS)):
            raise not_in(gathered, name, f"{COMMAND} {name}")
        return gathered / name
    return fetch(name)


def fetch(name: str) -> Path:
    """Into Hugging Face's cache. Once it is there the hub is not asked again: a site may want no way out."""
    try:
        for file in (WEIGHTS, SHARDS):
            if isinstance(cached := try_to_load_from_cache(name, file), str):
                return Path(cached).parent
        listed = [each.rfilename for each in model_info(name, timeout=ANSWER_WITHIN_S).siblings or ()]
        fetched = [hf_hub_download(name, file) for file in in_order(listed)]
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise InputError("%(name)s is neither a folder nor a public model on Hugging Face.", name=name) from error
    except Exception as error:  # the hub's client passes on the errors of whichever HTTP library it uses
        raise out_of_reach(name, str(error) or type(error).__name__, f"{COMMAND} {name}") from error
    if not fetched:
        raise InputError("%(name)s has no weights in safetensors, and no other kind is loaded.", name=name)
    return Path(fetched[-1]).parent


def in_order(files: list[str]) -> list[str]:
    """Those that make up the model. The one that it is found by comes last, so half a model never counts as here."""
    last = next((file for file in (WEIGHTS, SHARDS) if file in files), None)
    endings = (".json", ".safetensors") if last == SHARDS else (".json",)
    rest = [file for file in files if file.endswith(endings) and "/" not in file and file != last]
    return [*rest, last] if last else []
