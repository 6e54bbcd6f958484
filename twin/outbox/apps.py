from django.apps import AppConfig


class OutboxConfig(AppConfig):
    name = "twin.outbox"

    def ready(self) -> None:
        from twin.live import hooks
        from twin.outbox.dispatcher import dispatch

        hooks.on_start(dispatch)
