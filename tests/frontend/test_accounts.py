import csv
import datetime as dt
import io
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client

from tests.callers import PASSWORD, user_in
from twin.accounts.audit import record
from twin.accounts.models import AuditEntry, Token, User
from twin.accounts.users import first_admin_key

NEW = {"new_password1": "seven quiet presses", "new_password2": "seven quiet presses"}

pytestmark = pytest.mark.django_db


def sign_in(name, password, **extra):
    return Client().post("/login/", {"username": name, "password": password, **extra})


def set_password(link):
    client = Client()
    form = client.get(link)
    return form.status_code == 302 and client.post(form.url, NEW).status_code == 302


def test_the_first_admins_link_works_once_and_cannot_be_guessed(client):
    link, fields = f"/welcome/{first_admin_key()}/", {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
    assert "one-time link" in client.get("/", follow=True).text
    assert client.post("/welcome/guess/", fields).status_code == 410
    assert "too common" in client.post(link, fields | {"password1": "password", "password2": "password"}).text
    assert client.post(link, fields).status_code == 302
    assert client.get("/users/").status_code == 200
    assert Client().post(link, fields | {"username": "eve"}).status_code == 410
    assert (first_admin_key(), User.objects.get().role) == (None, "admin")


def test_signing_in_ignores_the_names_case_and_stays_on_this_site():
    user_in("safety")
    assert sign_in("Safety", PASSWORD, next="/audit/").url == "/audit/"
    assert sign_in("safety", PASSWORD, next="http://elsewhere.invalid/").url == "/"


def test_guessing_is_locked_out_until_a_password_link_is_used():
    user_in("admin")
    for name in ("admin", "Admin", "ADMIN", " admin", "ａdmin"):
        sign_in(name, "wrong")
    assert sign_in("admin", PASSWORD).status_code == 429

    printed = io.StringIO()
    call_command("reset_password", "Admin", stdout=printed)
    link = printed.getvalue().strip()
    assert [set_password(link), set_password(link)] == [True, False]
    assert sign_in("admin", NEW["new_password1"]).status_code == 302
    with pytest.raises(CommandError, match="There are: admin"):
        call_command("reset_password", "root")


def test_guesses_sent_together_earn_no_more_tries(transactional_db, monkeypatch):
    def guess(password):
        try:
            return sign_in("admin", password).status_code
        finally:
            connection.close()

    user_in("admin")
    checked = []
    monkeypatch.setattr(User, "check_password", lambda _, password: checked.append(password) or time.sleep(0.02))
    with ThreadPoolExecutor(12) as pool:
        assert sorted(pool.map(guess, "abcdefghijkl")) == [200] * 4 + [429] * 8
    assert len(checked) == 5


def test_a_new_password_signs_out_every_other_browser(client_as):
    here, there = client_as("viewer"), client_as("viewer")
    assert here.post("/password/", NEW | {"old_password": "wrong"}).status_code == 200
    assert here.post("/password/", NEW | {"old_password": PASSWORD}).status_code == 302
    assert [each.get("/password/").status_code for each in (here, there)] == [200, 302]


def test_a_user_added_without_a_password_gets_a_link(client_as):
    admin = client_as("admin")
    page = admin.post("/users/", {"username": "李伟", "role": "safety"}).text
    assert set_password(re.search(r"http://testserver(/password/[^<\"]+)", page)[1])
    assert sign_in("李伟", NEW["new_password1"]).status_code == 302
    assert "That user name is taken" in admin.post("/users/", {"username": "Admin", "role": "viewer"}).text
    assert "valid choice" in admin.post("/users/", {"username": "robot", "role": "edge"}).text


def test_a_changed_role_applies_at_once_and_is_audited(client_as):
    admin, other = client_as("admin"), client_as("safety")
    url = f"/users/{user_in('safety').pk}/"
    admin.post(url, {"role": "viewer", "is_active": "on"})
    assert other.get("/audit/").status_code == 403
    assert AuditEntry.objects.first().changes == {"role": ["safety", "viewer"]}
    admin.post(url, {"role": "viewer"})
    assert other.get("/password/").status_code == 302


def test_the_last_admin_cannot_lock_everyone_out(client_as):
    page = client_as("admin").post(f"/users/{user_in('admin').pk}/", {"role": "viewer", "is_active": "on"}, follow=True)
    assert "the only admin" in page.text
    assert user_in("admin").role == "admin"


def test_an_edges_token_is_shown_once_given_cameras_and_revoked(workshop, client_as):
    admin = client_as("admin")
    secret = re.search(r"twin_[\w-]{40,}", admin.post("/tokens/", {"name": "Gate PC", "role": "edge"}).text)[0]
    token = Token.objects.get()
    admin.post(f"/tokens/{token.pk}/cameras/", {"cameras": [workshop.camera_links.get().pk]})
    page = admin.get("/tokens/").text
    assert "1 camera" in page
    assert secret not in page
    admin.post(f"/tokens/{token.pk}/revoke/")
    assert not Token.objects.get().is_active


def test_the_audit_log_filters_by_the_workshops_days_and_exports_text_as_text(workshop, client_as):
    entry = record("=cmd()", "Zone changed", "<b>Press</b>", {"max_people": (2, 0)}, workshop)
    AuditEntry.objects.filter(pk=entry.pk).update(time=dt.datetime(2026, 3, 1, 20, tzinfo=dt.UTC))
    safety, day = client_as("safety"), "?since=2026-03-02&until=2026-03-02"
    assert "&lt;b&gt;Press" in safety.get(f"/audit/{day}").text
    assert "No entries" in safety.get("/audit/?until=2026-03-01").text
    assert "valid date" in safety.get("/audit/?until=soon").text
    _, *rows = csv.reader(safety.get(f"/audit/log.csv{day}").getvalue().decode("utf-8-sig").splitlines())
    assert rows == [["2026-03-02 04:00:00", "'=cmd()", "Zone changed", "hall", "<b>Press</b>", "Most people", "2", "0"]]
