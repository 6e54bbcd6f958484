"""Running a scan: go to each stop, wait until still, and have a fresh picture judged."""

from django.utils import timezone

from inspection.quality.line import request_tile
from inspection.quality.models import Capture
from inspection.quality.scans import Tile, tile_of
from inspection.rig import scans
from inspection.rig.axes import Reading
from inspection.rig.checks import camera_of
from inspection.rig.handshake import Command
from inspection.rig.models import Mode, Scan
from inspection.rig.motion import SPARE_S, Motion, check_arrived, has_moved
from inspection.rig.paths import Layout, Position
from vision.errors import InputError


def run_scan(scan: Scan, motion: Motion) -> None:
    layout = scan.layout
    for number, stop in enumerate(layout.stops, 1):
        if scan.mode == Mode.POSITIONS:
            motion.move(stop, layout.feed)
        else:
            command = Command.RUN if number == 1 else Command.CONTINUE
            _check_stop(motion.carry_out(command, motion.time_to(stop, layout.feed)), number, stop)
        while (tile := _photograph(scan, layout, motion, stop)) is None:
            pass
        scan.stops.create(number=number, tile=tile.model_dump(mode="json"))
    if scan.mode == Mode.PROGRAM:
        _check_stop(motion.carry_out(Command.CONTINUE, SPARE_S), 0, layout.stops[-1])


def _check_stop(reading: Reading, number: int, stop: Position) -> None:
    try:
        check_arrived(reading, stop)
        if reading.stop != number:
            raise InputError("It is at stop %(found)s instead of %(wanted)s.", found=reading.stop, wanted=number)
    except InputError as error:
        raise InputError("The program on the machine is not this plan's. %(cause)s", cause=error) from None


def _photograph(scan: Scan, layout: Layout, motion: Motion, stop: Position) -> Tile | None:
    """None when it has to be taken again: anything may have been in the picture during a hold."""
    station, _ = camera_of(scan.rig)
    if station.product != scan.product:
        raise InputError("The station's product was changed during the scan.")
    still = motion.settle()
    check_arrived(still, stop)
    capture, holds = request_tile(station), motion.holds
    while True:
        capture = Capture.objects.get(pk=capture.pk)
        if has_moved(still, motion.step()) or motion.holds != holds:
            return None
        if capture.answered or timezone.now() > capture.act_by:
            break
    if capture.result is None:
        scans.hold(Scan.objects.filter(pk=scan.pk), InputError("The station's camera gave no picture."))
        return None
    (x, y), (width, height) = layout.on_plate(still.position), layout.view_mm
    top = y + height / 2 if scan.rig.y_up else y - height / 2
    return tile_of(capture, (x - width / 2, top), layout.mm_per_px(capture.result["image_size"]), scan.rig.y_up)
