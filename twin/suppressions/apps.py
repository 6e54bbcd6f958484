from django.apps import AppConfig


class SuppressionsConfig(AppConfig):
    name = "twin.suppressions"

    def ready(self) -> None:
        from twin.live import hooks
        from twin.suppressions.warden import Warden, clerk

        hooks.on_tick(Warden)
        hooks.on_start(clerk.serve)
