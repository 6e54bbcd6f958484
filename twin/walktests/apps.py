from django.apps import AppConfig


class WalkTestsConfig(AppConfig):
    name = "twin.walktests"

    def ready(self) -> None:
        from twin.live import hooks
        from twin.walktests.listener import WalkTestListener, clerk

        hooks.on_tick(WalkTestListener)
        hooks.on_start(clerk.serve)
