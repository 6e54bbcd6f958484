"""One training run, from its booking to its verdict. Called again after a crash, it carries on."""

import logging
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from hitl.training.booking import due_time
from hitl.training.judging import Judgement
from hitl.training.models import OPEN, Run, State
from hitl.training.periods import next_period
from hitl.training.tasks.progress import Progress, still_mine
from hitl.training.trainers import Session, rules_of, trainers
from twin.registry import store, versions
from twin.registry.kinds import find_slot, kinds
from twin.registry.models import Origin, Version
from vision.errors import InputError
from vision.training.budget import Budget, Cancelled
from vision.training.stopping import StopRules

logger = logging.getLogger("twin.training")


def conduct(pk: int) -> None:
    if (run := _begin(pk)) is None:
        return
    try:
        _carry_out(run)
    except Cancelled:
        logger.info("Training run %s was cancelled", run)
    except InputError as error:
        _fail(run, error)
    except OSError as error:
        logger.exception("Training run %s failed", run)
        _fail(run, InputError("A file could not be read or written: %(cause)s", cause=error.strerror or error))
    except Exception as error:
        logger.exception("Training run %s failed", run)
        _fail(run, InputError("An unexpected error (%(name)s). The log has the details.", name=type(error).__name__))
    if not Run.objects.filter(pk=pk, state__in=OPEN).exists():
        shutil.rmtree(run.folder, ignore_errors=True)


@transaction.atomic
def _begin(pk: int) -> Run | None:
    """None if it has ended, or has lost its period: it waited behind another, or crashed until the shift."""
    run, now = Run.objects.select_for_update().filter(pk=pk, state__in=OPEN).first(), timezone.now()
    if run is None:
        return None
    run.due = due_time(run, now)
    if run.due > now:
        run.state = State.BOOKED
    else:
        run.state, run.resumed, run.started = State.RUNNING, run.resumed + bool(run.started), run.started or now
    run.save(update_fields=["due", "state", "resumed", "started"])
    return run if run.state == State.RUNNING else None


def _carry_out(run: Run) -> None:
    slot, progress = find_slot(run.workshop, run.task, run.subject), Progress(run)
    session = Session(run, _budget(run, progress), versions.live_version(slot))
    for folder in (session.folder, session.scratch):
        folder.mkdir(parents=True, exist_ok=True)
    if run.trains:
        trained, folder = session.remember("_trained", lambda: _train(session)), session.folder
        run.stopped_by = trained.pop("stopped_by")
    elif run.version:
        trained, folder = {}, store.folder_of(run.version)
    else:
        raise Cancelled
    kinds[run.task].check(folder)
    session.live = versions.live_version(slot)  # someone may have chosen another meanwhile
    scores = _score(session, progress, folder)
    live_scores = _score(session, progress, session.live_folder) if session.live_folder else None
    judgement = trainers[run.task].judge(scores, live_scores)
    checksum = store.keep(folder) if run.trains else ""
    with transaction.atomic():
        versions.lock(slot)
        if not still_mine(run).update(state=State.DONE, ended=timezone.now(), share=1, stopped_by=run.stopped_by):
            raise Cancelled
        version = run.version or versions.register_kept(slot, checksum, run.booked_by, Origin.TRAINED, **trained)
        Run.objects.filter(pk=run.pk).update(version=version, notes={})
        _note_verdict(version, judgement, scores, session.live, live_scores)
        if judgement.accepted and run.deploy and versions.live_version(slot) == session.live:
            versions.deploy(version, None)
    logger.info("Training run %s made %s. %s", run, version.name, version.reason_text)


def _budget(run: Run, progress: Progress) -> Budget:
    rules, now = rules_of(run.workshop, run.task), timezone.now().timestamp()
    seconds, shift_in_s = 60 * (run.minutes or rules.minutes), None
    if not run.at_once:
        period = next_period(run.workshop, now)
        if period.next_shift:
            shift_in_s = period.next_shift - now
        else:
            seconds = min(seconds, period.end - now)
    return Budget(seconds, progress, StopRules(rules.loss_below, rules.oscillation, shift_in_s))


def _train(session: Session) -> dict[str, Any]:
    session.budget.report("reading")
    trained = asdict(import_string(trainers[session.run.task].train)(session))
    return trained | {"stopped_by": session.budget.stopped_by}


def _score(session: Session, progress: Progress, folder: Path) -> dict[str, float]:
    session.run.stage = "scoring"
    progress.write()
    scores = versions.storable(dict(import_string(trainers[session.run.task].score)(session, folder)))
    return {name: value for name, value in scores.items() if value is not None}


def _note_verdict(
    version: Version, judgement: Judgement, scores: dict[str, float], rival: Version | None, rival_scores: object
) -> None:
    fields = versions.storable(dict(judgement.fields))
    if "measure" in fields:
        fields["measure"] = kinds[version.task].label_message(fields["measure"])
    version.accepted, version.reason = judgement.accepted, {"text": judgement.reason, "fields": fields}
    version.scores, version.rival, version.rival_scores = scores, rival, rival_scores or {}
    version.save(update_fields=["accepted", "reason", "scores", "rival", "rival_scores"])


def _fail(run: Run, error: InputError) -> None:
    logger.warning("Training run %s failed: %s", run, error)
    still_mine(run).update(state=State.FAILED, ended=timezone.now(), error=_message(error))


def _message(error: InputError) -> dict[str, object]:
    fields = {name: _message(each) if isinstance(each, InputError) else each for name, each in error.fields.items()}
    return {"text": error.template, "fields": versions.storable(fields)}
