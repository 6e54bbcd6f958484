"""Runs a file's reader in a process of its own.

A large drawing takes a minute of pure Python, which would starve the engine's thread of the interpreter,
and a damaged PDF may crash its library.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

from vision.errors import InputError

TIME_LIMIT_S = 180

_places = threading.BoundedSemaphore(2)  # each reader may need a gigabyte

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def isolated(function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    try:
        with _places:
            done = subprocess.run(
                [sys.executable, "-m", __name__],
                input=pickle.dumps((function, args, kwargs)),
                stdout=subprocess.PIPE,
                cwd=Path(__file__).parents[2],
                timeout=TIME_LIMIT_S,
                check=True,
            )
    except subprocess.TimeoutExpired:
        raise InputError("Reading the file took too long. Save just the one floor, with fewer details.") from None
    except subprocess.CalledProcessError:
        raise InputError("The file could not be read. It may be damaged: save it again and retry.") from None
    result = pickle.loads(done.stdout)
    if isinstance(result, InputError):
        raise result
    return cast(Result, result)


def _serve() -> None:
    function, args, kwargs = pickle.load(sys.stdin.buffer)
    answer, sys.stdout = sys.stdout.buffer, sys.stderr  # a library's stray print must not spoil the answer
    try:
        result = function(*args, **kwargs)
    except InputError as error:
        result = error
    pickle.dump(result, answer)


if __name__ == "__main__":
    _serve()
