"""Django's settings. docs/operating.md lists the environment variables that change them."""

import multiprocessing
import os
from datetime import timedelta

import django_stubs_ext
from django.utils.csp import CSP

from sanketvaani import admin_menu
from sanketvaani.engine.video.profile import Profile
from sanketvaani.runtime import environment
from sanketvaani.runtime.public_address import get_public_host
from sanketvaani.runtime.secret_key import get_secret_key
from sanketvaani.system import paths

# Lets annotations such as `ModelAdmin[Job]` be evaluated.
django_stubs_ext.monkeypatch()

# Signing

PROFILE = Profile()
LETTERS_PER_MINUTE = environment.read_integer("SANKETVAANI_LETTERS_PER_MINUTE", 120)
TEST_DATA = environment.get_test_data_directory()
IMPORT_TEST_SIGNS = environment.read_choice("SANKETVAANI_IMPORT_TEST_SIGNS", "off", "on") == "on"
EMBEDDING_MODEL = os.environ.get("SANKETVAANI_EMBEDDING_MODEL", "google-bert/bert-base-uncased")
MODAL_PLACE = environment.read_choice("SANKETVAANI_MODAL_PLACE", "after", "before")
CONDITION_PLACE = environment.read_choice("SANKETVAANI_CONDITION_PLACE", "first", "as-written")
GLOSSER = environment.read_choice("SANKETVAANI_GLOSSER", "rules", "llm", "trained")
LLM_MODEL = os.environ.get("SANKETVAANI_LLM_MODEL") or "Qwen/Qwen2.5-1.5B-Instruct"
LLM_URL = os.environ.get("SANKETVAANI_LLM_URL", "").strip()
LLM_KEY = os.environ.get("SANKETVAANI_LLM_KEY", "").strip()
LLM_SECONDS = environment.read_integer("SANKETVAANI_LLM_SECONDS", 60)
MAX_SPELLED_PERCENT = environment.read_integer("SANKETVAANI_MAX_SPELLED_PERCENT", 50)
FRAMEPACK_WEIGHTS = {
    "transformer": os.environ.get("SANKETVAANI_FRAMEPACK_TRANSFORMER") or "lllyasviel/FramePackI2V_HY",
    "base": os.environ.get("SANKETVAANI_FRAMEPACK_BASE") or "hunyuanvideo-community/HunyuanVideo",
    "image_encoder": os.environ.get("SANKETVAANI_FRAMEPACK_IMAGE_ENCODER") or "lllyasviel/flux_redux_bfl",
}
FRAMEPACK_HEIGHT = environment.read_integer("SANKETVAANI_FRAMEPACK_HEIGHT", 576)
FRAMEPACK_STEPS = environment.read_integer("SANKETVAANI_FRAMEPACK_STEPS", 30)
FRAMEPACK_DEVICE = os.environ.get("SANKETVAANI_FRAMEPACK_DEVICE") or "cuda"

# Workers

CLUSTERS = {
    "interactive": {"workers": environment.read_integer("SANKETVAANI_INTERACTIVE_WORKERS", 1), "nice": 0},
    "cpu": {"workers": environment.read_integer("SANKETVAANI_CPU_WORKERS", 1), "nice": 10},
    "webhooks": {"workers": environment.read_integer("SANKETVAANI_WEBHOOK_WORKERS", 1), "nice": 0},
    "reading": {"workers": 1, "nice": 19, "idle": True},  # it has one job at a time
    "gpu": {"workers": 1, "nice": 10},  # a second worker would need its own copy of the model in the GPU
}
_SWITCHES = {
    "gpu": environment.read_choice("SANKETVAANI_GPU", "off", "on"),
    "reading": environment.read_choice("SANKETVAANI_READING", "on", "off"),
}
CLUSTERS_TO_RUN = [name for name in CLUSTERS if _SWITCHES.get(name) != "off"]
WORKER_THREADS = environment.read_integer("SANKETVAANI_WORKER_THREADS", os.cpu_count() or 1)

# Clusters fork their workers. Under any other method, importing django-q starts an idle helper process.
multiprocessing.set_start_method("fork", force=True)

_MONTH = 30 * 24 * 60 * 60
Q_CLUSTER = {
    "name": "sanketvaani",
    "orm": "default",
    # The Job row records outcomes and decides on retries, so django-q's own timers must never fire.
    "timeout": _MONTH,
    "retry": 4 * _MONTH,
    "recycle": 10**9,  # a new worker would have to load its models again
}

# The API

API_RATES = {  # requests a minute
    "anonymous": environment.read_integer("SANKETVAANI_API_ANONYMOUS_RATE", 120),
    "token": environment.read_integer("SANKETVAANI_API_TOKEN_RATE", 600),
    "work": environment.read_integer("SANKETVAANI_API_WORK_RATE", 60),
}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["apps.api.authentication.BearerTokenAuthentication"],
    "DEFAULT_THROTTLE_CLASSES": ["apps.api.throttles.ClientRateThrottle"],
    "DEFAULT_PARSER_CLASSES": ["apps.api.parsers.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "apps.api.pagination.ApiPagination",
    "DEFAULT_SCHEMA_CLASS": "apps.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "apps.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "SanketVaani",
    "DESCRIPTION": "Pages in Indian Sign Language. A refusal has a `detail`, or a message for each field.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_PATCH": False,  # `base` is required in a PATCH
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/mark.svg",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

# Security

DEBUG = False
SECRET_KEY = get_secret_key(
    is_directory_shared=environment.is_database_embedded() or not environment.read_bucket_options()
)
PUBLIC_HOSTS = environment.read_list("SANKETVAANI_ALLOWED_HOSTS")
if _PUBLIC := get_public_host():
    _NAME, SECURE_SSL_HOST = _PUBLIC
    PUBLIC_HOSTS.append(_NAME)
    CSRF_TRUSTED_ORIGINS = [f"https://{SECURE_SSL_HOST}"]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    _HSTS = environment.read_choice("SANKETVAANI_HSTS", "host", "subdomains", "preload")
    SECURE_HSTS_INCLUDE_SUBDOMAINS, SECURE_HSTS_PRELOAD = _HSTS != "host", _HSTS == "preload"
    # These ask for both, which would bind other sites under the same name.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *PUBLIC_HOSTS]
# None leaves the choice to apps.accounts.addresses.
PROXY_COUNT = (
    environment.read_integer("SANKETVAANI_PROXIES", 0, minimum=0)
    if os.getenv("SANKETVAANI_PROXIES")
    else None
)
METRICS_TOKEN = os.environ.get("SANKETVAANI_METRICS_TOKEN", "").strip()
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "signing:compose"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "apps.accounts.temporary_passwords.TemporaryPasswordBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = "apps.accounts.lockout.get_lockout_parameters"
AXES_CLIENT_IP_CALLABLE = "apps.accounts.addresses.get_client_address"
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False  # or trying again would prolong the lock
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False  # apps.accounts has the screen
SECURE_CSP: dict[str, list[str]] = {
    **{directive: [CSP.SELF] for directive in ("default-src", "script-src", "style-src", "form-action")},
    **{directive: [CSP.NONE] for directive in ("object-src", "base-uri", "frame-ancestors")},
    "img-src": [CSP.SELF, "data:"],
}

# Storage

DATABASES = {"default": environment.read_database_config()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = paths.create_private_directory(paths.get_media_directory())
BUCKET = environment.read_bucket_options()
BUCKET_CACHE_BYTES = environment.read_integer("SANKETVAANI_BUCKET_CACHE_MB", 10_000) * 10**6
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

# The site

INSTALLED_APPS = [
    "unfold",
    "django.contrib.admin.apps.SimpleAdminConfig",  # urls.py loads the screens, so commands need not
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_q",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "sanketvaani.runtime",
    "apps.core",
    "apps.accounts",
    "apps.jobs",
    "apps.dictionary",
    "apps.signing",
    "apps.recognition",
    "apps.pages",
    "apps.lessons",
    "apps.studies",
    "apps.consent",
    "apps.studio",
    "apps.api",
    "apps.maintenance",
    "apps.health",
]
MIDDLEWARE = [
    "apps.health.middleware.serve_probes",
    "apps.accounts.middleware.preserve_method_in_redirects",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "apps.accounts.middleware.AdminAwareCSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "apps.accounts.middleware.limit_uploads",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "apps.maintenance.middleware.StorageUnavailableMiddleware",
    "apps.accounts.temporary_passwords.TemporaryPasswordMiddleware",
    "axes.middleware.AxesMiddleware",
]
WEB_PROCESSES = environment.read_integer("SANKETVAANI_WEB_PROCESSES", 2)
ROOT_URLCONF = "sanketvaani.urls"
WSGI_APPLICATION = "sanketvaani.wsgi.application"
LANGUAGE_CODE = "en-gb"
TIME_ZONE = "Asia/Kolkata"
UNFOLD = admin_menu.UNFOLD

# A wheel carries `templates` and `static` inside the package.
_ASSETS = paths.PROJECT_ROOT if paths.IN_CHECKOUT else paths.PROJECT_ROOT / "sanketvaani"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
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
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # served in place, with no collectstatic step

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
