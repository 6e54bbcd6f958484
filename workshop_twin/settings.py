"""Settings. Everything that differs between installations comes from the environment (docs/deployment.md)."""

import sys
import warnings
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF
from django.utils.functional import lazy

from vision.home import find_home, secret_key
from workshop_twin import logs

env = environ.Env()
for name, schemes in {
    "TWIN_URL": ("https://", "http://"),
    "DATABASE_URL": ("postgres://", "postgresql://", "sqlite://"),
    "REDIS_URL": ("redis://", "rediss://", "unix://"),
}.items():
    if env.str(name, "") and not env.str(name).startswith(schemes):
        sys.exit(f"{name} must start with {' or '.join(schemes)}")

TWIN_HOME = find_home()
MEDIA_ROOT = TWIN_HOME / "media"  # never served as a folder: every file goes through a view that checks the role
SECRET_KEY = env.str("TWIN_SECRET_KEY", "") or lazy(secret_key, str)(TWIN_HOME)
TWIN_BACKUP_DIR: str = env.str("TWIN_BACKUP_DIR", "")
TWIN_BACKUP_HOURS: float = env.float("TWIN_BACKUP_HOURS", 24)
TWIN_BACKUP_KEEP: int = max(1, env.int("TWIN_BACKUP_KEEP", 7))
DEBUG = env.bool("TWIN_DEBUG", False)

# Where people reach the server, for links in notifications. `serve` fills it in when it is not set.
TWIN_URL: str = env.str("TWIN_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("TWIN_ALLOWED_HOSTS", default=[])]
ALLOWED_HOSTS += filter(None, [urlsplit(TWIN_URL).hostname])
CSRF_TRUSTED_ORIGINS = [TWIN_URL] if TWIN_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = TWIN_URL.startswith("https://")
if SESSION_COOKIE_SECURE:  # there may be a proxy in front
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if env.bool("TWIN_PROXIED", False):  # people reach it only through a proxy that ends TLS
    if not SESSION_COOKIE_SECURE:
        sys.exit("TWIN_PROXIED needs a TWIN_URL that starts with https://")
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_SSL_HOST = urlsplit(TWIN_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^api/v1/", "^healthz$", "^readyz$"]  # for the edge and the health checks behind it
    AXES_CLIENT_IP_CALLABLE = "workshop_twin.proxy.client_address"

INSTALLED_APPS = [
    "workshop_twin",
    "frontend",
    "twin.accounts",
    "twin.jobs",
    "twin.layout",
    "twin.live",
    "twin.outbox",
    "twin.operations",
    "twin.cameras",
    "twin.drawings",
    "twin.displays",
    "twin.alarms",
    "twin.walktests",
    "twin.history",
    "twin.system",
    "twin.registry",
    "twin.suppressions",
    "twin.workstations",
    "twin.equipment",
    "hitl.review",
    "hitl.training",
    "hitl.people",
    "hitl.teaching",
    "inspection.quality",
    "inspection.rig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "twin.accounts.middleware.AccessMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "twin.layout.middleware.WorkshopTimeZoneMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "workshop_twin.urls"
ASGI_APPLICATION = "workshop_twin.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "twin.accounts.access.abilities",
            ]
        },
    }
]
FORM_RENDERER = "frontend.forms.renderer.Renderer"

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": TWIN_HOME / "twin.sqlite3"}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # IMMEDIATE: a transaction that reads and then writes waits for its turn instead of failing half way.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
    DATABASES["default"]["CONN_MAX_AGE"] = None  # a new connection reads the whole schema, which takes 3 ms
else:
    DATABASES["default"]["ENGINE"] = "twin.live.postgresql"
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 5,
        "keepalives_idle": 5,  # with the next two, a server that has vanished is given up in ten seconds
        "keepalives_interval": 2,
        "tcp_user_timeout": 10_000,
        # A failed connection is soon given up, as its retries would back off for minutes. The next request tries anew.
        "pool": {"min_size": 2, "max_size": 24, "timeout": 5, "reconnect_timeout": 1, "max_idle": 60},
        **DATABASES["default"].get("OPTIONS", {}),
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL: str = env.str("REDIS_URL", "")
TWIN_LIVE_STORE = "twin.live.stores." + ("redis.RedisStore" if REDIS_URL else "memory.MemoryStore")
CHANNEL_LAYERS = {
    # The pub/sub layer, because the core one drops idle sockets and raises when Redis restarts.
    "default": {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {
            "hosts": [{"address": REDIS_URL, "health_check_interval": 5}],
            "prefix": f"twin{urlsplit(REDIS_URL).path.strip('/') or 0}",  # Redis's databases share their channels
        },
    }
    if REDIS_URL
    else {"BACKEND": "channels.layers.InMemoryChannelLayer"}
}

CELERY_BROKER_URL = REDIS_URL.replace("unix://", "redis+socket://") or f"sqla+sqlite:///{TWIN_HOME / 'broker.sqlite3'}"
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 30} if REDIS_URL else {}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # none is acknowledged late; this ends a warning
CELERY_WORKER_ENABLE_REMOTE_CONTROL = CELERY_WORKER_HIJACK_ROOT_LOGGER = CELERY_WORKER_REDIRECT_STDOUTS = False
TWIN_WORK_NICE = env.int("TWIN_WORK_NICE", 15)  # how far background jobs stand back for watching people: 0 to 19

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
SESSION_COOKIE_NAME = "twin_session"
PASSWORD_RESET_TIMEOUT = 24 * 3600

# By name and address together, so that nobody can lock the safety officer out from another desk.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "twin.accounts.users.attempted_username"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "blob:", "data:"],
        "media-src": [SELF, "blob:"],
        "connect-src": [SELF, "blob:", "data:"],  # a glTF model's buffers and textures are fetched from itself
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if SESSION_COOKIE_SECURE else None  # browsers refuse it over HTTP
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [Path(__file__).parent / "locale"]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # straight from the packages, with no collectstatic step
WHITENOISE_MAX_AGE = 0  # browsers revalidate, so an upgrade shows at once
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")  # every file, under ASGI

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "twin.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["twin.accounts.authentication.HasRole"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "twin.accounts.paging.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "twin.accounts.api.handle_error",
    "URL_FORMAT_OVERRIDE": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Workshop Twin",
    "DESCRIPTION": "Send `Authorization: Bearer TOKEN`. Positions are metres; times are Unix seconds or ISO 8601.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": r"/api/v1(/workshops/\{workshop\}(?=/\w))?",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": [],  # choices stay in their fields, so two fields of one name cannot clash
}

TWIN_TEACHER = env.str("TWIN_TEACHER", "facebook/detr-resnet-50")  # on Hugging Face, or a folder; empty for none
TWIN_REHEARSAL = "simulator.rehearsal.rehearsal_samples"  # mixed into every fit of the person detector

LOGGING = logs.LOGGING
