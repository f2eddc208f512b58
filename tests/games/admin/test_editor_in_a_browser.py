"""The level editor as an admin uses it, against a real server."""

import re

import pytest
from playwright.sync_api import expect

from accounts.models import Device
from games.marbles.levels.proof import prove
from games.marbles.levels.publishing import save_draft
from games.models import Level, Purpose, Round
from tests.support.clients import PASSWORD, Visitor
from tests.support.positions import LAYOUT
from tests.support.rounds import new_player

ROWS = LAYOUT.split("/")


@pytest.fixture
def site(new_site):
    site = new_site()
    site.serve()
    return site


@pytest.fixture
def admin(site):
    player = new_player(is_staff=True, is_superuser=True)
    return Visitor(site.url).sign_in(player.username, PASSWORD)


@pytest.fixture
def page(site, admin, new_page):
    page = new_page(viewport={"width": 1280, "height": 1000})
    page.context.add_cookies(admin.browser_cookies)
    return page


def cell(page, name):
    return page.locator(f"[data-cell={name}]")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_admin_mends_checks_plays_and_publishes_while_a_player_carries_on(site, admin, page):
    level = Level.objects.get(number=1)
    old = level.current
    player = Visitor(site.url)
    with player.connect(player.start(level=1)) as under_way:
        under_way.play(*old.solution[:3])

        page.goto(f"{site.url}/admin/games/level/{level.pk}/change/")
        page.get_by_label("As text").fill("\n".join(ROWS).lower())
        expect(cell(page, "b1")).to_have_accessible_name("b1, green")
        cell(page, "b1").drag_to(cell(page, "c1"))
        expect(page.locator("#faults")).to_contain_text("a1, b1 and c1: three reds stand in a row")
        expect(page.locator("[data-fault]")).to_have_count(3)
        expect(page.locator("#count-R")).to_have_text("12")
        press(page, "Publish")
        expect(page.locator("#editor .errorlist")).to_contain_text("three reds")
        assert level.revisions.count() == 1

        expect(page.locator("[data-fault]")).to_have_count(3)
        cell(page, "b1").focus()
        page.keyboard.type("gb")
        expect(page.locator("#faults")).to_have_text("This layout obeys the rules of a level.")
        press(page, "Check")
        expect(page.locator("#progress")).to_be_visible()
        expect(page.locator("#findings")).to_contain_text("can be cleared in", timeout=180_000)
        expect(page.locator(".ladder tbody tr")).to_have_count(11)
        expect(page.locator("#replay .marble")).to_have_count(48)
        page.get_by_label("Move", exact=True).press("End")
        expect(page.locator("#replay .marble")).to_have_count(0)

        press(page, "Save and test play")
        page.wait_for_url(re.compile(r"/rounds/\d+/"))
        test_play = Round.objects.get(purpose=Purpose.TEST)
        first, *rest = prove(LAYOUT).solution
        name, way = first.split("-")
        expect(page.locator("[data-version]")).to_have_attribute("data-version", "0")
        cell(page, name).click()
        page.keyboard.press(f"Arrow{way.title()}")
        expect(page.locator("[data-version]")).to_have_attribute("data-version", "1")
        with admin.connect(test_play.pk) as socket:
            assert socket.play(*rest)["state"]["cleared"] == 48
        with player.connect(player.start(level=1)) as another:
            assert another.state["board"] == old.layout

        page.goto(site.url + test_play.origin_url)
        press(page, "Publish")
        expect(page.locator(".messagelist .success")).to_contain_text("Published")
        expect(page.locator("#revisions tbody tr")).to_have_count(2)

        assert under_way.play(*old.solution[3:])["state"]["cleared"] == 48
    with player.connect(player.start(level=1)) as fresh:
        assert fresh.state["board"] == LAYOUT
    assert Level.objects.get(number=1).current.effort
    assert "Traceback" not in site.servers[0].log


def test_a_new_level_is_generated_reshaped_and_pasted_over(site, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{site.url}/admin/games/level/add/")
    text = page.get_by_label("As text")
    page.get_by_label("Difficulty to generate").select_option(label="Like level 1")
    press(page, "Generate")
    expect(page.locator("#findings")).to_contain_text("Preparation 2, debt 0", timeout=180_000)

    sheet = "Mine\t\t\r\n" + "\r\n".join("\t".join(row) for row in ROWS).replace(".", "")
    page.evaluate("text => navigator.clipboard.writeText(text)", sheet)
    cell(page, "a1").press("ControlOrMeta+v")
    expect(page.locator("#findings")).to_be_empty()
    expect(page.locator("#canvas [data-colour]")).to_have_count(48)
    expect(page.locator("#count-P")).to_have_text("8")

    page.get_by_label("Swap").check()
    cell(page, "a1").drag_to(cell(page, "b1"))
    cell(page, "c1").press("Enter")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(text).to_have_value(re.compile("^GRYBPRG\n"))
    page.keyboard.press("ControlOrMeta+z")
    expect(text).to_have_value(re.compile("^GRBYPRG\n"))

    text.fill(LAYOUT.replace("G", "X", 1))
    expect(page.locator("#faults")).to_contain_text("Row 1, cell b1: “X” is not a colour")


def open_editor(page, site, level=None):
    page.goto(f"{site.url}/admin/games/level/{f'{level.pk}/change' if level else 'add'}/")
    expect(page.locator("#faults li").first).to_be_visible()
    return page.get_by_label("As text")


def on_the_board(page):
    page.wait_for_load_state()  # Its script puts unsaved work back.
    expect(page.locator("#canvas [data-colour]")).to_have_count(48)
    return "".join(
        page.locator("#canvas .well").evaluate_all(
            "wells => wells.map((well) => well.firstChild?.dataset.colour ?? '.')"
        )
    )


def back_from_a_test_play(page, meanwhile=lambda: None):
    press(page, "Save and test play")
    page.wait_for_url(re.compile(r"/rounds/\d+/"))
    meanwhile()
    page.go_back()


@pytest.mark.once
def test_back_from_a_test_play_never_overwrites_another_admins_draft(site, page):
    level, theirs = Level.objects.get(number=1), "Y" + LAYOUT[1:]
    open_editor(page, site, level).fill(LAYOUT)
    back_from_a_test_play(page, lambda: save_draft(Level.objects.get(number=1), theirs))

    assert on_the_board(page) == "".join(ROWS)
    press(page, "Publish")
    expect(page.locator(".errorlist")).to_contain_text("saved by someone else")
    assert Level.objects.get(number=1).draft == theirs

    press(page, "Discard it")
    expect(page.get_by_label("As text")).to_have_value(theirs.replace("/", "\n"))
    expect(page.locator("#unsaved")).to_be_hidden()


@pytest.mark.once
def test_back_from_a_new_levels_test_play_publishes_that_level(site, page):
    open_editor(page, site).fill(LAYOUT.lower())
    page.get_by_label("Title").fill("Mine")
    back_from_a_test_play(page)

    assert on_the_board(page) == "".join(ROWS)
    expect(page.locator("#unsaved")).to_be_hidden()
    press(page, "Publish")

    expect(page.locator(".messagelist .success")).to_contain_text("Published")
    assert Level.objects.get(title="Mine").current.layout == LAYOUT


@pytest.mark.once
def test_work_outlasts_the_end_of_a_sign_in_and_ctrl_z_takes_back_a_revision(site, admin, page):
    level = Level.objects.get(number=1)
    open_editor(page, site, level).fill(LAYOUT)
    Device.objects.all().delete()
    press(page, "Save draft")
    page.get_by_label("Name").fill(admin.name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")
    assert on_the_board(page) == "".join(ROWS)

    press(page, "Open in editor")
    expect(page.get_by_label("As text")).not_to_have_value(LAYOUT)
    page.keyboard.press("ControlOrMeta+z")
    press(page, "Save draft")

    expect(page.locator(".messagelist .success")).to_contain_text("Saved")
    assert Level.objects.get(number=1).draft == LAYOUT


@pytest.mark.once
def test_back_from_a_test_play_that_followed_a_refusal_opens_the_saved_layout(site, page):
    open_editor(page, site, Level.objects.get(number=1)).fill("RRR" + LAYOUT[3:])
    press(page, "Publish")
    expect(page.locator("#editor .errorlist")).to_be_visible()
    page.get_by_label("As text").fill(LAYOUT)
    expect(page.locator("#faults")).to_contain_text("obeys")
    back_from_a_test_play(page)

    assert on_the_board(page) == "".join(ROWS)
    expect(page.locator("#unsaved")).to_be_hidden()
    press(page, "Publish")
    expect(page.locator(".messagelist .success")).to_contain_text("Published")


@pytest.mark.once
def test_a_level_begun_from_a_packs_list_outlasts_the_end_of_a_sign_in(site, admin, page):
    page.goto(f"{site.url}/admin/games/level/?pack__id__exact={Level.objects.first().pack_id}")
    page.locator(".object-tools .addlink").click()
    expect(page.locator("#faults li").first).to_be_visible()
    page.get_by_label("As text").fill(LAYOUT)
    page.get_by_label("Title").fill("Mine")
    Device.objects.all().delete()
    press(page, "Save draft")
    page.get_by_label("Name").fill(admin.name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")

    assert on_the_board(page) == "".join(ROWS)
    expect(page.get_by_label("Title")).to_have_value("Mine")


@pytest.mark.once
def test_work_outlasts_a_reload_after_its_level_was_deleted(site, page):
    level = Level.objects.create(game_name="marbles", number=40, title="Doomed")
    open_editor(page, site, level).fill(LAYOUT)
    level.delete()
    page.on("dialog", lambda question: question.accept())

    page.reload()

    assert on_the_board(page) == "".join(ROWS)
    expect(page.get_by_text("This level was deleted")).to_be_visible()
    press(page, "Save draft")
    expect(page.locator(".messagelist .success")).to_be_visible()
    assert Level.objects.get(title="Doomed").draft == LAYOUT
