from django.apps import AppConfig


class TrainingConfig(AppConfig):
    name = "hitl.training"

    def ready(self) -> None:
        from hitl.training.schedule import keep_schedule
        from twin.live import hooks

        hooks.on_start(keep_schedule)
