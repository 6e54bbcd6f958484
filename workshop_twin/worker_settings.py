"""For Celery's workers and beat, which only hand out jobs, and stay small by loading no other app."""

from workshop_twin.settings import *  # noqa: F403

INSTALLED_APPS = ["workshop_twin", "twin.jobs"]
USE_I18N = False
