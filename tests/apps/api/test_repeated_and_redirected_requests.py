"""A redirect keeps a request's method, and a form that is sent twice takes effect once."""

import pytest
from django.urls import reverse

from apps.api.models import Delivery, Token, Webhook
from apps.api.tokens import issue_token
from apps.pages.models import Page
from tests.support.submissions import get_form_token


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE"])
def test_a_write_without_its_final_slash_gets_a_308(db, client, method):
    response = client.generic(method, "/api/v1/pages/water?x=1")
    assert (response.status_code, response["Location"]) == (308, "/api/v1/pages/water/?x=1")


def test_a_client_that_follows_redirects_makes_its_page(db, client, admin_user, settings):
    options = {"content_type": "application/json", "follow": True}
    options["headers"] = {"Authorization": f"Bearer {issue_token(admin_user, admin_user, 'CMS')[1]}"}
    response = client.post("/api/v1/pages", {"section": "health", "markdown": "# Water\n\nDrink."}, **options)
    assert (response.status_code, Page.objects.get().slug) == (201, "water")
    assert client.post("/api/v1", {}, **options).status_code == 405
    assert client.get("/api/v1/pages").status_code == 301


def test_the_redirect_to_https_keeps_the_method(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    response = client.post("/api/v1/pages/")
    assert (response.status_code, response["Location"]) == (308, "https://testserver/api/v1/pages/")


def test_a_reload_makes_no_second_token(admin_client, admin_user):
    url = "/admin/api/token/add/"
    fields = {"name": "CMS", "user": admin_user.pk} | get_form_token(admin_client, url)
    text = admin_client.post(url, fields).context["token"].text
    repeat = admin_client.post(url, fields, follow=True)
    assert Token.objects.count() == 1
    assert "revoke the token in the list and make another" in repeat.text and text not in repeat.text
    admin_client.post(url, fields | get_form_token(admin_client, url))
    assert Token.objects.count() == 2


def test_a_reload_makes_no_second_webhook_or_ping(admin_client):
    url = "/admin/api/webhook/"
    fields = {"url": "https://example.org/", "events": "page.published"}
    fields |= get_form_token(admin_client, f"{url}add/")
    for _ in range(2):
        admin_client.post(f"{url}add/", fields)
    fields = {"action": "ping", "_selected_action": Webhook.objects.get().pk} | get_form_token(
        admin_client, url
    )
    for _ in range(2):
        admin_client.post(url, fields)
    assert Delivery.objects.count() == 1


def test_a_double_click_still_shows_the_token(open_tab, admin_user):
    page = open_tab(admin_user)
    page.goto(reverse("admin:api_token_add"))
    page.fill("[name=name]", "Double click")
    page.select_option("[name=user]", label="admin", force=True)
    is_submitted = page.evaluate(
        """() => {
            const results = [];
            window.addEventListener("submit", (event) => results.push(!event.defaultPrevented));
            const button = document.querySelector("[name=_save]");
            button.click();
            button.click();
            return results;
        }"""
    )
    assert is_submitted == [True, False]
    assert page.inner_text("#token").startswith("sv_")
