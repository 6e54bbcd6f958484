from django.apps import AppConfig


class OutboxConfig(AppConfig):
    name = "twin.outbox"

    def ready(self) -> None:
        from twin.live import hooks
        from twin.outbox.dispatcher import dispatch
        from twin.outbox.heartbeat import Pulse

        hooks.on_tick(Pulse)
        hooks.on_start(dispatch)
