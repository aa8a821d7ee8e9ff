"""Every URL of the site, as each kind of visitor, against the rules in url_rules.py."""

import re
from dataclasses import dataclass
from itertools import product
from urllib.parse import urlencode

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from apps.api.tokens import issue_token, revoke_token
from apps.dictionary.models import Clip
from apps.pages.playlist import get_preview_playlist, get_public_playlist
from tests.support.url_fixtures import DRAFTED, TYPED, create_url_objects
from tests.support.url_rules import ANY_ROLE, ANYONE, API, PROGRESS, SITE, UNNAMED

OTHERS = ("roleless", "outsider")
# Counting a caller's requests changes nothing that matters.
WRITES = re.compile(r'\s*(INSERT INTO|UPDATE|DELETE FROM) (?!"?api_usage|"api_token" SET "used_at)')


def list_routes(resolver, prefix="", names=()):
    for pattern in resolver.url_patterns:
        own = (*names, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from list_routes(
                pattern, f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix, own
            )
        else:
            yield prefix + pattern.name if pattern.name else str(pattern.pattern), own, pattern.callback


def test_every_url_has_a_rule_and_only_the_api_goes_without_a_csrf_token():
    found = list(list_routes(get_resolver()))
    assert {name for name, _, _ in found} == {*SITE, *API, *UNNAMED}
    assert {name for name, _, view in found if getattr(view, "csrf_exempt", False)} <= set(API)


def build_url(name, parameters, instance):
    def get_playlist():
        return get_preview_playlist(instance.draft) if "preview" in name else get_public_playlist(instance)

    values = {
        "app_label": lambda: "dictionary",
        "content_type_id": lambda: ContentType.objects.get_for_model(instance).pk,
        "digest": lambda: instance.digest if "picture" in name else get_playlist().videos[0].digest,
        "item": lambda: instance.items.get().pk,
        "key": lambda: instance.key,
        "kind": lambda: "english",
        "letter": lambda: "A",
        "rater": lambda: instance.raters.get().key,
        "rendition": lambda: "low",
        "revision": lambda: instance.draft_id,
        "slug": lambda: instance.slug,
        "table": lambda: "summary",
        "version": lambda: get_playlist().version,
    }
    return reverse(name, kwargs={each: values.get(each, lambda: instance.pk)() for each in parameters})


@dataclass
class RecordedResponse:
    status: int
    refused: bool
    wrote: bool
    content: bytes


class Visitors:
    """Each request is rolled back, so that none changes the site for the next."""

    def __init__(self, staff):
        users = [staff.editor, staff.interpreter, staff.administrator]
        users += [User.objects.create(username=name, is_staff=name == "roleless") for name in OTHERS]
        self.client = Client(raise_request_exception=False)
        self.cookies, self.tokens = {"anonymous": {}}, {"anonymous": {}}
        for user in users:
            session = staff.get_client(user).session.session_key
            self.cookies[user.username] = {"Cookie": f"{settings.SESSION_COOKIE_NAME}={session}"}
            self.tokens[user.username] = {"Authorization": f"Bearer {issue_token(user, user, 'Own')[1]}"}
        token, text = issue_token(staff.administrator, staff.administrator, "Revoked")
        revoke_token(staff.administrator, token)
        self.revoked = {"Authorization": f"Bearer {text}"}

    def send_request(self, headers, method, url, form=()):
        statements = []

        def record_write(execute, sql, *others):
            statements.append(sql)
            return execute(sql, *others)

        body = urlencode(form) if method != "GET" else ""
        with transaction.atomic(), connection.execute_wrapper(record_write):
            self.client.cookies.clear()
            response = self.client.generic(
                method, url, body, "application/x-www-form-urlencoded", headers=headers
            )
            content = response.getvalue()
            transaction.set_rollback(True)
        onward = response.get("Location", "")
        refused = response.status_code in (401, 403, 404) or "/login/?next=" in onward
        return RecordedResponse(response.status_code, refused, any(map(WRITES.match, statements)), content)


def find_response_faults(answer, who, allowed):
    """Describe how a response breaks its rule. An unsupported method must get 405 for every visitor."""
    checks = {
        "failed": answer.status == 500,
        "was refused": who in allowed and answer.refused,
        "was let in": who not in allowed and not answer.refused and answer.status != 405,
        "changed something": who not in allowed and answer.wrote,
        "saw a draft": who not in ANY_ROLE and DRAFTED.encode() in answer.content,
        "saw another's text": who not in ("editor", "administrator") and TYPED.encode() in answer.content,
    }
    return [fault for fault, found in checks.items() if found]


def test_every_url_keeps_its_rule_for_every_visitor(staff, monkeypatch, settings):
    settings.METRICS_TOKEN = "for a monitor"
    monkeypatch.setattr("apps.api.views.pending.WAIT_SECONDS", 0)
    things, visitors = create_url_objects(staff), Visitors(staff)
    faults = [*find_leaks(visitors, things), *find_rule_violations(visitors, things)]
    assert not faults, "\n".join(faults)


def find_rule_violations(visitors, objects):
    ids = {name: thing.pk for name, thing in objects.items()}

    def fill_form(form):
        return {name: value.format(**ids) for name, value in form.items()}

    parameters = {name: own for name, own, _ in list_routes(get_resolver())}
    for name, rule in [*SITE.items(), *API.items(), *(("jobs:progress", rule) for rule in PROGRESS)]:
        url = f"{build_url(name, parameters[name], objects.get(rule.of))}?{rule.query.format(**ids)}"
        proofs, other = (
            (visitors.tokens, visitors.cookies) if name in API else (visitors.cookies, visitors.tokens)
        )
        callers = [*proofs.items(), ("anonymous", other["administrator"])]
        # Django's own views treat every other method as one of the first two.
        methods = ["GET", "POST", *(["PUT", "PATCH", "DELETE"] if name in API or rule.put else [])]
        served = set()
        for (who, headers), method in product(callers, methods):
            allowed = rule.read if method == "GET" or rule.write is None else rule.write
            # Screens are slow to draw. Nobody who may use one needs to be shown it twice, and an
            # administrator has every right that another role has just been let in with.
            if name in SITE and who in allowed and (who in served or (who == "administrator" and served)):
                continue
            answer = visitors.send_request(headers, method, url, fill_form(rule.form))
            answer.refused |= answer.status == rule.refusal
            if not answer.refused and answer.status != 405:
                served.add(who)
            for fault in find_response_faults(answer, who, allowed):
                yield f"{method} {name}: {who} {fault} ({answer.status})"
        if rule.read and not served:
            yield f"{name} answered none of the methods that were tried"
        if (
            name in API
            and rule.read != ANYONE
            and not visitors.send_request(visitors.revoked, "POST", url).refused
        ):
            yield f"{name} took a revoked token"
        for (form, allowed), who in product(rule.steps, ANY_ROLE):
            answer = visitors.send_request(proofs[who], "POST", url, fill_form(form))
            if answer.refused if who in allowed else answer.wrote:
                yield f"{form} at {name}: {who} got {answer.status}"


def find_leaks(visitors, objects):
    """Request private objects through URLs that the visitor may use for other objects."""
    page, live, typed = objects["pages_page"], objects["live"], objects["typed"]
    private = Clip.objects.get(sense__gloss__name=DRAFTED.upper())
    newer, version = get_preview_playlist(live.draft), get_preview_playlist(page.draft).version
    original = private.recording.path.relative_to(settings.MEDIA_ROOT)
    hidden = [
        *(reverse(f"public:{name}", args=[page.slug]) for name in ("page", "report", "embed")),
        *(reverse("public:video", args=[each.slug, version, "low"]) for each in (page, live)),
        reverse("public:video", args=[live.slug, newer.version, "low"]),
        reverse("public:poster", args=[live.slug, objects["video"].digest, "low"]),
        reverse("public:oembed", query={"url": f"http://testserver/pages/{page.slug}/"}),
        reverse("public:gloss", args=[private.sense.gloss_id]),
        *(reverse(f"public:clip-{name}", args=[private.pk]) for name in ("video", "poster")),
        *(f"{root}{original}" for root in ("/", "/media/", "/static/", "/static/../media/")),
    ]
    for url, who in product(hidden, ["anonymous", "administrator"]):
        if not visitors.send_request(visitors.cookies[who], "GET", url).refused:
            yield f"{url} is open to {who}"

    sought = [f"{reverse(name)}?q={DRAFTED.lower()}" for name in ("public:search", "api:page-list")]
    sought.append(reverse("api:page-detail", args=[live.slug]))
    for job in (typed.job_id, objects["glossing"].pk):
        sought += [reverse(f"admin:jobs_job_{screen}", args=[job]) for screen in ("change", "history")]
    sought += [
        reverse("admin:autocomplete", query={"app_label": app, "model_name": model, "field_name": field.name})
        for app in ("pages", "signing")
        for model, kind in apps.all_models[app].items()
        for field in kind._meta.fields
        if field.is_relation
    ]
    for url, who in product(sought, ["roleless", "interpreter"]):
        answer = visitors.send_request(visitors.cookies[who] | visitors.tokens[who], "GET", url)
        found = find_response_faults(answer, who, set() if answer.refused else {who})
        found += ["saw another's text's id"] * (str(typed.pk).encode() in answer.content)
        yield from (f"{url}: {who} {fault}" for fault in found)
