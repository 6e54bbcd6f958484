from django.apps import AppConfig


class QualityConfig(AppConfig):
    name = "inspection.quality"

    def ready(self) -> None:
        from hitl.review.kinds import register_review
        from hitl.training.trainers import register_trainer
        from inspection.quality import edges, learning, line, reviewing, upkeep
        from twin.equipment import handlers
        from twin.live import hooks
        from twin.registry.kinds import register_kind

        for kind in learning.KINDS:
            register_kind(kind)
        for trainer in learning.TRAINERS:
            register_trainer(trainer)
        register_review(reviewing.REVIEW)
        handlers.on_part(line.set_part)
        handlers.on_trigger(line.on_trigger)
        hooks.on_edge_jobs(edges.jobs_for)
        for service in (upkeep.keep_deadlines, upkeep.keep_watching, upkeep.keep_unpacking):
            hooks.on_start(service)
