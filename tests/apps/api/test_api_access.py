"""The API's permissions, tokens, rate limits, glossing and schema."""

import json
import re
from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db.models import F
from django.urls import reverse

from apps.api.models import Token, Usage
from apps.api.urls import router
from apps.pages.actions.request_signing import request_signing
from tests.support.jobs import run_jobs

EDITOR = {"editor"}
STAFF = EDITOR | {"interpreter"}
TOKEN = STAFF | {"none"}
ALL = TOKEN | {"anyone"}
ALLOWED = {
    "get section-list": ALL,
    "get page-list": ALL,
    "get sign-list": ALL,
    "get page-detail": STAFF,  # of a draft
    "post page-list": EDITOR,
    "patch page-detail": EDITOR,
    "get page-estimate": STAFF,
    "post page-publish": EDITOR,
    "post page-publish-when-approved": EDITOR,
    "post page-unpublish": EDITOR,
    "get request-list": STAFF,
    "post request-list": STAFF,
    "get request-detail": STAFF,
    "post request-cancel": EDITOR,
    "post request-retry": EDITOR,
    "post gloss-list": TOKEN,
    "get gloss-detail": set(),  # of a job that is not their own glossing
}


def test_every_endpoint_admits_only_its_roles(people, create_api_client):
    page = people.create_page()
    request = request_signing(people.editor, page)
    users = {"anyone": None, "none": User.objects.create_user("none")}
    users |= {"interpreter": people.interpreter, "editor": people.editor}
    clients, admitted = {name: create_api_client(user) for name, user in users.items()}, {}
    for pattern in router.urls:
        values = {"slug": page.slug, "pk": request.job_id if "gloss" in pattern.name else request.pk}
        url = reverse(f"api:{pattern.name}", kwargs={k: values[k] for k in pattern.pattern.regex.groupindex})
        for method in set(pattern.callback.actions) - {"head"}:
            admitted[f"{method} {pattern.name}"] = {
                name for name, client in clients.items() if getattr(client, method)(url).status_code <= 400
            }
    assert admitted == ALLOWED
    assert people.get_client(people.editor).get("/api/v1/requests/").status_code == 401


def test_a_token_is_shown_once_stored_hashed_and_revocable(people, client):
    admin, screen = people.get_client(people.administrator), reverse("admin:api_token_changelist")
    assert people.get_client(people.editor).get(screen + "add/").status_code == 403
    response = admin.post(screen + "add/", {"name": "District site", "user": people.editor.pk})
    text, token = re.search(r"sv_[\w-]{43}", response.text)[0], Token.objects.get()
    assert text not in str([*Token.objects.values(), *LogEntry.objects.values()])
    assert text not in admin.get(screen).text + admin.get(f"{screen}{token.pk}/change/").text
    headers = {"Authorization": f"Bearer {text}"}
    assert client.get("/api/v1/requests/", headers=headers).status_code == 200
    admin.post(screen, {"action": "revoke", "_selected_action": token.pk})
    assert client.get("/api/v1/pages/", headers=headers).status_code == 401
    trail = LogEntry.objects.filter(user=people.administrator).order_by("pk")
    assert [each.change_message for each in trail] == [
        "Made a token for editor.",
        "Revoked a token of editor.",
    ]


@pytest.mark.parametrize("ending", ["revoked", "inactive"])
def test_a_token_from_the_command_works_until_revoked_or_deactivated(people, client, ending):
    call_command("token", "editor", "Script", stdout=(out := StringIO()))
    headers = {"Authorization": f"Bearer {out.getvalue().strip()}"}
    assert client.get("/api/v1/requests/", headers=headers).status_code == 200
    if ending == "revoked":
        call_command("token", "editor", "Script", "--revoke", stdout=out)
    else:
        User.objects.update(is_active=False)
    assert client.get("/api/v1/requests/", headers=headers).status_code == 401


def test_throttles_count_each_client_and_scope_separately(people, create_api_client, settings, behind_proxy):
    settings.API_RATES = {"anonymous": 2, "token": 4, "work": 1}
    anyone, editor = create_api_client(), create_api_client(people.editor)
    responses = [
        anyone.get("/api/v1/sections/", HTTP_X_FORWARDED_FOR=f"10.0.0.{n}, 192.0.2.1") for n in range(3)
    ]
    assert [answer.status_code for answer in responses] == [200, 200, 429]
    assert 0 < int(responses[-1]["Retry-After"]) <= 60
    assert anyone.get("/api/v1/sections/", HTTP_X_FORWARDED_FOR="192.0.2.2").status_code == 200
    assert [editor.post("/api/v1/glosses/", {"text": "Drink."}).status_code for _ in "ab"] == [202, 429]
    assert [editor.get("/api/v1/sections/").status_code for _ in "abc"] == [200, 200, 429]
    Usage.objects.update(since=F("since") - timedelta(minutes=3))
    assert editor.get("/api/v1/sections/").status_code == 200
    assert Usage.objects.count() == 1


def test_glossing_gives_what_the_command_prints(people, create_api_client):
    editor, text = create_api_client(people.editor), "Do not drink the water.\n\nWash hands."
    url = editor.post("/api/v1/glosses/", {"text": text})["Location"]
    assert editor.get(url).status_code == 202
    run_jobs()
    call_command("gloss", text, "--json", stdout=(out := StringIO()))
    assert editor.get(url).json() == json.loads(out.getvalue())
    assert create_api_client(people.interpreter).get(url).status_code == 404
    assert editor.post("/api/v1/glosses/", {"text": "पानी"}).json() == {
        "detail": "The text has no English words."
    }


def test_the_schema_has_no_warnings_and_its_page_loads_nothing_from_elsewhere(db, client):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=StringIO())
    schema = client.get("/api/v1/schema/?format=json").json()
    assert {"live", "draft"} <= set(schema["components"]["schemas"]["Page"]["properties"])
    sources = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/v1/", follow=True).text)
    assert len(sources) > 2
    for source in sources:
        assert re.match(r"/\w", source) and client.get(source).status_code == 200
