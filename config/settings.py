"""Threefall's only settings module. Operators configure it through the environment."""

import hashlib
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.http.request import split_domain_port
from django.utils.translation import to_language

import games
from config.environment import BadSetting, Environment
from config.operations.secret import kept_secret

env = Environment()

PUBLIC_URL = env.origin()
SUB_PATH = env.sub_path()
FORCE_SCRIPT_NAME = SUB_PATH or None
DATA_DIR = env.data_dir()
TRUSTED_PROXIES = env.trusted_proxies()
RANKINGS = env.switch("THREEFALL_RANKINGS", False)
COMPETITIONS = env.switch("THREEFALL_COMPETITIONS", False)
GUESTS = env.switch("THREEFALL_GUESTS", True)
SIGN_UP = env.switch("THREEFALL_SIGN_UP", True)
RATE_LIMITS = env.switch("THREEFALL_RATE_LIMITS", True)
ACCESS_LOG = env.switch("THREEFALL_ACCESS_LOG", False)
METRICS_TOKEN = env.metrics_token()
BACKUPS = env.count("THREEFALL_BACKUPS", 7)
BACKUP_PING_URL = env.backup_ping_url()
REDIS_URL = env.redis_url()
MAIL = bool(env.mail())
OIDC = env.oidc()
OIDC_ALLOW = env.oidc_allow()

DEBUG = False
SECRET_KEY_FILE = DATA_DIR / "secret-key"
try:
    SECRET_KEY = kept_secret(SECRET_KEY_FILE)
except (OSError, UnicodeError) as error:
    raise BadSetting(f"THREEFALL_DATA_DIR cannot hold the secret key: {error}") from None
if len(SECRET_KEY) < 50:
    raise BadSetting(f"THREEFALL_DATA_DIR has a damaged key. Restore or delete {SECRET_KEY_FILE}.")
# Tells this site from others that share its host's cookies, or its Redis.
SITE_MARK = "threefall-" + hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:12]

# With no public URL, any host name is accepted, so that a phone on the home network can play.
public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = [split_domain_port(public.netloc)[0] or "*"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = public.scheme == "https"
SECURE_SSL_HOST = public.netloc
SECURE_REDIRECT_EXEMPT = ["(^|/)healthz/?$", "^metrics/?$"]
# Browsers complain of this header on a page that is not secure.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if SECURE_SSL_REDIRECT else None
# The operator's subdomains may not be ready for HSTS. Nor may the host's other ports, which it
# binds as well: a site on an unusual port is likely to share its name with other services.
SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60 if SECURE_SSL_REDIRECT and not public.port else 0
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
if SECURE_SSL_REDIRECT and public.port:
    SILENCED_SYSTEM_CHECKS = ["security.W004"]
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024

INSTALLED_APPS = [
    "frontend",  # First, so that its templates replace those of allauth and the admin.
    "config",
    "plumbing",
    "accounts",
    "identity",
    "games",
    *games.INSTALLED,
    "leaderboards.rankings",
    "leaderboards.competitions",
    "accounts.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",  # Always, so that every site has the same tables.
    "django_htmx",
]

MIDDLEWARE = [
    "config.web.middleware.content_security_policy",
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "config.web.middleware.access_log",
    "config.web.health.answer_probes",
    "accounts.languages.speak_as_asked",
    "config.web.middleware.show_redirects_to_scripts",
    "config.web.middleware.limit_concurrency",
    "django.middleware.gzip.GZipMiddleware",
    "config.web.bad_input.RefuseBadInput",
    "config.web.middleware.refuse_what_cannot_be_saved",
    "config.web.repeats.answer_forms_once",
    "accounts.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.sessions.middleware.remember_players",
    "accounts.languages.follow_the_player",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "config.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "plumbing.text"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "accounts.context.visitor",
                "identity.current.context",
            ],
        },
    },
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
database = env.database()
DATABASE_VARIABLE = "DATABASE_URL" if database else "THREEFALL_DATA_DIR"
database = database or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "threefall.sqlite3",
}
options: dict[str, Any]
if database["ENGINE"].endswith("sqlite3"):
    options = {
        # The limit is twice the journal's usual size. A migration can make it far larger.
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=8388608"
        ),
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
else:
    database["ENGINE"] = "config.database.postgres"
    options = {
        # Room for the pages that run at once, and for downloads and background work.
        # Giving up on reconnecting stops the pauses from growing: the next request tries afresh.
        "pool": {"min_size": 2, "max_size": 18, "timeout": 3, "reconnect_timeout": 2},
        # A host that has vanished closes no connection.
        "connect_timeout": 3,
        "keepalives_idle": 5,
        "keepalives_interval": 2,
        "keepalives_count": 3,
        "tcp_user_timeout": 10_000,
    }
DATABASES = {"default": database | {"OPTIONS": options | database.get("OPTIONS", {})}}

CHANNEL_LAYERS: dict[str, dict[str, object]]
if REDIS_URL:
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {
                "hosts": [{"address": REDIS_URL, "socket_connect_timeout": 1}],
                # Publishing ignores Redis's database number, so sites that share a server would
                # otherwise hear each other's moves.
                "prefix": SITE_MARK,
            },
        }
    }
else:
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels.layers.InMemoryChannelLayer",
            "CONFIG": {"group_expiry": float("inf")},  # A process joins its groups only once.
        }
    }

# In the database, so that all processes share it and it works while Redis is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "threefall_cache",
        "VERSION": 3,  # Entries are pickles, so raise it when a class in one moves or changes.
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}

AUTH_USER_MODEL = "accounts.Player"
PASSWORD_HASHERS = ["accounts.signing_in.passwords.Argon2"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
SESSION_ENGINE = "accounts.sessions.store"
SESSION_COOKIE_NAME = f"{SITE_MARK}-session"
SESSION_COOKIE_AGE = 366 * 24 * 60 * 60  # A year, and the day that may pass between renewals.

ACCOUNT_ADAPTER = "accounts.signing_in.adapter.Adapter"
ACCOUNT_FORMS = {"reset_password": "accounts.signing_in.forms.ResetPasswordForm"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_REAUTHENTICATION_REQUIRED = MAIL  # Whoever sets the email address can reset the password.
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_CONFIRMATION_AUTHENTICATED_REDIRECT_URL = "account"
ACCOUNT_RATE_LIMITS = MFA_RATE_LIMITS = False  # accounts.signing_in.limits has them.

MFA_ADAPTER = "accounts.authenticators.adapter.Adapter"
MFA_SUPPORTED_TYPES = ["recovery_codes", "totp", "webauthn"]
MFA_PASSKEY_LOGIN_ENABLED = True
# Nobody signs in by email address, so an unverified one cannot lock its real owner out.
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "accounts.oidc.adapter.Adapter"
SOCIALACCOUNT_REQUESTS_TIMEOUT = 5

globals().update(env.mail())
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.mail_from() or f"threefall@{public.hostname or 'localhost'}"

STATIC_URL = f"{SUB_PATH}/static/"
STATIC_ROOT = DATA_DIR / "static"
STORAGES = {"staticfiles": {"BACKEND": "config.web.static_files.StaticFiles"}}

TIME_ZONE = env.time_zone()
LANGUAGE_CODE = "en"
CATALOGUES = Path(__file__).parents[1] / "frontend" / "locale"
LOCALE_PATHS = [DATA_DIR / "locale"]  # `prepare` compiles the catalogues into it.
_translated = sorted(to_language(path.parent.name) for path in CATALOGUES.glob("*/LC_MESSAGES"))
LANGUAGES = [(code, code) for code in ("en", *_translated)]
LANGUAGE_COOKIE_NAME = "threefall-language"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"class": "config.web.logs.Formatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "threefall.access": {"level": "INFO"},
        # Django's default handler would prepare a mail for each error.
        "django": {"handlers": [], "level": "WARNING"},
        # It logs a traceback for each attempt in an outage, which plumbing.notices reports once.
        "channels_redis": {"level": "CRITICAL"},
    },
}
