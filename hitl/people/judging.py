"""Whether a candidate may count a workshop's people. Recall comes first, and a person's word before the teacher's."""

from django.utils.translation import gettext_noop

from hitl.training.judging import Judgement, Scores, no_worse

LEAST_PEOPLE = 5
CHECKED_RECALL = 0.005  # one person in two hundred
TEACHER_RECALL = 0.02  # or one person, whichever is more: the teacher errs too
OUTRANKED = 0.1  # the most that may be lost on the teacher's frames for a gain on checked ones
CHECKED_WORTH = 3  # of the teacher's people, for each checked one gained
AP50, PRECISION = 0.03, 0.1
CAMERA_RECALL = 0.15
MOST_LOST, LEAST_KEPT = 4, 0.6


def judge(candidate: Scores, live: Scores | None) -> Judgement:
    if live is None:
        return no_worse()(candidate, live)
    if candidate.get("people", 0) < LEAST_PEOPLE or not live:
        return no_worse(recall=0)({}, {})

    def gain(measure: str) -> float:
        return candidate.get(measure, 0) - live.get(measure, 0)

    gained = max(gain("checked_recall"), gain("checked_ap50") if gain("checked_ap50") > AP50 else 0)
    gained_people = round(gained * candidate.get("checked_people", 0))
    one_person = 1 / max(candidate.get("teacher_people", 0), LEAST_PEOPLE * 2)
    outranked = min(OUTRANKED, CHECKED_WORTH * gained_people * one_person)
    tolerances = {
        "checked_recall": CHECKED_RECALL,
        "teacher_recall": max(TEACHER_RECALL, one_person + 1e-3, outranked),
        "checked_ap50": OUTRANKED if gain("checked_recall") > 0 else AP50,
        "teacher_ap50": max(AP50, one_person, outranked),
        "precision": PRECISION + max(gain("recall"), 0),
    }
    verdict = no_worse(**{measure: most for measure, most in tolerances.items() if measure in live})(candidate, live)
    if not verdict.accepted:
        return verdict
    if candidate.get("worst_camera", 0) < -CAMERA_RECALL:
        fields = {"fall": f"{-candidate['worst_camera']:.2f}"}
        return Judgement(
            False, gettext_noop("On one camera, recall fell by %(fall)s on the frames kept apart."), fields
        )
    if candidate.get("lost", 0) > MOST_LOST and candidate["kept"] < LEAST_KEPT:
        reason = gettext_noop(
            "It no longer finds %(count)s of the moving people that the live model is certain of. "
            "The labels may be spoiled: look through the samples."
        )
        return Judgement(False, reason, {"count": int(candidate["lost"])})
    if candidate["recall"] < 0.5 and gain("recall") <= 0:
        reason = gettext_noop(
            "Neither it nor the live model finds half of the labelled people, so the frames kept apart prove nothing."
        )
        return Judgement(False, reason)
    return verdict
