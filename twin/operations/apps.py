from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "twin.operations"

    def ready(self) -> None:
        from twin.live import hooks
        from twin.operations.live import OperationLabels, limits_in_force

        hooks.set_limits_source(limits_in_force)
        hooks.on_tick(OperationLabels)
