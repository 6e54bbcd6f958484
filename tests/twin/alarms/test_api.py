import csv
import datetime as dt
import io

import pytest

from twin.accounts.models import AuditEntry
from twin.accounts.tokens import create_display_token
from twin.alarms.models import Alarm

URL = "/api/v1/workshops/hall/"
EVENING = dt.datetime(2027, 1, 1, 17, 0, tzinfo=dt.UTC)  # the second of January in Shanghai


@pytest.fixture
def alarm(workshop):
    workshop.alarms.create(
        kind="camera", subject="ceiling", name="Ceiling", opened=EVENING - dt.timedelta(hours=2), closed=EVENING
    )
    return workshop.alarms.create(
        kind="max_people",
        subject="press",
        name="=Press",
        opened=EVENING,
        announced=EVENING,
        peak=4,
        limit=2,
        recording=True,
    )


@pytest.mark.parametrize(
    ("query", "kinds"),
    [
        ("", ["max_people", "camera"]),
        ("state=open", ["max_people"]),
        ("state=false", []),
        ("kind=camera", ["camera"]),
        ("subject=press", ["max_people"]),
        ("first_day=2027-01-02", ["max_people"]),
        ("last_day=2027-01-01", ["camera"]),
        ("search=CEIL", ["camera"]),
    ],
)
def test_alarms_are_filtered_by_the_workshops_own_days(api_as, alarm, query, kinds):
    assert [each["kind"] for each in api_as("viewer").get(f"{URL}alarms/?{query}").json()["results"]] == kinds


@pytest.mark.parametrize("query", ["state=x", "last_day=9999-12-31", "first_day=01/02/2027", "search=%00"])
def test_a_bad_filter_is_refused_and_not_ignored(api_as, alarm, query):
    assert [api_as("viewer").get(f"{URL}alarms/{path}?{query}").status_code for path in ("", "export/")] == [400, 400]


def test_the_export_has_local_times_text_as_text_and_the_source(api_as, alarm):
    text = b"".join(api_as("viewer").get(f"{URL}alarms/export/?state=open").streaming_content).decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["Place"], row["Opened (Asia/Shanghai)"], row["Source"]) == (
        "'=Press",
        "2027-01-02 01:00:00",
        "Recording",
    )


def test_the_list_takes_the_same_few_queries_however_long(api_as, client_as, workshop, django_assert_max_num_queries):
    Alarm.objects.bulk_create(Alarm(workshop=workshop, kind="stay", name="Press") for _ in range(100))
    for client, url in [(api_as("viewer"), f"{URL}alarms/"), (client_as("safety"), "/workshops/hall/alarms/")]:
        with django_assert_max_num_queries(14):
            assert client.get(url).status_code == 200


def test_responses_to_an_alarm_are_kept_and_audited(api_as, alarm, sent):
    api, url = api_as("safety"), f"{URL}alarms/{alarm.pk}/"
    assert api.post(f"{url}acknowledge/", {"note": "Sent two out"}).json()["note"] == "Sent two out"
    assert api.post(f"{url}false/", {"note": "A coat"}).json()["false_alarm"]
    assert not api.post(f"{url}false/", {"false_alarm": False}).json()["false_alarm"]
    shelf = api.post(f"{url}shelve/", {"minutes": 30, "reason": "Repairs"}).json()
    assert (api.get(f"{URL}shelves/").json(), api.get(url).json()["shelved"]) == ([shelf], True)
    assert api.delete(f"{URL}shelves/{shelf['id']}/").status_code == 204
    assert (api.get(f"{URL}shelves/").json(), api.get(url).json()["shelved"]) == ([], False)
    assert [entry.action for entry in AuditEntry.objects.all()[:5]][::-1] == [
        *("Alarm acknowledged", "Alarm marked false", "Alarm marked true", "Alarm shelved", "Shelving ended early")
    ]
    assert sent() == ["acknowledged"]


@pytest.mark.parametrize("shelf", [{"minutes": 30}, {"reason": "For ever"}, {"minutes": 10**6, "reason": "Long"}])
def test_a_shelf_needs_an_end_and_a_reason(api_as, alarm, shelf):
    assert api_as("safety").post(f"{URL}alarms/{alarm.pk}/shelve/", shelf).status_code == 400


def test_evidence_needs_a_login_and_a_wall_display_is_not_one(api_as, client, workshop, alarm):
    alarm.evidence.create(camera="Ceiling", taken=EVENING, blurred=True, jpeg=b"picture")
    [evidence] = api_as("viewer").get(f"{URL}alarms/{alarm.pk}/").json()["evidence"]
    assert api_as("viewer").get(evidence["url"]).content == b"picture"
    assert client.get(evidence["url"]).status_code == 401
    _, secret = create_display_token("Wall", workshop, None)
    assert client.get(evidence["url"], headers={"Authorization": f"Bearer {secret}"}).status_code == 403


def test_the_policy_changes_by_the_field(api_as, workshop):
    api = api_as("safety")
    assert api.patch(f"{URL}alarm-policy/", {"evidence_days": 7}).status_code == 200
    assert api.get(f"{URL}alarm-policy/").json() == {"escalate_after_s": 120, "evidence_days": 7, "blur_heads": True}
    assert "blur_heads" in api.patch(f"{URL}alarm-policy/", {"blur_head": False}).json()["detail"]
