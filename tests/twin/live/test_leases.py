import time
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection

from twin.live import leases
from twin.live.connections import IDENTITY, fence
from twin.live.leases import LAPSES_AFTER_S, FileClaim, RowClaim
from twin.live.models import Lease
from twin.live.runner import Runner
from twin.live.snapshots import fresh


@pytest.fixture
def clock(transactional_db, monkeypatch):
    clock = SimpleNamespace(now=0.0, sleep=time.sleep, monotonic=lambda: clock.now)
    monkeypatch.setattr(leases, "time", clock)
    if connection.vendor == "sqlite":
        monkeypatch.setattr(leases, "_end_connections", lambda process: None)
    yield clock
    fence.armed = fence.tripped = False


def away(*arguments, **options):
    raise OperationalError("the server closed the connection")


def test_on_one_machine_the_second_waits_until_the_first_leaves(tmp_path):
    first, second = FileClaim(tmp_path / "lock"), FileClaim(tmp_path / "lock")
    assert (first.take(), second.take()) == (True, False)
    first.leave()
    assert (second.take(), first.take()) == (True, False)


def test_a_standby_takes_only_a_lease_that_it_has_itself_seen_stand_still(clock, monkeypatch):
    def takes_later():
        clock.now += LAPSES_AFTER_S
        return standby.take()

    standby = RowClaim()
    Lease.objects.create(pk=1, holder="another")
    assert not takes_later()
    Lease.objects.update(beat=1)
    assert not takes_later()
    with monkeypatch.context() as outage, pytest.raises(OperationalError):
        outage.setattr(Lease.objects, "get_or_create", away)
        takes_later()
    assert not takes_later()
    assert takes_later() and Lease.objects.get().holder == IDENTITY


def test_a_holder_that_cannot_renew_ticks_on_until_it_hears_of_a_successor(clock, workshop, monkeypatch):
    monkeypatch.setattr("twin.live.snapshots.STALE_AFTER_S", 3600)
    claim, published = RowClaim(), []
    runner = Runner(lambda slug, text: published.append(slug), claim.is_sure)
    assert claim.take()
    clock.now += 600
    runner.round()
    leases._holder.put("", "another", 600)
    runner.round()
    runner.close()
    assert published == ["hall"]
    assert fresh("hall"), "what is shared is the successor's"


def test_a_deposed_holder_cannot_renew_and_postgresql_lets_it_in_no_more(clock):
    claim = RowClaim()
    assert claim.take()
    Lease.objects.update(holder="another")
    connection.close()
    if connection.vendor == "postgresql":
        with pytest.raises(OperationalError, match="another engine has taken the lease"):
            Lease.objects.update(holder=IDENTITY)
    assert not claim.renew()
    claim.leave()
    assert Lease.objects.get().holder == "another"
