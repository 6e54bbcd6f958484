"""The rows that watching people leaves behind."""

import time
import uuid
from datetime import timedelta

import numpy as np

from benchmarks.routes_site import NOWHERE, SECRET, Site, picture, repeat
from simulator.hall import IMAGE_SIZE
from twin.accounts.audit import record
from twin.accounts.models import User
from twin.accounts.roles import Role
from twin.accounts.tokens import create_display_token, create_token, digest
from twin.alarms.models import Alarm, Evidence, Shelf
from twin.cameras.models import Still
from twin.cameras.videos import begin_upload
from twin.history.bulk import record_walks
from twin.history.models import Lock
from twin.history.recording import HOUR_S
from twin.history.store import write_history
from twin.layout.assets import store_asset
from twin.live.cameras import Picture, keep_picture
from twin.operations.models import Switch
from twin.outbox.channels.kinds import CHANNELS
from twin.outbox.models import Delivery, Receiver
from twin.outbox.receivers import save_receiver
from twin.suppressions.models import Suppression
from twin.system.models import Backup
from twin.walktests.basis import calibration_digest, current_setup
from twin.walktests.models import Pose

MOST_PEOPLE = 60
SIGN_IN = {"host": "127.0.0.1", "port": 9, "username": "twin", "password": SECRET}
RECEIVERS: dict[str, dict[str, object]] = {
    "webhook": {"url": f"http://twin:{SECRET}@{NOWHERE}/{SECRET}", "secret": SECRET},
    "monitor": {"url": f"http://{NOWHERE}/{SECRET}"},
    "apprise": {"url": f"json://twin:{SECRET}@{NOWHERE}/{SECRET}"},
    "mail": SIGN_IN | {"recipients": "a@example.com", "sender": "b@example.com"},
    "mqtt": SIGN_IN | {"inputs": True},
}


def add_accounts(site: Site) -> None:
    workshop, few = site.workshop, site.size.few
    users = repeat(User(password="!"), few, username=lambda n: f"{workshop.slug}-{n}")
    edge, display = create_token(site.text, Role.EDGE, None)[0], create_display_token(site.text, workshop, None)[0]
    for token in (edge, display):
        repeat(token, few // 2, digest=lambda n: digest(uuid.uuid4().hex))
    entry = record(site.text, "Zone changed", site.text, {"name": (site.text, "")}, workshop)
    repeat(entry, site.size.rows, time=site.ago)
    repeat(Backup(ended=site.now, folder=site.text), few)
    site.known |= {"users": users[0], "tokens": edge.pk, "displays": display.pk}


def add_cameras(site: Site) -> None:
    workshop, jpeg, setup = site.workshop, picture(), current_setup(site.workshop)
    links = list(workshop.camera_links.values_list("pk", flat=True))
    still = Still(version="first", jpeg=jpeg, width=IMAGE_SIZE[0], height=IMAGE_SIZE[1])
    repeat(still, len(links), link_id=links.__getitem__)
    workshop.camera_links.update(reference=still.version)
    keep_picture(workshop.slug, site.bay(0), Picture(jpeg, IMAGE_SIZE, [], time.time()))
    for zone in workshop.plan.zones:
        test = workshop.walk_tests.create(zone=zone.slug, basis=setup.basis(zone.slug), signed=site.now, note=site.text)
        for pose in Pose:
            test.steps.create(pose=pose, starts=0, ends=10, record={"seen_s": 10, "spots": zone.polygon})
    cameras = workshop.plan.cameras
    suppressions = repeat(
        Suppression(workshop=workshop, camera_name=site.text, box=[0, 0, 0.1, 0.1], patch=picture(".png", (32, 32))),
        site.size.few,
        camera=lambda n: cameras[n % len(cameras)].slug,
        calibration=lambda n: calibration_digest(cameras[n % len(cameras)]),
    )
    site.known |= {"stills": still.version, "suppressions": suppressions[0]}
    site.known |= {"assets": store_asset(workshop.slug, jpeg), "videos": begin_upload(workshop, "a.mp4", 10**6).pk}


def add_alarms(site: Site) -> None:
    workshop, size, text = site.workshop, site.size, site.text
    alarm = Alarm(workshop=workshop, kind="max_people", name=text, peak=5, limit=4, announced=site.now, note=text)
    alarm.escalated = site.now  # or whoever next looks at the open ones would do the engine's work
    alarm.operation = alarm.acknowledged_by = alarm.false_by = alarm.false_note = text
    alarms = repeat(
        alarm,
        size.rows,
        key=lambda n: uuid.uuid4(),
        subject=site.bay,
        opened=site.ago,
        closed=lambda n: site.ago(n) + timedelta(seconds=30) if n >= size.bays else None,
        acknowledged=lambda n: site.ago(n) + timedelta(seconds=10) if n >= size.bays else None,
    )
    evidence = Evidence(camera=text, camera_slug=site.bay(0), taken=site.now, blurred=True, jpeg=picture())
    pictures = repeat(evidence, size.few, alarm_id=alarms.__getitem__)
    until = site.now + timedelta(hours=1)
    shelf = Shelf(workshop=workshop, kind="stay", name=text, reason=text, by=text, until=until)
    shelves = repeat(shelf, size.bays, causes=lambda n: [f"stay:{site.bay(n)}"])
    repeat(Switch(workshop=workshop, by=text, operation="first", said=site.now, until=until), size.bays, zone=site.bay)
    site.known |= {"alarms": alarms[0], "evidence": pictures[0], "shelves": shelves[0]}


def add_history(site: Site) -> None:
    """One hour of people who circle their places, over and over."""
    workshop, now, random = site.workshop, int(site.now.timestamp()), np.random.default_rng(0)
    places = random.uniform(3, np.subtract(workshop.plan.floor[2], 3), (min(6 * site.size.bays, MOST_PEOPLE), 2))
    angles = np.arange(HOUR_S)[:, None] / random.uniform(30, 300, len(places))
    hour = record_walks(workshop.plan, places + 3 * np.stack([np.cos(angles), np.sin(angles)], -1)).recording
    write_history(workshop, [((now // HOUR_S - back) * HOUR_S, hour) for back in range(site.size.hours, 0, -1)])
    lock = Lock(workshop=workshop, start=now - 2 * HOUR_S, end=now - HOUR_S, reason=site.text, locked_by=site.text)
    site.known["locks"] = repeat(lock, site.size.few)[0]


def add_receivers(site: Site) -> None:
    def saved(kind: str, **settings: object) -> Receiver:
        receiver = Receiver(kind=kind, name=site.text, workshop=site.workshop)
        blank = CHANNELS[kind].form(receiver)
        form = CHANNELS[kind].form(receiver, {each.name: each.value() for each in blank} | settings)
        assert form.is_valid(), form.errors
        return save_receiver(form, None)

    receivers = [saved(kind, workshop=site.workshop.slug, **settings) for kind, settings in RECEIVERS.items()]
    signals = [
        {"signal": "heartbeat", "area": "holding", "address": 0, "format": "uint16"},
        {"signal": "zone_count", "subject": site.bay(0), "area": "holding", "address": 1, "format": "uint16"},
    ]
    link = saved("modbus", workshop=site.workshop.slug, host="127.0.0.1", port=9, signals=signals)
    repeat(link, site.size.bays)
    delivery = Delivery(workshop=site.workshop, topic="alarm.opened", title=site.text, state="failed")
    deliveries = repeat(delivery, site.size.rows, receiver_id=lambda n: receivers[n % len(receivers)].pk)
    site.known |= {"receivers": receivers[0].pk, "notifications": receivers[0].pk, "add": "webhook"}
    site.known |= {"equipment": link.pk, "deliveries": deliveries[0], "log": deliveries[0]}
