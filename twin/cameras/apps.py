from django.apps import AppConfig


class CamerasConfig(AppConfig):
    name = "twin.cameras"

    def ready(self) -> None:
        from twin.cameras.upkeep import keep_up
        from twin.live import hooks

        hooks.on_start(keep_up)
