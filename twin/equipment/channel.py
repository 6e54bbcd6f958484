"""A PLC as a receiver of the outbox. Verdicts come as messages; everything else is state, which its link keeps up."""

from contextlib import closing
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from twin.equipment.diverter import Answer
from twin.equipment.link import running
from twin.equipment.modbus.device import Connection, Device
from twin.equipment.modbus.forms import ConnectionForm
from twin.equipment.plc import PlcLink
from twin.equipment.register_map import checked_rows, stored_rows
from twin.number_fields import Decimal
from twin.outbox.channels.forms import ReceiverForm
from twin.outbox.channels.kinds import Channel
from twin.outbox.channels.transport import Dropped, Message, Transport, too_late
from twin.outbox.models import TEST_TOPIC, Receiver, Topic
from vision.errors import InputError


class PlcForm(ConnectionForm, ReceiverForm):
    without = ("topics", "language", "heartbeat")

    answer_s = Decimal(
        label=_("Time to answer a trigger (s)"),
        min_value=0.5,
        max_value=600,
        initial=5.0,
        help_text=_("Without a verdict by then, the PLC is told to hold the part."),
    )
    signals = forms.JSONField(label=_("Register map"), widget=forms.HiddenInput, required=False)

    def __init__(self, receiver: Receiver, data: Any = None) -> None:
        super().__init__(receiver, data)
        self.fields["workshop"].required = True
        self.fields["name"].help_text = _("Such as “Press line PLC”.")

    def clean(self) -> None:
        values = self.cleaned_data
        if "workshop" in values and "signals" in values:
            try:
                rows = checked_rows(values["signals"], values["workshop"].plan)
                values["signals"] = [row.model_dump(exclude_defaults=True) for row in rows]
            except InputError as error:
                self.add_error("signals", error.render(gettext))

    def filled(self) -> Receiver:
        receiver = super().filled()
        diverts = any(row.meaning.about == "inspection" for row in stored_rows(receiver.settings))
        receiver.topics = [Topic.INSPECTION_VERDICT] if diverts else []
        return receiver


class PlcTransport(Transport):
    def send(self, message: Message) -> None:
        if message.topic == TEST_TOPIC:  # it only reads, so that a test can move nothing
            with closing(Device(Connection.model_validate(self.config))) as device:
                device.read(row.place for row in stored_rows(self.config))
            return
        if message.late:
            raise too_late()
        link, record = running.get(self.receiver.pk), message.payload
        if not isinstance(link, PlcLink):
            raise InputError("The link is not connected yet.")
        if record["station"] not in link.diverters:
            raise Dropped("The register map has no diverter for this station.")
        answer = Answer(record["route"], record["verdict"], record["part"])
        if not link.show(record["station"], answer, (record.get("trigger") or {}).get("key"), message.left_s):
            raise Dropped("The PLC was not waiting for this verdict, or did not confirm it in time.")


PLC = Channel(PlcForm, PlcTransport, "machine", _("Stack lights, interlocks, diverters and inputs from the line."))
