import re

from tests.workshops import hall_document
from twin.accounts.callers import DISPLAY_COOKIE
from twin.accounts.models import AuditEntry, Token
from twin.layout.plans import create_workshop
from twin.plan.files import parse_plan

PAGE, API = "/workshops/hall/displays/", "/api/v1/workshops/hall/displays/"


def new_link(safety):
    return re.search(r"http://testserver(/display/[\w-]+/)", safety.post(PAGE, {"name": "Gate"}).text)[1]


def test_a_link_is_shown_once_and_reads_its_own_workshop_alone(client, client_as, workshop):
    create_workshop(parse_plan(hall_document(slug="annex", name="Annex")), None)
    safety = client_as("safety")
    link = new_link(safety)
    assert link not in safety.get(PAGE).text

    wall = client.get(link, follow=True)
    assert wall.redirect_chain == [("/workshops/hall/wall/", 302)] and "Annex" not in wall.text
    assert DISPLAY_COOKIE in wall.cookies  # renewed
    assert client.get("/api/v1/workshops/hall/plan/").status_code == 200
    assert client.get("/workshops/annex/wall/").status_code == 403
    assert client.get(PAGE).status_code == 403
    limits = "/api/v1/workshops/hall/zones/press/limits/"
    assert client.patch(limits, {"max_people": 9}, "application/json").status_code in (401, 403)


def test_a_revoked_link_and_the_screen_that_used_it_stop_working(client, client_as, workshop):
    safety = client_as("safety")
    link = new_link(safety)
    client.get(link)
    assert "No display links" in safety.post(f"{PAGE}{Token.objects.get().pk}/revoke/", follow=True).text
    assert client.get("/workshops/hall/wall/").status_code == 302
    refusal = client.get(link)
    assert refusal.status_code == 404 and "revoked" in refusal.text
    assert AuditEntry.objects.filter(actor="safety", action__startswith="Display link").count() == 2


def test_only_a_workshops_display_links_can_be_revoked_as_such(api_as, client_as, workshop):
    safety = api_as("safety")
    own_token = Token.objects.get().pk
    assert safety.delete(f"{API}{own_token}/").status_code == 404
    assert client_as("safety").post(f"{PAGE}{own_token}/revoke/").status_code == 404
    assert safety.post(API, {"name": " "}).status_code == 400
    made = safety.post(API, {"name": "Gate"}).json()
    assert [(each["id"], "url" in each) for each in safety.get(API).json()["results"]] == [(made["id"], False)]


def test_an_api_token_is_no_display_link(client, api_as, workshop):
    secret = api_as("admin").defaults["HTTP_AUTHORIZATION"].split()[1]
    assert client.get(f"/display/{secret}/").status_code == 404
