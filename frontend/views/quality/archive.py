"""Where old inspection pictures go."""

import shutil

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from frontend.forms.archive import ArchiveForm
from inspection.quality import archives
from inspection.quality.models import Archive
from twin.accounts.access import requires
from twin.accounts.roles import Role
from twin.jobs.sending import Queue, has_worker, is_pending
from vision.errors import InputError


@requires(Role.ADMIN, write=Role.ADMIN)
def archive(request: HttpRequest) -> HttpResponse:
    known, in_use = list(Archive.objects.all()), archives.archive_in_use()
    if "stop" in request.POST:
        archives.stop_archiving(request.user)
        messages.success(request, _("No more pictures are moved. Those in the archive are still shown."))
        return redirect("archive")
    days = (in_use and in_use.after_days) or archives.USUAL_DAYS
    form = ArchiveForm(request.POST or None, initial={"folder": known[0].folder if known else "", "after_days": days})
    if form.is_valid():
        try:
            archives.choose_archive(form.cleaned_data["folder"], form.cleaned_data["after_days"], request.user)
        except InputError as error:
            form.add_error("folder", error.render(_))
        else:
            archives.ask_for_archiving()
            messages.success(request, _("Saved."))
            return redirect("archive")
    context = {
        "form": form,
        "in_use": in_use,
        "archives": [(each, shutil.disk_usage(each.root) if each.owner() else None) for each in known],
        "moving": is_pending(archives.JOB),
        "has_worker": has_worker(Queue.TRAIN),
    }
    return render(request, "quality/archive.html", context)
