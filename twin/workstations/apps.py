from django.apps import AppConfig


class WorkstationsConfig(AppConfig):
    name = "twin.workstations"

    def ready(self) -> None:
        from twin.live import hooks
        from twin.workstations.jobs import jobs_for
        from twin.workstations.status import StatusListener
        from twin.workstations.upkeep import keep_up

        hooks.on_tick(StatusListener)
        hooks.on_edge_jobs(jobs_for)
        hooks.on_start(keep_up)
