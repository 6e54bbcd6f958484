"""Users, tokens and clients in each role."""

import pytest
from django.test import Client
from rest_framework.test import APIClient

from twin.accounts.models import User
from twin.accounts.roles import Role
from twin.accounts.tokens import create_token

PASSWORD = "a long walk round the hall"


def user_in(role):
    """The user named after the role."""
    user, created = User.objects.get_or_create(username=str(role), defaults={"role": role})
    if created:
        user.set_password(PASSWORD)
        user.save()
    return user


def signed_in(role):
    client = Client()
    client.force_login(user_in(role), "django.contrib.auth.backends.ModelBackend")
    return client


def bearer(role):
    """The headers that carry a new token."""
    return {"Authorization": f"Bearer {create_token(str(role), Role(role), None)[1]}"}


@pytest.fixture
def client_as(db):
    """``client_as("safety")`` is a signed-in browser's client, for pages."""
    return signed_in


@pytest.fixture
def api_as(db):
    """``api_as("edge")`` is a client with a token. It sends JSON."""
    return lambda role: APIClient(headers=bearer(role))
