"""A task whose model is one number, its skill, so that the registry and the runs are tested without a network."""

import json
import os
import shutil
import signal
import time
from pathlib import Path

from hitl.training.judging import no_worse
from hitl.training.tasks.runs import conduct
from hitl.training.trainers import Trained, Trainer, trainers
from twin.accounts.roles import Role
from twin.registry import versions
from twin.registry.kinds import Kind, kinds
from twin.registry.models import Task
from vision.errors import InputError

TASK = Task.TOOLS


def write_model(folder, skill, like=None, **report):
    """``like`` is a real model's folder, which this one is then too."""
    spec = json.loads((shutil.copytree(like, folder, dirs_exist_ok=True) / "model.json").read_text()) if like else {}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.json").write_text(json.dumps(spec | {"skill": skill}))
    if report:
        (folder / "report.json").write_text(json.dumps(report))
    return folder


def skill_of(folder):
    try:
        return json.loads((folder / "model.json").read_text())["skill"]
    except (OSError, ValueError, KeyError) as error:
        raise InputError("%(file)s: not a model folder (it needs a valid model.json)", file=folder) from error


def train(session):
    """Steps on from its checkpoint. It waits at the step that the file ``gate`` names, and goes on reporting."""
    options, checkpoint = session.options, session.scratch / "step"
    first = int(checkpoint.read_text()) if checkpoint.exists() else 0
    for step in range(first, options.get("steps", 20)):
        checkpoint.write_text(str(step))
        session.budget.report("training", step + 1, 2 / (step + 1) ** 0.5)
        while "gate" in options and step + 1 >= int(Path(options["gate"]).read_text() or 0):
            time.sleep(0.05)
            session.budget.report("training", step + 1, 2 / (step + 1) ** 0.5)
    write_model(session.folder, options.get("skill", 0.9), options.get("like"))
    return Trained(data={"frames": 30}, settings={"first_step": first, "seconds": round(session.budget.seconds)})


def score(session, folder):
    return {"recall": skill_of(folder)}


def score_month(slot, month, folder):
    return {"ap50": skill_of(folder) - (0.2 if month.month == 5 else 0)}


KIND = Kind(TASK, Role.SAFETY, skill_of, lambda workshop: {"bench": "Bench 1"}, measures={"recall": "Recall"})
TRAINER = Trainer(TASK, f"{__name__}.train", f"{__name__}.score", no_worse(recall=0.01), minutes=60)


def conduct_in_a_worker(pk):
    """While the file that KILL_IN_SWAP names exists, the process dies with one model out and the next not yet in."""

    def dying_swap(old, new, swap=versions._swap):
        if (trigger := Path(os.environ["KILL_IN_SWAP"])).exists():
            swap(old, None)
            trigger.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        swap(old, new)

    kinds[TASK], trainers[TASK], versions._swap = KIND, TRAINER, dying_swap
    conduct(pk)
