from django.conf import settings
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, set_language

from twin.accounts.access import public
from twin.live.api import health
from twin.system.api import readiness
from workshop_twin.outages import server_error

API_APPS = [app for app in settings.INSTALLED_APPS if app.startswith(("twin.", "hitl.", "inspection."))]
PAGES = (
    "accounts",
    "map",
    "alarms",
    "limits",
    "shifts",
    "editor",
    "setup",
    "receivers",
    "equipment",
    "rigs",
    "cameras",
    "people",
    "replay",
    "reports",
    "system",
    "review",
    "workstations",
    "training",
    "quality",
)

urlpatterns = [
    path("healthz", health, name="health"),
    path("readyz", readiness, name="readiness"),
    path("language/", public(set_language), name="set_language"),
    path("language/catalog.js", public(JavaScriptCatalog.as_view()), name="javascript-catalog"),
    *(path("api/v1/", include(f"{app}.urls")) for app in API_APPS),
    *(path("", include(f"frontend.urls.{subject}")) for subject in PAGES),
]
handler500 = server_error
