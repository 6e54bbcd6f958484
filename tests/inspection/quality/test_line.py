"""Stations: their edge, their triggers, and scanned plates."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from inspection.quality import edges, library, line, parts
from inspection.quality.defects import defects_of
from inspection.quality.models import Changeover, Part, Record, Refusal
from inspection.quality.overrides import override
from inspection.quality.products import set_rules
from inspection.quality.scans import inspect_tile, record_scan
from inspection.quality.stations import set_up_station, switch_off
from simulator.steel import Defect, steel_picture
from simulator.steel_feed import SOURCE
from tests.edges import running_edge
from tests.inspections import SCRATCH, SMALL, inspection_plan, outcome, png, recorded, result, steel_png, upload
from tests.waiting import wait_for
from tests.workshops import set_source
from twin.accounts.models import Token
from twin.accounts.tokens import create_token
from vision.edge.inspection_protocol import Capture as Asked
from vision.edge.inspection_protocol import Record as Sent
from vision.errors import InputError

STATION = "/api/v1/workshops/hall/inspection-stations/gate/"
FRAME = "20270104T120000Z.png"


@pytest.fixture
def plan():
    return inspection_plan(fps=5)


def deliver(client, age_s=0, *, stuck_s=0, status=204, **fields):
    sent_at = time.time() - 86_400 - stuck_s  # the edge's clock is a day out
    usual = {"key": "k", "time": sent_at - age_s, "name": "a.png", "product": "strip", "model": "", "result": result()}
    sent = Sent(**usual | fields)
    body = {"record": sent.model_dump_json(), "image": upload("image", png(SMALL))}
    answer = client.post(STATION + "records/", body, format="multipart", headers={"X-Sent-At": str(sent_at)})
    assert answer.status_code == status, answer.content


def test_a_spooled_record_is_stored_once_at_its_true_time_whatever_the_edges_clock(api_as, station, sent):
    edge = api_as("edge")
    for _ in range(2):
        deliver(edge, age_s=600, name="coil-7/p12.png")
    record = Record.objects.get()
    assert (record.part.code, record.part.batch.code, record.source) == ("p12", "coil-7", "folder")
    assert (timezone.now() - record.time).total_seconds() == pytest.approx(600, abs=60)
    assert sent() == [("pass", "hold", False)]


def test_a_record_that_was_stuck_in_the_network_does_not_pass_for_timely(api_as, station):
    edge = api_as("edge")
    deliver(edge, key="before")
    deliver(edge, stuck_s=600, status=503)
    deliver(edge, age_s=600)
    assert Record.objects.get(key="edge:gate:k").late


def test_a_picture_that_never_comes_holds_its_part_and_one_that_comes_late_settles_it(api_as, workshop, station):
    station, edge = set_up_station(workshop, "gate", None, camera="lens"), api_as("edge")
    line.set_part(workshop, "gate", "SN-1")
    station.refresh_from_db()
    line.request_picture(station)
    (asked,) = edge.get(STATION + "captures/").json()
    line.give_up_captures(timezone.now() + timedelta(seconds=11))
    missed = Record.objects.get()
    assert (outcome(missed), missed.reason, missed.part.code) == (("review", "hold"), "no_picture", "SN-1")
    assert edge.get(STATION + "captures/").json() == [] and library.open_items(missed).get().url
    with pytest.raises(InputError, match="no whole picture"):
        override(missed, "qc", "corrected", "Looks fine", label="good")
    deliver(edge, age_s=12, capture=Asked(**asked))
    missed.refresh_from_db()
    assert (missed.replaced, missed.part.standing, library.open_items(missed).exists()) == (True, "pass", False)


def test_a_second_picture_stays_with_the_running_batchs_part_where_another_batch_lists_its_id(workshop, product):
    for code in "AB":
        Part.objects.create(product=product, batch=parts.batch_of(product, code), code="1", folded="1")
    station = set_up_station(workshop, "gate", None, product=product, batch="A")
    for _ in range(2):
        recorded(product, part="1", station=station)
    assert dict(Part.objects.values_list("batch__code", "standing")) == {"A": "pass", "B": "missing"}


def test_what_an_edge_spooled_joins_the_batch_that_was_running_then(api_as, workshop, station):
    station, edge = set_up_station(workshop, "gate", None, camera="lens", batch="A"), api_as("edge")
    Changeover.objects.update(time=timezone.now() - timedelta(hours=1))
    capture = line.request_picture(station, "asked")
    set_up_station(workshop, "gate", None, batch="B")
    deliver(edge, key="asked", capture=Asked(id=capture.key.hex, part="asked"))
    deliver(edge, 600, key="filed", name="filed.png")
    deliver(edge, 600, key="timed", name=FRAME)
    deliver(edge, key="fresh", name="fresh.png")
    assert list(Record.objects.order_by("id").values_list("part__batch__code", flat=True)) == ["A", "A", "A", "B"]


def test_a_picture_is_not_named_after_a_part_that_came_after_it(api_as, workshop, station):
    edge = api_as("edge")
    line.set_part(workshop, "gate", "SN-2")
    workshop.inspection_stations.update(part_since=timezone.now() + timedelta(minutes=5))
    line.set_part(workshop, "gate", "SN-2")  # saying so again changes nothing
    deliver(edge, 1, key="before", name=FRAME)
    line.set_part(workshop, "gate", "SN-3")
    deliver(edge, key="after", name=FRAME)
    before, after = Record.objects.order_by("id")
    assert before.part.code.endswith("-fore") and after.part.code == "SN-3"


def test_a_tile_whose_station_is_gone_is_no_record_of_its_plate(api_as, workshop, station):
    station, edge = set_up_station(workshop, "gate", None, camera="lens"), api_as("edge")
    line.request_tile(station)
    (asked,) = edge.get(STATION + "captures/").json()
    switch_off(station, None)
    deliver(edge, capture=Asked(**asked))
    assert not Record.objects.exists()


@pytest.mark.parametrize("has", ["camera", "folder", "neither"])
def test_a_station_with_a_camera_or_a_folder_takes_pictures_from_its_own_edge_alone(api_as, workshop, station, has):
    token, secret = create_token("own", "edge", None)
    workshop.camera_links.update(token=token)
    fields = {"camera": {"camera": "lens"}, "folder": {"folder": "/pictures", "edge": token}, "neither": {}}
    set_up_station(workshop, "gate", None, **fields[has])
    sent = Sent(key="k", time=1000, name="a.png", product="strip", model="", error="Torn")

    def statuses(client):
        picture = {"station": "gate", "image": upload("a.png", png(SMALL))}
        return [
            client.get(STATION + "captures/").status_code,
            client.post(STATION + "records/", {"record": sent.model_dump_json()}, "multipart").status_code,
            client.post("/api/v1/workshops/hall/inspections/", picture, "multipart").status_code,
        ]

    assert statuses(APIClient(headers={"Authorization": f"Bearer {secret}"})) == [200, 204, 201]
    assert statuses(api_as("edge")) == ([200, 204, 201] if has == "neither" else [403] * 3)


def test_a_real_edge_judges_a_folder_and_answers_a_request_for_a_picture(
    site, workshop, station, steel_version, tmp_path
):
    folder = tmp_path / "watched" / "coil-7"
    folder.mkdir(parents=True)
    (folder / "p1.png").write_bytes(steel_png(1, SCRATCH))
    (folder / "torn.png").write_bytes(b"torn")
    set_source(workshop, "lens", SOURCE)
    station = set_up_station(workshop, "gate", None, camera="lens", folder=str(folder.parent))
    with running_edge(site.url, tmp_path / "edge"):
        wait_for(Record.objects.exists, "the folder's record")
        line.request_picture(station, "SN-2", act_by=timezone.now() + timedelta(minutes=2))
        wait_for(lambda: Record.objects.filter(source="camera").exclude(picture="").exists(), "the camera's record")
        wait_for(Refusal.objects.exists, "the refusal")
    filed = Record.objects.get(source="folder")
    assert (filed.verdict, filed.label, filed.version, filed.has_heat) == ("fail", "scratches", steel_version, True)
    assert Record.objects.get(source="camera").part.code == "SN-2"
    assert "torn.png" in Refusal.objects.get().cause["en"]


def tiles_of(station, *defects, flip_y=False):
    plate = steel_picture(4, (416, 256), defects)
    return [inspect_tile(station, plate[:, x : x + 256].copy(), (100 + x / 2, 200), 0.5, flip_y) for x in (0, 160)]


@pytest.mark.parametrize(("flip_y", "y_mm"), [(False, 240), (True, 160)])
def test_a_defect_in_an_overlap_is_on_the_plates_map_once(station, steel_version, flip_y, y_mm):
    tiles = tiles_of(station, Defect("patches", 208, 80, 40), flip_y=flip_y)
    record, again = (record_scan(station, key="1", part="P", tiles=tiles, finished=True) for _ in range(2))
    (defect,) = defects_of(record)
    assert (record, record.verdict, record.width, record.has_heat) == (again, "fail", 416, True)
    assert defect.centre_mm == pytest.approx((204, y_mm), abs=3)


def test_a_doubt_within_any_picture_of_a_scan_keeps_a_tolerance_from_passing_it(station, steel_version):
    set_rules(station.product, [{"label": "", "up_to_mm": 100, "verdict": "pass", "route": "next"}], None)
    tiles = [
        tile.model_copy(update={"result": result("scratches", doubt=doubt, confidence=confidence)})
        for tile, doubt, confidence in zip(tiles_of(station), ("", "dark"), (0.99, 0.96), strict=True)
    ]
    record = record_scan(station, key="1", part="P", tiles=tiles, finished=True)
    assert (outcome(record), record.reason) == (("review", "hold"), "dark")


def test_an_unfinished_scan_never_passes_and_a_finished_one_replaces_it(station, steel_version):
    tiles = tiles_of(station)
    cut_short = record_scan(station, key="1", part="P", tiles=tiles[:1], finished=False)
    assert (
        outcome(cut_short)
        == outcome(record_scan(station, key="2", part="Q", tiles=[], finished=True))
        == ("review", "hold")
    )
    for action in ("corrected", "conceded", "routed"):
        with pytest.raises(InputError):
            override(cut_short, "qc", action, "Trust me", label="good", route="next")
    whole = record_scan(station, key="3", part="P", tiles=tiles, finished=True)
    whole.part.refresh_from_db()
    assert (outcome(whole), whole.part.standing) == (("pass", "next"), "pass")


def test_a_folder_that_is_missing_or_holds_the_twins_own_pictures_is_refused(api_as, station, settings):
    for folder, cause in (
        ("pictures", "no folder"),
        ("~nobody-here", "no folder"),
        (settings.TWIN_HOME, "without end"),
    ):
        answer = api_as("quality").patch(STATION, {"folder": str(folder)})
        assert answer.status_code == 400 and cause in answer.json()["detail"]


def test_another_edges_folder_is_checked_when_it_comes_to_the_server(workshop, station, settings):
    token = create_token("far", "edge", None)[0]
    set_up_station(workshop, "gate", None, folder=str(settings.MEDIA_ROOT), edge=token)
    with pytest.raises(InputError, match=r"no folder|without end"):
        set_up_station(workshop, "gate", None, edge=None)
    workshop.camera_links.update(token=token)
    set_up_station(workshop, "gate", None, camera="lens")
    assert [job.settings["folder"] for job in edges.jobs_for(token)] == [str(settings.MEDIA_ROOT)]
    Token.objects.update(revoked=timezone.now())
    assert [job.settings["folder"] for job in edges.jobs_for(Token(built_in=True))] == [""]
    assert "without end" in Refusal.objects.get().cause["en"]
