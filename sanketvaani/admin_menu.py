"""The admin's theme and menu."""

from typing import Any

from django.urls import reverse_lazy


def _build_menu_item(title: str, icon: str, url_name: str, permission: str) -> dict[str, Any]:
    """Return a menu item that links to `url_name`, shown to users who have `permission`."""
    link = reverse_lazy(url_name)
    return {"title": title, "icon": icon, "link": link, "permission": lambda r: r.user.has_perm(permission)}


def _build_model_menu_item(title: str, icon: str, label: str) -> dict[str, Any]:
    """Return a menu item for the admin list of the model `label`, such as "pages.page"."""
    app, model = label.split(".")
    return _build_menu_item(title, icon, f"admin:{app}_{model}_changelist", f"{app}.view_{model}")


_MENU = {
    "Pages": [
        _build_model_menu_item("Pages", "article", "pages.page"),
        _build_menu_item("To review", "fact_check", "pages:to_review", "pages.review_page"),
        _build_menu_item("Wanted signs", "playlist_add", "pages:wanted", "pages.view_spelledword"),
        _build_model_menu_item("Lessons", "smart_display", "lessons.lesson"),
        _build_model_menu_item("Sections", "category", "pages.section"),
        {"title": "Sign a text", "icon": "sign_language", "link": reverse_lazy("signing:compose")},
    ],
    "Dictionary": [
        _build_menu_item("Dashboard", "monitoring", "curating:dashboard", "dictionary.view_clip"),
        _build_menu_item("Search", "search", "searching:search", "dictionary.view_clip"),
        _build_menu_item("Look-alikes", "compare", "searching:alike", "dictionary.view_clip"),
        _build_model_menu_item("Clips", "movie", "dictionary.clip"),
        _build_model_menu_item("Glosses", "match_case", "dictionary.gloss"),
        _build_model_menu_item("Senses", "call_split", "dictionary.sense"),
        _build_model_menu_item("Signers", "person", "dictionary.signer"),
        _build_model_menu_item("Recordings", "videocam", "dictionary.recording"),
        _build_model_menu_item("Sentences", "notes", "dictionary.sentence"),
        _build_model_menu_item("Sign types", "label", "dictionary.signtype"),
        _build_model_menu_item("Rule cards", "rule", "signing.rulecard"),
        _build_model_menu_item("Join models", "animation", "signing.joinmodel"),
        _build_model_menu_item("Regions", "map", "dictionary.region"),
    ],
    "Studio": [
        _build_menu_item("Add recordings", "upload", "recording:add", "dictionary.add_recording"),
        _build_menu_item("Prompt sheet", "video_call", "recording:prompts", "dictionary.add_recording"),
        _build_menu_item("Import", "input", "exchange:import", "dictionary.add_clip"),
        _build_menu_item("Export", "output", "exchange:export", "dictionary.view_clip"),
        _build_model_menu_item("Rating studies", "thumbs_up_down", "studies.study"),
    ],
    "Site": [
        _build_model_menu_item("Jobs", "pending_actions", "jobs.job"),
        _build_model_menu_item("Audit trail", "history", "admin.logentry"),
        _build_model_menu_item("Users", "manage_accounts", "auth.user"),
        _build_model_menu_item("Roles", "group", "auth.group"),
        _build_model_menu_item("Failed sign-ins", "lock_clock", "axes.accessattempt"),
        _build_model_menu_item("Allowed hosts", "public", "pages.allowedhost"),
        _build_model_menu_item("API tokens", "key", "api.token"),
        _build_model_menu_item("Webhooks", "webhook", "api.webhook"),
        _build_model_menu_item("Webhook deliveries", "outbox", "api.delivery"),
    ],
}
_LIGHTNESS_BY_SHADE = {
    50: 97,
    100: 93,
    200: 87,
    300: 78,
    400: 66,
    500: 54,
    600: 44,
    700: 38,
    800: 33,
    900: 28,
    950: 21,
}

UNFOLD = {
    "SITE_TITLE": "SanketVaani",
    "SITE_HEADER": "SanketVaani",
    "SITE_ICON": "/static/mark.svg",
    "SITE_FAVICONS": [{"rel": "icon", "href": "/static/mark.svg"}],
    "STYLES": ["/static/css/admin.css"],
    "COLORS": {
        "primary": {
            str(shade): f"oklch({light}% {min(0.16, (100 - light) / 220):.3f} 272)"
            for shade, light in _LIGHTNESS_BY_SHADE.items()
        }
    },
    "SIDEBAR": {"navigation": [{"title": title, "items": items} for title, items in _MENU.items()]},
}
