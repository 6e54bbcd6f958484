from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Also collects the templates of InputError, which packages without Django raise."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=InputError", "--keyword=Refused"]
