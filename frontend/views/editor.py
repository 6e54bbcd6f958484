from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.drawings.blank import is_blank
from twin.layout.plans import workshop_or_404

PLAN_FILES = ".dxf,.pdf,.png,.jpg,.jpeg,.jfif,.heic,.heif,.webp,.tif,.tiff,.bmp,.gif,.avif"


@requires(Role.SAFETY)
def editor(request: HttpRequest, workshop: str) -> HttpResponse:
    stored = workshop_or_404(workshop)
    tools = [  # the part that each draws, its icon, its key and its name
        ("", "pointer", "V", _("Select")),
        ("zones", "zone", "Z", _("Zone")),
        ("machines", "machine", "M", _("Machine")),
        ("walls", "wall", "W", _("Wall")),
        ("doors", "door", "D", _("Door")),
        ("workstations", "workstation", "S", _("Workstation")),
        ("lines", "line", "L", _("Counting line")),
        ("floor", "plan", "F", _("Floor")),
    ]
    # By when it was added, since a deleted workshop's slug, or another installation's address, may come again.
    added = stored.versions.values_list("valid_from", flat=True)[0].timestamp()
    setup = {"draft_key": f"draft {workshop} {added} {request.user.pk}", "is_blank": is_blank(stored.plan)}
    context = {"workshop": stored, "tools": tools, "setup": setup, "plan_files": PLAN_FILES}
    return render(request, "editor/editor.html", context)
