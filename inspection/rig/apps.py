from django.apps import AppConfig


class RigConfig(AppConfig):
    name = "inspection.rig"

    def ready(self) -> None:
        from inspection.quality.stations import before_switch_off
        from inspection.rig.keeper import keep_rigs
        from inspection.rig.rigs import check_station_idle
        from twin.live import hooks

        before_switch_off(check_station_idle)
        hooks.on_start(keep_rigs)
