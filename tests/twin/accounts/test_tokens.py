import pytest
from rest_framework.test import APIClient

from twin.accounts.models import AuditEntry, Token


def test_a_token_works_until_it_is_revoked_and_only_its_hash_is_kept(api_as):
    admin = api_as("admin")
    made = admin.post("/api/v1/tokens/", {"name": "MES", "role": "viewer"}).json()
    program = APIClient(headers={"Authorization": f"bearer {made['secret']}"})
    assert program.get("/api/v1/workshops/").status_code == 200
    assert made["secret"] not in str([*Token.objects.values(), *AuditEntry.objects.values()])
    assert admin.get("/api/v1/tokens/").json()["results"][-1]["last_used"]

    assert admin.delete(f"/api/v1/tokens/{made['id']}/").status_code == 204
    assert program.get("/api/v1/workshops/").status_code == 401
    logged = admin.get("/api/v1/audit/?search=MES").json()["results"]
    assert [entry["action"] for entry in logged] == ["Token revoked", "Token created"]


@pytest.mark.parametrize("header", ["Bearer", "Bearer nope", "Bearer é", "Basic YTpi"])
def test_a_bad_credential_is_a_401(db, client, header):
    assert client.get("/api/v1/workshops/", headers={"Authorization": header}).status_code == 401


def test_a_browser_cannot_write_without_its_csrf_token(workshop, client_as):
    browser = client_as("admin")
    browser.handler.enforce_csrf_checks = True
    assert browser.delete("/api/v1/workshops/hall/").status_code == 403
    assert browser.post("/tokens/", {"name": "x", "role": "admin"}).status_code == 403
    assert not Token.objects.exists()
