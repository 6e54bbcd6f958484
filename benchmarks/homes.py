"""Running a benchmark's cases on a twin of their own."""

import os
import subprocess
import sys
import tempfile


def in_new_twin(module: str, function: str = "measure", *arguments: object) -> None:
    """Call a function of ``benchmarks.MODULE`` in a process with Django set up, on a throwaway home and database."""
    program = f"import django; django.setup(); from benchmarks.{module} import {function}; {function}(*{arguments!r})"
    settings = {"DATABASE_URL": "", "REDIS_URL": "", "DJANGO_SETTINGS_MODULE": "workshop_twin.settings"}
    with tempfile.TemporaryDirectory() as home:
        subprocess.run(
            [sys.executable, "-u", "-c", program], env=os.environ | settings | {"TWIN_HOME": home}, check=True
        )
