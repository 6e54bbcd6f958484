from django.apps import AppConfig


class RigConfig(AppConfig):
    name = "inspection.rig"

    def ready(self) -> None:
        from inspection.rig.keeper import keep_rigs
        from twin.live import hooks

        hooks.on_start(keep_rigs)
