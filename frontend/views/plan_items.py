"""Adding, changing and removing an operation, a crowd rule or a shift."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.text import slugify
from django.utils.translation import gettext as _

from frontend.forms.limits import PlanForm
from twin.layout.models import Workshop
from twin.operations.edits import Part, items_of, put_item, remove_item
from twin.plan.shapes import unused_slug
from vision.errors import InputError


def saved(
    request: HttpRequest, workshop: Workshop, form: PlanForm, part: Part, slug: str | None, zone: str | None = None
) -> bool:
    """Carry out a posted form. False when it is to be shown, with its errors if it has any."""
    if slug and "remove" in request.POST:
        remove_item(workshop, part, slug, request.user, zone)
        messages.success(request, _("Removed."))
        return True
    if not form.is_valid():
        return False
    name = form.cleaned_data["name"]
    others = {item.slug: item.name.casefold() for item in items_of(workshop.plan, part, zone) if item.slug != slug}
    if name.casefold() in others.values():
        form.add_error("name", _("That name is taken."))
        return False
    slug = slug or unused_slug(slugify(name)[:40] or part.removesuffix("s"), others)
    try:
        put_item(workshop, part, slug, form.plan_fields(), request.user, zone)
    except InputError as error:
        form.add_error(None, error.render(_))
        return False
    messages.success(request, _("Saved. It applies now."))
    return True
