"""Settings come from the environment. `NAME_FILE` reads the value of `NAME` from a file."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured

from portal import environment as parse
from portal import version
from portal.first_start import make_data_folder, private_file, stored_key

django_stubs_ext.monkeypatch()  # lets Django's classes take type arguments

env = parse.Environment()
PACKAGE_DIR = Path(__file__).resolve().parent

# The portal's own

DATA_DIR = make_data_folder(Path(env.str("PORTAL_DATA_DIR", "var")))
# The first key encrypts stored secrets; any of them decrypts.
ENCRYPTION_KEYS = (
    env("PORTAL_ENCRYPTION_KEYS", parse.encryption_keys)
    or stored_key(DATA_DIR / "keys" / "encryption").split()
)
# The address at which operators reach the portal, for links in e-mail and webhooks.
PUBLIC_URL = env("PORTAL_PUBLIC_URL", parse.public_url, "http://127.0.0.1:8000")
USES_HTTPS = PUBLIC_URL.startswith("https:")
# How many reverse proxies stand in front; X-Forwarded-For is believed that far and no further.
PROXY_COUNT = env.int("PORTAL_PROXY_COUNT", 1 if USES_HTTPS else 0)
# Sets this portal's VMs apart from another's in the same project; empty accepts any.
CLOUD_HOST_ID = env.str("PORTAL_CLOUD_HOST_ID", "")
# Seconds that a poll may wait for one reply, and that it may take in all.
POLL_TIMEOUT_SECONDS = env.int("PORTAL_POLL_TIMEOUT", 30)
POLL_DEADLINE_SECONDS = env.int("PORTAL_POLL_DEADLINE", 120)
# Seconds without a good poll after which a cloud's flavors, or a pool's jobs, no longer count.
POLL_STALE_SECONDS = env.int("PORTAL_POLL_STALE_AFTER", 600)
# Seconds that a VM may do no work before it is due to retire; see docs/scheduler.md.
CLOUD_VM_TIMEOUTS = {
    "error_delay": env.int("PORTAL_CLOUD_ERROR_DELAY", 300),
    "come_alive": env.int("PORTAL_CLOUD_COME_ALIVE", 7200),
    "job_alive": env.int("PORTAL_CLOUD_JOB_ALIVE", 1800),
    "keep_alive": env.int("PORTAL_CLOUD_KEEP_ALIVE", 120),
}
# Where log sources may read, besides `logs` in the data folder.
LOG_FOLDERS = env.list("PORTAL_LOG_FOLDERS", default=[])
# What a backup takes from the data folder: whole APEL messages, waiting uploads and forgotten jobs.
BACKED_UP_FILES = ["apel/outgoing/*/*[0-9a-f]", "uploads/[0-9]*", "forgotten/*.forgotten.gz"]
# How many processes `serve` runs for each part, at most.
PROCESSES = {
    part: env(f"PORTAL_{part.upper()}_PROCESSES", parse.process_count, default)
    for part, default in {"web": 2, "publish": 3, "ingest": 2, "poll": 2}.items()
}
# Where the admin and the API may download CRR files from: host, host:port or .domain.
CRR_IMPORT_HOSTS = env.str("PORTAL_CRR_IMPORT_HOSTS", "").replace(",", " ").split()
# Where new serious findings are sent.
ALERT_EMAILS = env.list("PORTAL_ALERT_EMAILS", default=[])
ALERT_WEBHOOK = env("PORTAL_ALERT_WEBHOOK", parse.webhook_url, "")

# Django

DEBUG = env.bool("PORTAL_DEBUG", False)
# A generated key has 256 random bits; the prefix brings it to the length that Django asks for.
SECRET_KEY = env.str("PORTAL_SECRET_KEY", "") or (
    "site-portal:" + stored_key(DATA_DIR / "keys" / "secret")
)
PUBLIC_HOST = urlsplit(PUBLIC_URL).hostname
ALLOWED_HOSTS = [PUBLIC_HOST, *parse.LOOPBACK_HOSTS, *env.list("PORTAL_ALLOWED_HOSTS", default=[])]
ROOT_URLCONF = "portal.urls"
WSGI_APPLICATION = "portal.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"  # APEL's months are UTC months
USE_I18N = False
DATA_UPLOAD_MAX_MEMORY_SIZE = 5_000_000  # the API's limit for JSON, which Django applies first
DATA_UPLOAD_MAX_NUMBER_FIELDS = 12_000  # a resource's page sends 11 for each of up to 1,000 shares
FORMAT_MODULE_PATH = "portal.formats"

INSTALLED_APPS = [
    "unfold.apps.BasicAppConfig",
    "unfold.contrib.filters",
    "portal.console.apps.PortalAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "auditlog",
    "axes",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "portal.core",
    "crr",
    "accounting",
    "cloudsched",
    "portal.federations",
    "portal.console",
    "portal.configuration",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.core.middleware.refuse_null_characters",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "portal.core.middleware.refuse_huge_bodies",
    "portal.core.middleware.note_actor",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Inside the package in a wheel, beside it in a checkout.
        "DIRS": [next(p for d in (PACKAGE_DIR, PACKAGE_DIR.parent) for p in d.glob("templates"))],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # served from the packages, so there is nothing to collect

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "plain",
            "level": env("PORTAL_LOG_LEVEL", parse.log_level, "WARNING"),
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Only our own packages go below WARNING: cloud clients log credentials down there.
    "loggers": {name: {"level": "INFO"} for name in ("portal", "crr", "accounting", "cloudsched")},
}

# HTTPS, which ends at the reverse proxy

CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXY_COUNT else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = USES_HTTPS
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]  # probes on the host do not pass the proxy
SECURE_HSTS_SECONDS = env.int("PORTAL_HSTS_SECONDS", 365 * 86_400) if USES_HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = USES_HTTPS
if USES_HTTPS and not PROXY_COUNT:
    raise ImproperlyConfigured("PORTAL_PROXY_COUNT cannot be 0: HTTPS needs a proxy in front.")

# E-mail

vars().update(env("PORTAL_EMAIL_URL", parse.email_url, {}))
DEFAULT_FROM_EMAIL = env.str("PORTAL_EMAIL_FROM", f"site-portal@{PUBLIC_HOST}")
EMAIL_TIMEOUT = 20

# Database

DATABASES: dict[str, dict[str, Any]] = {
    "default": env("DATABASE_URL", parse.database_url)
    or {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": private_file(DATA_DIR / "portal.sqlite3"),
    }
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # With Django's defaults, a transaction that reads and then writes fails if another writes.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # The default cache of 2 MB would write an index's pages many times in one batch of jobs.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    # A new connection costs more than most requests. One that has broken is replaced unseen.
    DATABASES["default"] = {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True, **DATABASES["default"]}

# Queue and cache

REDIS_URL = env("REDIS_URL", parse.redis_url, "")
CACHES: dict[str, dict[str, Any]] = {
    name: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "LOCATION": name}
    for name in ("default", "process")  # the second is for what a process can work out again
}
CACHES["process"]["OPTIONS"] = {"MAX_ENTRIES": 20_000}  # it has one for each month of each site
if REDIS_URL:
    # Short waits and no retries: an edit must not hang while Redis is down.
    _redis_timeouts = {"socket_connect_timeout": 1, "socket_timeout": 2}
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {**_redis_timeouts, "max_retries": 0}
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": _redis_timeouts,
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost//"
    CELERY_BROKER_TRANSPORT = "portal.core.background.transport:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": DATA_DIR / "queue",
        "data_folder_out": DATA_DIR / "queue",
        "polling_interval": 0.2,
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # workers wait for the broker for as long as it takes
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # keeps no file: schedules are in the database
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_AUTOSCALER = "portal.core.background.growing:Grower"
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

# Who may do what

AUTH_USER_MODEL = "core.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "portal.core.backends.PasswordBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"

OIDC_ISSUER = env("PORTAL_OIDC_ISSUER", parse.issuer_url)
OIDC_RP_CLIENT_ID = env.str("PORTAL_OIDC_CLIENT_ID", "")
OIDC_RP_CLIENT_SECRET = env.str("PORTAL_OIDC_CLIENT_SECRET", "")
OIDC_RP_SCOPES = env.str("PORTAL_OIDC_SCOPES", "openid profile email")
OIDC_RP_SIGN_ALGO = "RS256"  # the one that every provider must offer
OIDC_GROUPS_CLAIM = env.str("PORTAL_OIDC_GROUPS_CLAIM", "groups")
OIDC_ROLES = env("PORTAL_OIDC_ROLES", parse.role_mapping, {})
OIDC_NEW_USERS_LIMITED = env.bool("PORTAL_OIDC_NEW_USERS_LIMITED", False)
OIDC_TIMEOUT = 10
OIDC_USE_PKCE = True
if OIDC_ISSUER:
    AUTHENTICATION_BACKENDS.append("portal.core.sso.backend.SingleSignOnBackend")
    if not (OIDC_RP_CLIENT_ID and OIDC_RP_CLIENT_SECRET and OIDC_ROLES):
        raise ImproperlyConfigured(
            "PORTAL_OIDC_ISSUER needs PORTAL_OIDC_CLIENT_ID, PORTAL_OIDC_CLIENT_SECRET and "
            "PORTAL_OIDC_ROLES."
        )

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # so that nobody can lock out another
AXES_CLIENT_IP_CALLABLE = "portal.core.middleware.client_address"
AXES_LOCKOUT_TEMPLATE = "core/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_ENABLE_ADMIN = False

AUDITLOG_LOGENTRY_MODEL = "core.Change"
AUDITLOG_STORE_JSON_CHANGES = True
AUDITLOG_DISABLE_ON_RAW_SAVE = True
AUDITLOG_USE_FK_STRING_REPRESENTATION = True
AUDITLOG_MASK_CALLABLE = "portal.core.secrets.mask"

# Admin

UNFOLD = {
    "SITE_TITLE": "Site Portal",
    "SITE_HEADER": "Site Portal",
    "SITE_SUBHEADER": lambda request: version.running(),
    "SITE_SYMBOL": "hub",
    "COLORS": {
        "primary": {  # one blue, from light to dark
            str(weight): f"oklch({97 - weight * 0.072:.0f}% {chroma} 250)"
            for weight, chroma in zip(
                (50, 100, 200, 300, 400, 500, 600, 700, 800, 900, 950),
                (0.02, 0.04, 0.07, 0.11, 0.14, 0.16, 0.16, 0.14, 0.12, 0.09, 0.07),
                strict=True,
            )
        }
    },
    "STYLES": [f"{STATIC_URL}core/portal.css", f"{STATIC_URL}console/console.css"],
    "SCRIPTS": [f"{STATIC_URL}console/keyboard.js"],
}

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "portal.core.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["portal.core.api.permissions.PortalPermission"],
    "DEFAULT_THROTTLE_CLASSES": ["portal.core.api.throttling.Throttle"],
    "DEFAULT_THROTTLE_RATES": {"user": env("PORTAL_API_RATE", parse.rate, "1200/minute")},
    "NUM_PROXIES": PROXY_COUNT,
    "DEFAULT_PARSER_CLASSES": ["portal.core.api.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": [
        "portal.core.api.filters.FieldFilter",
        "portal.core.api.filters.SearchFilter",
    ],
    "DEFAULT_PAGINATION_CLASS": "portal.core.api.pagination.NumberedPages",
    "DEFAULT_SCHEMA_CLASS": "portal.core.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "portal.core.api.errors.handle_exception",
    "COERCE_DECIMAL_TO_STRING": False,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Site Portal",
    "DESCRIPTION": "CRR publishing, APEL accounting and cloud capacity for a WLCG grid site.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "LogFormatEnum": "accounting.domain.log_formats.format_choices",
        "BenchmarkTypeEnum": "accounting.models.summaries.BENCHMARK_TYPES",
        "PledgeBenchmarkTypeEnum": "portal.federations.models.pledges.BENCHMARKS",
    },
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "docExpansion": "none", "validatorUrl": None},
}
