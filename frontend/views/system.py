import socket
from importlib.metadata import version

import psutil
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_noop

from twin.accounts.access import requires
from twin.accounts.audit import record
from twin.accounts.roles import Role
from twin.jobs.sending import is_pending
from twin.system.models import Backup
from twin.system.readings import read
from twin.system.schedule import JOB, ask_for_backup
from vision.cores import usable_cores

BACKUPS_SHOWN = 7


@requires(Role.ADMIN, write=Role.ADMIN)
def system(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        if settings.TWIN_BACKUP_DIR:
            ask_for_backup()
            record(request.user, gettext_noop("Backup asked for"), settings.TWIN_BACKUP_DIR)
        return redirect("system")
    context = {
        "now": read(),
        "version": version("workshop-twin"),
        "database": connection.display_name,
        "machine": socket.gethostname(),
        "cores": usable_cores(),
        "load": psutil.getloadavg()[0],
        "memory": psutil.virtual_memory(),
        "backups": Backup.objects.all()[:BACKUPS_SHOWN],
        "backing_up": is_pending(JOB),
        "backup_folder": settings.TWIN_BACKUP_DIR,
        "backup_hours": settings.TWIN_BACKUP_HOURS,
        "backups_kept": settings.TWIN_BACKUP_KEEP,
    }
    return render(request, "system/system.html", context)
