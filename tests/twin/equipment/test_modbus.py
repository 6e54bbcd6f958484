"""The client against the protocol: the bytes on the wire, and libmodbus as a second reader."""

import socket
import threading
from contextlib import closing, contextmanager

import pytest

from tests.twin.equipment.line import mbpoll
from twin.equipment.modbus.device import Connection, Device
from twin.equipment.modbus.registers import Place, runs
from vision.errors import InputError


def device_of(peer, **more):
    return closing(Device(Connection(**{"host": peer.host, "port": peer.port, "timeout_s": 30, **more})))


class Scripted:
    """Answers each request with the next of some PDUs, or not at all for None."""

    host = "127.0.0.1"

    def __init__(self, listener, replies):
        self.port, self.frames = listener.getsockname()[1], []
        self._listener, self._replies = listener, list(replies)

    def serve(self):
        while self._replies:
            with self._listener.accept()[0] as connection:
                while frame := connection.recv(300):
                    self.frames.append(frame)
                    if (reply := self._replies.pop(0)) is not None:
                        pdu = bytes.fromhex(reply)
                        connection.sendall(frame[:4] + (len(pdu) + 1).to_bytes(2) + frame[6:7] + pdu)


@contextmanager
def scripted(*replies):
    with socket.create_server((Scripted.host, 0)) as listener:
        peer = Scripted(listener, replies)
        threading.Thread(target=peer.serve, daemon=True).start()
        yield peer


def words(address, count):
    return [Place("holding", address + offset, "uint16") for offset in range(count)]


def test_requests_are_those_of_the_specifications_examples():
    """Application Protocol V1.1b3, sections 6.3, 6.11 and 6.12."""
    coils = {Place("coil", 19 + offset, "bit"): int(bit) for offset, bit in enumerate("1011001110")}
    with scripted("03 06 022B 0000 0064", "0F 0013 000A", "10 0001 0002") as peer, device_of(peer, unit=255) as device:
        assert list(device.read(words(107, 3)).values()) == [555, 0, 100]
        device.write(coils)
        device.write(dict(zip(words(1, 2), [0x000A, 0x0102], strict=True)))
    assert [frame[2:] for frame in peer.frames] == [
        bytes.fromhex("0000 0006 FF  03 006B 0003"),
        bytes.fromhex("0000 0009 FF  0F 0013 000A 02 CD01"),
        bytes.fromhex("0000 000B FF  10 0001 0002 04 000A 0102"),
    ]


@pytest.mark.parametrize(("order", "options"), [("big", ["-B"]), ("little", [])])
def test_another_client_agrees_on_addresses_and_word_order(plc, order, options):
    number, text, coil = Place("holding", 10, "int32"), Place("holding", 12, "text", 5), Place("coil", 16, "bit")
    assert (number.reference, coil.reference) == ("40011", "00017")
    with device_of(plc, word_order=order) as device:
        device.write({number: -123_456, text: "SN-42", coil: 1})
        assert mbpoll(plc, "4:int", 11, *options) == [-123_456]
        assert mbpoll(plc, "4:hex", 13, count=3) == [0x534E, 0x2D34, 0x3200]
        assert mbpoll(plc, 0, 16, count=3) == [0, 1, 0]
        mbpoll(plc, "4:int", 11, *options, write=[70_000])
        plc.set("discrete", 3, 1)
        plc.set("input", 3, 9)
        others = [Place("discrete", 3, "bit"), Place("input", 3, "uint16")]
        assert device.read([number, text, *others]) == {number: 70_000, text: "SN-42", others[0]: 1, others[1]: 9}


def test_an_id_that_does_not_fit_is_left_empty_not_cut():
    assert Place("holding", 0, "text", 4).encode("SN-42", "big") == [0, 0]


def test_requests_neither_bridge_gaps_nor_exceed_the_protocols_size():
    assert [(run[0].address, len(run)) for run in runs(words(0, 130) + words(131, 2))] == [(0, 123), (123, 7), (131, 2)]


def test_a_refused_address_is_named_and_keeps_no_other_from_being_written(plc):
    with device_of(plc) as device, pytest.raises(InputError, match="at 09001 with exception 2: it has no such address"):
        device.write({Place("coil", 9000, "bit"): 1, Place("holding", 5, "uint16"): 7})
    assert plc.get("holding", 5) == [7]


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        ("83 01", "exception 1: it does not have this function"),
        ("83 06", "exception 6: it is busy"),
        ("83 0B", "exception 11: the unit behind the gateway did not answer"),
        ("83 63", "exception 99"),
        ("03 02 0001", "fewer values"),
    ],
)
def test_an_exception_or_a_short_reply_is_never_taken_for_values(reply, told):
    with scripted(reply) as peer, device_of(peer) as device, pytest.raises(InputError, match=told):
        device.read(words(0, 2))


def test_silence_is_a_time_out_and_the_request_is_not_repeated():
    with scripted(None) as peer, device_of(peer, timeout_s=0.3) as device:
        with pytest.raises(InputError, match="did not answer in time"):
            device.write({Place("holding", 0, "uint16"): 1})
        assert len(peer.frames) <= 1


def test_a_plc_that_is_off_is_told_from_one_that_is_silent(plc):
    plc.stop()
    with device_of(plc) as device, pytest.raises(InputError, match="refused the connection"):
        device.read(words(0, 1))
