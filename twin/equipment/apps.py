from django.apps import AppConfig


class EquipmentConfig(AppConfig):
    name = "twin.equipment"

    def ready(self) -> None:
        from twin.equipment.channel import PLC
        from twin.equipment.keeper import keep_links
        from twin.equipment.zones import Lookout
        from twin.live import hooks
        from twin.outbox.channels.kinds import CHANNELS
        from twin.outbox.models import Kind

        CHANNELS[Kind.MODBUS] = PLC
        hooks.on_tick(Lookout)
        hooks.on_start(keep_links)
