"""Where downloaded models lie: in the folder that a site with no network names, or else in the user's cache."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from vision.errors import InputError

GATHERED_VARIABLE = "TWIN_DOWNLOADS"
COMMAND = "workshop-twin download_models FOLDER"
ANSWER_WITHIN_S = 5  # a plant's firewall often drops packets in silence


def gathered_folder() -> Path | None:
    """What `download_models` wrote. While it is named, nothing is downloaded."""
    named = os.environ.get(GATHERED_VARIABLE)
    return Path(named).expanduser() if named else None


def cache_folder() -> Path:
    return user_cache_path("workshop-twin", appauthor=False, ensure_exists=True)


def not_in(folder: Path, name: str, command: str = COMMAND) -> InputError:
    return InputError(
        "The model %(name)s is missing from %(folder)s. Run “%(command)s” on a machine with internet, "
        "and copy what it writes there.",
        name=name,
        folder=folder,
        command=command,
    )


def out_of_reach(name: str, cause: str, command: str = COMMAND) -> InputError:
    return InputError(
        "The model %(name)s could not be downloaded (%(cause)s). Run “%(command)s” on a machine with internet, "
        "copy the folder to this one, and name it in TWIN_DOWNLOADS.",
        name=name,
        cause=cause.strip().partition("\n")[0][:120],
        command=command,
    )
