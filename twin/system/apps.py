from django.apps import AppConfig


class SystemConfig(AppConfig):
    name = "twin.system"

    def ready(self) -> None:
        from twin.live import hooks
        from twin.system.schedule import keep_schedule

        hooks.on_start(keep_schedule)
