from django.core.management.commands import makemessages

ERRORS = ("InputError", "Refused", "Rejected", "Dropped")


class Command(makemessages.Command):
    """Also collects the templates of InputError, which packages without Django raise."""

    xgettext_options = [*makemessages.Command.xgettext_options, *(f"--keyword={name}" for name in ERRORS)]
