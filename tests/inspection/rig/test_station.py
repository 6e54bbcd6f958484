"""A rig and its inspection station."""

from django.urls import reverse

from inspection.rig import scans
from inspection.rig.models import Mode, State
from simulator.rig.demo import install_rig


def test_a_station_cannot_be_switched_off_until_its_scan_has_a_record(api_as, client_as, workshop, product):
    rig = install_rig(workshop, product)
    scan = rig.scans.create(geometry={}, mode=Mode.POSITIONS, part="P", total=2, state=State.STOPPED)
    api, url = api_as("quality"), f"/api/v1/workshops/hall/inspection-stations/{rig.station}/"
    assert "A scan is under way" in api.delete(url).json()["detail"]
    form = {"station": rig.station, "action": "off"}
    assert (
        "A scan is under way"
        in client_as("quality").post(reverse("quality_stations", args=["hall"]), form, follow=True).text
    )
    scans.record(scan)
    assert api.delete(url).status_code == 204
    assert rig.scans.get().record.verdict == "review"
