import io
import logging

import pytest
from django.conf import settings
from django.test import Client
from django.utils.module_loading import import_string

from tests.callers import user_in
from twin.accounts import middleware
from twin.accounts.tokens import new_secret
from twin.accounts.users import first_admin_key, password_key


@pytest.mark.django_db
def test_a_failing_link_is_logged_without_its_secret(monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("redis://:hunter2@cache/0 is away")

    log = io.StringIO()
    monkeypatch.setattr(middleware, "check_characters", fail)
    monkeypatch.setattr(
        logging.root, "handlers", [import_string(settings.LOGGING["handlers"]["console"]["class"])(log)]
    )
    secrets = {"display": new_secret(), "welcome": first_admin_key()}
    secrets["password"] = "/".join(password_key(user_in("admin"), None))
    for page, secret in secrets.items():
        assert Client(raise_request_exception=False).get(f"/{page}/{secret}/").status_code == 500
        assert f"/{page}/***/" in log.getvalue()
    assert "redis://***@cache/0 is away" in log.getvalue()
    assert not [secret for secret in secrets.values() if secret in log.getvalue()]
