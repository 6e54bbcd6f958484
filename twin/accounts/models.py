from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from twin.accounts.roles import PEOPLE, Role


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)  # phones capitalise the first letter


class User(AbstractBaseUser):
    username = models.CharField(_("user name"), max_length=100, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(
        _("role"), max_length=10, choices=[(role.value, role.label) for role in PEOPLE], default=Role.VIEWER
    )
    is_active = models.BooleanField(_("may sign in"), default=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        verbose_name = _("user")
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="one_user_a_name", violation_error_message=_("That user name is taken.")
            )
        ]


class Token(models.Model):
    """A program's or a wall display's key. It stands in for the user on requests that carry it."""

    name = models.CharField(_("name"), max_length=100)
    role = models.CharField(_("role"), max_length=10, choices=Role.choices)
    digest = models.CharField(max_length=64, unique=True)  # of the secret, which is shown once and never stored
    workshop = models.SlugField(blank=True)  # a wall display's: it may only read, and only this workshop
    built_in = models.BooleanField(default=False)  # of the edge that `serve` runs
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True)
    revoked = models.DateTimeField(null=True)

    is_authenticated = True
    is_anonymous = False

    def __str__(self) -> str:
        return f"{self.name} (#{self.pk})"  # no user name can look like this

    def get_username(self) -> str:
        return str(self)

    @property
    def is_active(self) -> bool:
        return self.revoked is None


class AuditEntry(models.Model):
    """Who did what. Names are copied in, so an entry outlives what it tells of."""

    time = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.CharField(max_length=150, db_index=True)
    action = models.CharField(max_length=100, db_index=True)
    subject = models.CharField(max_length=250)
    workshop = models.SlugField(blank=True)
    changes = models.JSONField(default=dict, encoder=DjangoJSONEncoder)  # field → [old, new]

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.actor}: {self.action}: {self.subject}"
