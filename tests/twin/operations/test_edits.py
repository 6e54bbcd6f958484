import pytest

from tests.workshops import IN_PRESS
from twin.accounts.models import AuditEntry

URL = "/api/v1/workshops/hall/"


def test_a_limit_applies_live_and_is_audited_from_what_to_what(api_as, live):
    assert live.run(2, IN_PRESS[:2]).snapshot["zones"]["press"]["state"] == "near"
    assert api_as("safety").patch(f"{URL}zones/press/limits/", {"max_people": 1}).json()["hold_s"] == 1
    assert live.run(2, IN_PRESS[:2]).snapshot["zones"]["press"]["state"] == "over"
    assert AuditEntry.objects.first().changes == {"max_people": [2, 1]}


@pytest.mark.parametrize(
    ("method", "path", "body", "cause"),
    [
        ("patch", "zones/press/limits/", {"max_people": -1}, "zones[press].max_people"),
        ("patch", "zones/press/limits/", {"max_people": 2.5}, "zones[press].max_people"),
        ("patch", "zones/press/limits/", {"hold_s": None}, "zones[press].hold_s"),
        ("patch", "zones/press/limits/", {"polygon": []}, "“polygon” is not one of"),
        ("patch", "zones/press/limits/", [1], "JSON object"),
        ("put", "zones/press/operations/x/", {"name": "X", "max_peple": 1}, "max_people"),
        ("put", "crowd-rules/x/", {"name": "X", "max_people": 3}, "radius_m is missing"),
        ("put", "shifts/x/", {"name": "X", "start": "06:00Z", "end": "14:00"}, "no offset"),
        ("put", "shifts/x/", {"name": "X", "start": "06:00", "end": "14:00", "operations": {"press": "y"}}, "“y”"),
        ("put", "holidays/", {"holidays": ["1/2/2027"]}, "holidays[0]"),
        ("put", "holidays/", {}, "list of dates"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(api_as, workshop, method, path, body, cause):
    refusal = getattr(api_as("safety"), method)(URL + path, body)
    assert refusal.status_code == 400 and cause in refusal.json()["detail"]
    assert workshop.versions.count() == 1


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("zones/press/operations/", {"max_people": 6}),
        ("crowd-rules/", {"max_people": 4, "radius_m": 2}),
        ("shifts/", {"start": "22:00:00", "end": "06:00:00"}),
    ],
)
def test_items_are_added_replaced_and_removed(api_as, workshop, path, fields):
    api = api_as("safety")
    for name in ("First", "Second"):
        item = api.put(f"{URL}{path}one/", {"name": name, **fields}).json()
    assert item.items() >= {"slug": "one", "name": "Second", **fields}.items()
    assert api.get(URL + path).json() == [item]
    assert [api.delete(f"{URL}{path}one/").status_code for _ in range(2)] == [204, 404]


def test_holidays_are_kept_in_order_once_each(api_as, workshop):
    api_as("safety").put(f"{URL}holidays/", {"holidays": ["2027-10-01", "2027-05-01", "2027-10-01"]})
    assert api_as("viewer").get(f"{URL}holidays/").json() == {"holidays": ["2027-05-01", "2027-10-01"]}
