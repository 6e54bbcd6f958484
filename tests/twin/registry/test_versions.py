import time
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from tests import toys
from twin.accounts.models import AuditEntry
from twin.registry import store, versions
from twin.registry.kinds import kinds
from twin.registry.models import Origin, Version
from twin.registry.retention import GRACE_S, clear_unused
from vision.errors import InputError


def live_skill(slot):
    live = versions.live_version(slot)
    return live and toys.skill_of(store.folder_of(live))


@pytest.fixture
def ship(toy_slot, tmp_path, monkeypatch):
    def ship(skill):
        shipped = toys.write_model(tmp_path / f"shipped-{skill}", skill)
        monkeypatch.setitem(kinds, toys.TASK, replace(toys.KIND, shipped=shipped))

    return ship


def test_rollbacks_retrace_the_deployments_down_to_the_shipped_model(toy_slot, toy_version, ship):
    ship(0.5)
    toy_version(0.6, live=True)
    toy_version(0.65)
    newest = toy_version(0.7, live=True)
    assert (newest.name, live_skill(toy_slot)) == ("v4", 0.7)
    versions.roll_back(toy_slot, "ann", away_from=newest)
    with pytest.raises(InputError, match="v4 is not the live version"):
        versions.roll_back(toy_slot, "ann", away_from=newest)
    assert live_skill(toy_slot) == 0.6
    assert versions.roll_back(toy_slot, "ann").origin == Origin.SHIPPED
    with pytest.raises(InputError, match="no earlier version"):
        versions.roll_back(toy_slot, "ann")
    audited = AuditEntry.objects.filter(actor="ann").order_by("pk").values_list("changes", flat=True)
    assert list(audited) == [{"live version": ["v4", "v2"]}, {"live version": ["v2", "v1"]}]


def test_a_withdrawn_version_never_serves_again(toy_slot, toy_version):
    first, second, third = (toy_version(skill, live=True) for skill in (0.6, 0.7, 0.8))
    versions.withdraw(second, "It misses coats.", None)
    versions.withdraw(third, "So does this.", None)
    assert versions.live_version(toy_slot) == first
    with pytest.raises(InputError, match="withdrawn"):
        versions.deploy(second, None)
    versions.withdraw(first, "And this.", None)
    assert versions.live_version(toy_slot) is None


def test_an_upgrade_replaces_the_shipped_model_but_not_a_trained_one(toy_slot, toy_version, ship):
    ship(0.5)
    with pytest.raises(InputError, match="last resort"):
        versions.withdraw(versions.live_version(toy_slot), "No.", None)
    ship(0.55)
    assert live_skill(toy_slot) == 0.55
    toy_version(0.7, live=True)
    ship(0.58)
    assert live_skill(toy_slot) == 0.7
    versions.roll_back(toy_slot, None)
    assert live_skill(toy_slot) == 0.58


def test_a_report_with_numbers_that_json_lacks_is_stored(toy_version):
    version = toy_version(0.6, loss=float("nan"), name="a\0b")
    version.refresh_from_db()
    assert version.report["loss"] is None


def test_old_files_go_but_the_live_version_its_fallbacks_and_one_a_month_stay(toy_slot, toy_version):
    served = [toy_version(number, live=True) for number in range(9)]
    refused = [toy_version(100 + number) for number in range(5)]
    for version in served[:2]:
        Version.objects.filter(pk=version.pk).update(deployed=timezone.now() - timedelta(days=70, seconds=-version.pk))
    (store.root() / ".partial-killed").mkdir()
    clear_unused(time.time())
    assert len(list(store.root().iterdir())) == 15

    clear_unused(time.time() + GRACE_S + 60)
    kept = [served[1], *served[4:], *refused[2:]]
    assert list(Version.objects.filter(has_files=True)) == kept
    assert {folder.name for folder in store.root().iterdir()} == {version.checksum for version in kept}
    with pytest.raises(InputError, match="no longer kept"):
        versions.deploy(served[0], None)
    assert [versions.roll_back(toy_slot, None) for _ in range(5)] == kept[4::-1]
