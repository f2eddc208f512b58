"""Our wrappers keep what Django's admin does, on every model that can be added."""

import re
from html import unescape
from urllib.parse import urlsplit

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.urls import reverse
from playwright.sync_api import expect

from accounts.models import Device, Invitation
from games.models import Pack
from identity.models import Identity
from plumbing.stale_forms import AddsOnce
from tests.support.clients import PASSWORD, Visitor
from tests.support.positions import LAYOUT
from tests.support.rounds import new_player

MODELS = [model for model, page in admin.site._registry.items() if isinstance(page, AddsOnce)]
FILTERS = "_changelist_filters=q%3Dx"
IDENTITY = "/admin/identity/identity/1/change/"
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model.__name__)


@pytest.fixture
def add(client, staff, settings):
    """Sends a model's Add page, as opened once, with one of its buttons."""
    settings.COMPETITIONS = True
    client.force_login(staff)
    times = {"starts_at": "2998-01-01", "ends_at": "2998-01-02", "expires_at": "2998-01-01"}
    fields = {
        **dict.fromkeys(["username", "name", "title"], "First"),
        **dict.fromkeys(["password1", "password2"], PASSWORD),
        **{f"{name}_0": day for name, day in times.items()},
        **{f"{name}_1": "12:00:00" for name in times},
        **dict.fromkeys(["order", "uses", "attempts"], 1),
    } | {"user": staff.pk, "email": "a@example.org", "number": 60, "game": "blocks"}

    def send(model, button):
        own = {"layout": LAYOUT} if model.__name__ == "Level" else {}
        answer = client.post(f"{url(model, 'add')}?_adding=7&{FILTERS}", fields | own | {button: 1})
        assert "errorlist" not in answer.text
        return answer

    return send


def url(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def newest(model):
    return url(model, "change", model.objects.latest("pk").pk)


@each_model
def test_save_and_add_another_opens_an_empty_page_and_back_opens_the_item(client, add, model):
    onward = add(model, "_addanother").url

    assert onward == f"{url(model, 'add')}?{FILTERS}"
    assert client.get(onward).context["add"]
    assert client.get(f"{onward}&_adding=7").url == f"{newest(model)}?{FILTERS}"


@each_model
@pytest.mark.parametrize("button", ["_save", "_continue"])
def test_saving_keeps_the_lists_filters(add, model, button):
    onward = add(model, button).url

    stays = button == "_continue" or model.__name__ in ("Player", "Invitation")
    assert onward == (f"{newest(model)}?{FILTERS}" if stays else f"{url(model, 'changelist')}?q=x")


@each_model
def test_a_pop_up_answers_its_opener(add, model):
    assert "popup_response" in add(model, "_popup").text


def test_back_shows_an_empty_page_to_someone_who_may_only_add(client, add):
    clerk = new_player(is_staff=True)
    clerk.user_permissions.add(Permission.objects.get(codename="add_pack"))
    client.force_login(clerk)
    add(Pack, "_save")

    assert client.get(f"{url(Pack, 'add')}?_adding=7").status_code == 200


def test_a_text_that_two_admins_changed_is_held_back_once(client, staff):
    def shown(page):
        return {"shown": unescape(re.search('name="shown" value="([^"]*)"', page.text)[1])}

    client.force_login(staff)
    opened = shown(client.get(IDENTITY))
    client.post(IDENTITY, opened | {"terms": "Theirs <b>", "name": "Club"})

    refusal = client.post(IDENTITY, opened | {"terms": "Mine"})

    assert "<pre>Theirs &lt;b&gt;</pre>" in refusal.text
    assert "Mine</textarea>" in refusal.text
    assert Identity.objects.get().terms == "Theirs <b>"
    client.post(IDENTITY, shown(refusal) | {"terms": "Mine"})
    assert Identity.objects.values_list("terms", "name").get() == ("Mine", "Club")


@pytest.fixture
def page(new_site, new_page):
    url = new_site().serve().url
    new_player("Ada", is_staff=True, is_superuser=True)
    page = new_page(base_url=url)
    page.context.add_cookies(Visitor(url).sign_in("Ada", PASSWORD).browser_cookies)
    return page


def test_adding_another_in_a_browser_makes_two(page):
    page.goto(url(Invitation, "add"))
    for title, button in [("First", "_addanother"), ("Second", "_save")]:
        page.wait_for_url(re.compile("_adding"))
        page.locator("#id_title").fill(title)
        with page.expect_navigation():
            page.locator(f"[name={button}]").click()

    assert sorted(Invitation.objects.values_list("title", flat=True)) == ["First", "Second"]


def test_an_identitys_text_outlasts_the_end_of_a_sign_in(page):
    page.goto(IDENTITY)
    page.locator("#id_terms").fill("Be kind.")
    Device.objects.all().delete()
    page.locator("[name=_save]").click()
    page.get_by_label("Name").fill("Ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()

    expect(page.locator("#id_terms")).to_have_value("Be kind.")
    expect(page.locator("#unsaved")).to_be_visible()
    page.locator("[name=_save]").click()
    expect(page.locator(".messagelist .success")).to_be_visible()
    expect(page.locator("#unsaved")).to_be_hidden()
    assert (Identity.objects.get().terms, urlsplit(page.url).path) == ("Be kind.", IDENTITY)
