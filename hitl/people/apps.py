from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

MEASURES = {
    "recall": _("Recall"),
    "precision": _("Precision"),
    "ap50": _("AP50"),
    "people": _("People in the frames"),
    "checked_recall": _("Recall on checked frames"),
    "checked_ap50": _("AP50 on checked frames"),
    "checked_people": _("People in checked frames"),
    "teacher_recall": _("Recall on model-labelled frames"),
    "teacher_ap50": _("AP50 on model-labelled frames"),
    "teacher_people": _("People in model-labelled frames"),
    "worst_camera": _("Worst change in one camera's recall"),
    "kept": _("Share of the live model's certain people still found"),
    "lost": _("The live model's certain people no longer found"),
    "checked_frames": _("Frames checked by a person"),
    "teacher_frames": _("Model-labelled frames"),
    "cameras": _("Cameras"),
    "checked_weight": _("Weight of a checked frame"),
}


class PeopleConfig(AppConfig):
    name = "hitl.people"

    def ready(self) -> None:
        from hitl.people import answers, judging, lessons, opening, reports, scoring, steward
        from hitl.people.models import PERSON, Reason
        from hitl.review.kinds import ReviewKind, Tool, register_review
        from hitl.training.drift import Drift, register_drift
        from hitl.training.trainers import Trainer, register_trainer
        from twin.accounts.roles import Role
        from twin.alarms.actions import on_marked_false
        from twin.live import hooks
        from twin.registry.kinds import Kind, register_kind
        from twin.registry.models import Task
        from vision.detection.detector import SHIPPED_PEOPLE_MODEL
        from vision.detection.foreign import import_yolo
        from vision.detection.recipes import FITTED_LOSS

        register_kind(
            Kind(
                Task.PEOPLE,
                Role.SAFETY,
                check=opening.check_detector,
                shipped=SHIPPED_PEOPLE_MODEL,
                measures=MEASURES,
                import_onnx=import_yolo,
            )
        )
        register_review(
            ReviewKind(
                Task.PEOPLE,
                reviewers=Role.SAFETY,
                tools=(Tool.BOXES, Tool.NEGATIVES, Tool.HEAD_POINTS),
                reasons={reason.value: reason.label for reason in Reason},
                classes=lambda slot: {PERSON: _("Person")},
                extras=answers.extras,
                on_submit=answers.take_answer,
                on_library_changed=answers.book_training,
                negative_words=(_("Person"), _("Not a person")),
            )
        )
        register_trainer(
            Trainer(
                Task.PEOPLE,
                train="hitl.people.tasks.training.train",
                score="hitl.people.scoring.score",
                judge=judging.judge,
                loss_below=FITTED_LOSS,
                obstacle=lessons.obstacle,
            )
        )
        register_drift(Drift(Task.PEOPLE, scoring.months, "hitl.people.scoring.score_month"))
        on_marked_false(reports.report_false_alarm)
        hooks.on_tick(steward.Steward)
        hooks.on_start(steward.clerk.serve)
