from django.apps import AppConfig


class TeachingConfig(AppConfig):
    name = "hitl.teaching"

    def ready(self) -> None:
        from hitl.teaching import clips, kinds, upkeep
        from twin.live import hooks
        from twin.workstations.jobs import on_report

        kinds.register()
        on_report(clips.recording_for)
        hooks.on_start(upkeep.keep_up)
