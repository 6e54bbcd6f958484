from django.apps import AppConfig


class AlarmsConfig(AppConfig):
    name = "twin.alarms"

    def ready(self) -> None:
        from twin.alarms.clerk import clerk
        from twin.alarms.desk import Desk
        from twin.alarms.retention import keep_expiring
        from twin.live import hooks

        hooks.on_tick(Desk)
        hooks.on_start(clerk.serve)
        hooks.on_start(keep_expiring)
