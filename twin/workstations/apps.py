from django.apps import AppConfig


class WorkstationsConfig(AppConfig):
    name = "twin.workstations"

    def ready(self) -> None:
        from twin.live import hooks
        from twin.workstations.status import StatusListener

        hooks.on_tick(StatusListener)
