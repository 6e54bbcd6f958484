"""The product's settings, on a throwaway home and database."""

import atexit
import os
import shutil
import tempfile

os.environ["TWIN_HOME"] = tempfile.mkdtemp(prefix="twin-tests-")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running in the tests' thread
os.environ.setdefault("OMP_NUM_THREADS", "1")  # tests run side by side, and torch's idle threads spin
os.environ.pop("REDIS_URL", None)  # the tests that need Redis start their own
atexit.register(shutil.rmtree, os.environ["TWIN_HOME"], ignore_errors=True)

from workshop_twin.settings import *  # noqa: E402, F403
from workshop_twin.settings import DATABASES, TWIN_HOME  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, because threads lock one another out of a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": str(TWIN_HOME / "tests.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    DATABASES["default"]["TEST"] = {"NAME": f"twin_tests_{os.getpid()}"}

CELERY_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # spares each test client a scan of the static files
