from django.apps import AppConfig


class HistoryConfig(AppConfig):
    name = "twin.history"

    def ready(self) -> None:
        from twin.alarms.retention import protect
        from twin.history.locks import locked_periods
        from twin.history.recorder import Recorder, keep_storing
        from twin.history.retention import keep_house
        from twin.history.space import keep_watching_space
        from twin.live import hooks

        hooks.on_tick(Recorder)
        hooks.on_start(keep_storing)
        hooks.on_start(keep_house)
        hooks.on_start(keep_watching_space)
        protect(locked_periods)
