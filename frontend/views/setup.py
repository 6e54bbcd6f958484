"""Workshops: adding one, the guide through its set-up, and its settings."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from frontend.checklist import Checklist
from frontend.forms.setup import NameForm, NewWorkshopForm, WorkshopFileForm
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.drawings.blank import new_plan
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop, delete_workshop, edit_plan, workshop_or_404
from twin.layout.transfer import import_upload
from twin.outbox.models import Receiver
from vision.errors import InputError

FIRST_PAGES = {"file": "editor", "rectangle": "setup", "camera": "add_camera"}


@requires(Role.SAFETY)
def new_workshop(request: HttpRequest) -> HttpResponse:
    importing = "import" in request.POST
    form = NewWorkshopForm(request.POST if request.method == "POST" and not importing else None)
    if request.GET.get("start") == "camera":
        form.initial["start"] = "camera"
    file_form = WorkshopFileForm(request.POST, request.FILES) if importing else WorkshopFileForm()
    try:
        if file_form.is_valid():
            return redirect("setup", _import(request, file_form).slug)
        if form.is_valid():
            plan = new_plan(form.cleaned_data["name"], form.cleaned_data["time_zone"], form.size_m())
            return redirect(FIRST_PAGES[form.cleaned_data["start"]], create_workshop(plan, request.user).slug)
    except InputError as error:
        (file_form if importing else form).add_error(None, error.render(_))
    return render(request, "setup/new.html", {"form": form, "file_form": file_form})


@requires(Role.SAFETY)
def setup(request: HttpRequest, workshop: str) -> HttpResponse:
    stored = workshop_or_404(workshop)
    steps = Checklist(stored).steps()
    context = {
        "workshop": stored,
        "steps": steps,
        "done": sum(step.done for step in steps),
        "current": next((step for step in steps if not step.done), None),
        "has_heartbeat": Receiver.objects.filter(enabled=True, heartbeat=True).exists(),
    }
    return render(request, "setup/guide.html", context)


@requires(Role.SAFETY)
def next_step(request: HttpRequest, workshop: str) -> HttpResponse:
    """A button on the page of one step that leads to the next. It comes apart, as coverage can take a while."""
    step = Checklist(workshop_or_404(workshop)).step_after(request.GET.get("after", ""))
    elsewhere = step and step.url.partition("#")[0] != request.GET.get("page")
    return render(request, "setup/next_button.html", {"step": step if elsewhere else None})


@requires(Role.SAFETY)
def workshop_settings(request: HttpRequest, workshop: str) -> HttpResponse:
    stored, importing = workshop_or_404(workshop), "import" in request.POST
    form = NameForm(request.POST if request.method == "POST" and not importing else None, stored)
    file_form = WorkshopFileForm(request.POST, request.FILES) if importing else WorkshopFileForm()
    try:
        if file_form.is_valid():
            _import(request, file_form, stored)
        elif form.is_valid():
            # Only what this person changed, so that a page left open takes back no one else's change.
            changes = {name: form.cleaned_data[name] for name in form.changed_data}
            edit_plan(stored, lambda plan: plan.model_copy(update=changes), request.user)
    except InputError as error:
        (file_form if importing else form).add_error(None, error.render(_))
    if form.is_valid() or file_form.is_valid():
        messages.success(request, _("Saved."))
        return redirect("workshop_settings", workshop)
    return render(request, "setup/settings.html", {"workshop": stored, "form": form, "file_form": file_form})


@requires(Role.ADMIN)
@require_POST
def remove_workshop(request: HttpRequest, workshop: str) -> HttpResponse:
    stored = workshop_or_404(workshop)
    if request.POST.get("name", "").casefold().split() != stored.name.casefold().split():
        messages.error(request, _("That is not this workshop's name, so nothing was deleted."))
        return redirect("workshop_settings", workshop)
    delete_workshop(stored, request.user)
    messages.success(request, _("“%(name)s” was deleted.") % {"name": stored.name})
    return redirect("home")


def _import(request: HttpRequest, form: WorkshopFileForm, replacing: Workshop | None = None) -> Workshop:
    warnings: list[InputError] = []
    workshop = import_upload(form.content(), request.user, replacing=replacing, warn=warnings.append)
    for warning in warnings:
        messages.warning(request, warning.render(_))
    return workshop
