"""Every form on any page: pressed twice on a slow link, sent twice, and sent again after Back."""

import re
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
import requests
from django.urls import resolve
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import expect

from games.marbles.levels.shipped import shipped_levels
from tests.browser.wire import Wire
from tests.support.clients import PASSWORD
from tests.support.sites import ROOT
from tests.sweeps import pages

pytestmark = pytest.mark.once

NEW_PASSWORD = "a wholly new secret"
TYPED = {
    "username": "Newcomer",
    "login": "Rival",
    "password": PASSWORD,
    "oldpassword": PASSWORD,
    "password1": NEW_PASSWORD,
    "password2": NEW_PASSWORD,
    "email": "new@example.org",
    "name": "Helpers",
    "nickname": "Visitor",
    "title": "A new title",
    "user": "1",
    "layout": shipped_levels()[4]["layout"],
    "starts_at_0": "2998-01-01",
    "starts_at_1": "12:00:00",
    "ends_at_0": "2998-01-02",
    "ends_at_1": "12:00:00",
}
TYPED_AT = {
    "/admin/login/": {"username": "Admin"},
    "/admin/password_change/": {
        "old_password": PASSWORD,
        "new_password1": NEW_PASSWORD,
        "new_password2": NEW_PASSWORD,
    },
    "/admin/competitions/": {"game": "blocks", "layout": ""},
}
# These need a device, the provider, a code or an unlisted player. Their own tests have them.
ELSEWHERE = ":has([name=code], [name=credential]), [action*='/oidc/']"
VIEWS_ELSEWHERE = {"add_app", "passkey_add", "account_set_password", "join", "competitions:place"}
OTHERS_VIEWS = {
    "account_login": "visitor",
    "rankings:join": "newcomer",
    "sign_out_elsewhere": "newcomer",
    "admin:games_level_test_play": "reader",
}
BUTTONS = (
    f":is(form[method=post]:not({ELSEWHERE}) :is(button:not([type=button]), [type=submit]),"
    " [hx-post])"
)
OFFERS = r'method="post"|name="\w+" value|/\w+/">|data-opens="s\w+|hidden>See the result'
ASKS_FIRST = """button => button.matches("[data-question], [data-question] *")
    || button.matches("[data-new-round] *")
    && !!document.querySelector("#see-result[hidden]")
    && JSON.parse(document.querySelector("#state").textContent).moves > 0"""
STAYS = "button => button.matches('[hx-post], [data-stays], [action$=\"/download/\"] *')"
VOLATILE = re.compile(
    r"_at$|_ms$|date|_time$|last_login|seed|key$|token|password|session_data|auth_hash|setup"
    r"|edition|effort|hasty_wins|preparation|deadline|origin_url|preferences|position|top_score"
    r"|^code$|solution|^mu$|sigma"
    r"|^data$|browser|barred|saved_start_id"
)
BOOKKEEPING = re.compile(
    "sqlite_|games_usage|games_savedstart|threefall_cache|config_|rankings_b|django_migrations"
)
REPLACED = re.compile("accounts_device|'recovery_codes'")
"""Rows that a second press, on a page which shows what the first one did, is meant to replace."""
ASIDE = "/static/img/logo.svg"
"""An address of the site's that runs no script and opens no socket."""
RANDOM = re.compile(r"[0-9a-f]{24}|(?<=/b/)[0-9a-f]{16}|(?<=/watch/)[\w-]+")


class Case(NamedTuple):
    who: str
    path: str
    opener: int | None
    button: int
    action: str | None
    """In the admin's lists."""


def buttons(page, opener):
    return page.locator(f"{'' if opener is None else 'dialog[open] '}{BUTTONS}:visible")


def find_cases(page, world, who):
    """One for each kind of page, URL that it posts to, and button."""
    in_admin, found, seen = who in ("admin", "reader"), {}, set()
    for route in world.routes():
        at_the_door = route.path == "/admin/login/"
        if route.path.startswith("/admin/") != in_admin and not at_the_door:
            continue
        if who == "newcomer" and re.match(r"/accounts/.*%\(key", route.template):
            continue  # The owner's mailed links would sign them out.
        answer = page.request.get(route.path)
        is_here = urlsplit(answer.url).path == route.path or "set-password" in answer.url
        if not (is_here and pages.is_a_page(answer)):
            continue
        # Pages of one kind that offer the same are looked at once.
        offers = re.findall(OFFERS, answer.text())
        posts = (
            'method="post"' in offers or 'data-opens="share' in offers or "round_id" in route.values
        )
        if not posts or (look := (route.template, *sorted(set(offers)))) in seen:
            continue
        seen.add(look)
        has_dialogs = who == "owner" and route.values.keys() & {"round_id", "key"}
        pages.load(page, route.path)
        for opener in [None, *(with_forms(page) if has_dialogs else ())]:
            if opener is not None:
                pages.open_dialog(page, opener)
            actions = page.locator("[name=action] option:not([value=''])").evaluate_all(
                "options => options.map((option) => option.value)"
            )
            for number, (target, name) in enumerate(describe(buttons(page, opener))):
                for action in actions if name == "index" else [None]:
                    case = Case(who, route.path, opener, number, action)
                    found.setdefault(kind_of(case, target, name), case)
            if opener is not None:
                page.keyboard.press("Escape")
    return found


def kind_of(case, target, button):
    """Of the cases that agree in this, one is tried. Signing out is one form on every page."""
    view = resolve(urlsplit(target).path).view_name
    page = "" if view.endswith("logout") else resolve(case.path).view_name
    return page, view, button, case.action


def with_forms(page):
    """The openers of the dialogs that can hold one."""
    opened = pages.dialogs(page)
    return [number for number, name in enumerate(opened) if name not in ("help", "preferences")]


def describe(buttons):
    return buttons.evaluate_all(
        """buttons => buttons.map((button) => [
            new URL(button.getAttribute("hx-post") ?? button.getAttribute("formaction")
                ?? button.form.getAttribute("action") ?? "", location).href,
            ["link", "challenge", "action"].includes(button.name) ? button.value : button.name,
        ])"""
    )


class Trial:
    """One case, tried again and again on the site as it first stood."""

    def __init__(self, site, wire, page, cookies, start):
        self.site, self.wire, self.page = site, wire, page
        self.cookies, self.start = cookies, start
        self.loaded = sqlite3.connect(":memory:")
        """The site once the page had loaded, which may have begun a session."""

    def begin(self, case):
        self.rewind(self.start)
        self.page.context.clear_cookies()
        self.page.context.add_cookies(self.cookies)
        pages.load(self.page, case.path, case.opener)
        with closing(sqlite3.connect(self.site.database, timeout=30)) as database:
            database.backup(self.loaded)
        return self.fill_in(case)

    def rewind(self, snapshot):
        if not self.page.url.endswith(ASIDE):
            self.page.goto(ASIDE)
            self.page.evaluate("sessionStorage.clear(), localStorage.clear()")
        with closing(sqlite3.connect(self.site.database, timeout=30)) as database:
            snapshot.backup(database)

    def fill_in(self, case):
        """Gives the button."""
        button = buttons(self.page, case.opener).nth(case.button)
        typed = TYPED | next((v for at, v in TYPED_AT.items() if case.path.startswith(at)), {})
        button.evaluate(
            """({form}, [typed, action]) => {
                for (const field of form?.elements ?? []) {
                    if (field.name === "player") field.selectedIndex = field.length - 1;
                    if (field.type === "hidden" || !(field.name in typed)) continue;
                    field.value = typed[field.name];
                    field.dispatchEvent(new Event("input", {bubbles: true}));
                }
                if (!action) return;
                form.elements.action.value = action;
                [...form.querySelectorAll("[name=_selected_action]")].at(-1).click();
            }""",
            [typed, case.action],
        )
        if button.evaluate(ASKS_FIRST):
            stays = button.evaluate(STAYS)
            button.press("Enter")
            pages.finish_rising(self.page)
            button = self.page.locator("#confirm [value=yes]")
            button.evaluate("(yes, stays) => yes.toggleAttribute('data-stays', stays)", stays)
        button.scroll_into_view_if_needed()
        return button

    def press(self, button, times):
        """Playwright's own click would wait for the first one's page. Gives the POST."""
        box, devtools = button.bounding_box(), self.page.context.new_cdp_session(self.page)
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}
        posted = []
        self.page.on("request", note := lambda r: posted.append(r))
        stays = button.evaluate(STAYS)
        self.page.evaluate("window.oldPage = location.pathname")
        self.wire.post_seconds = 0.3 if times > 1 else 0
        with (
            self.page.expect_response(lambda r: r.request.method == "POST")
            if stays
            else nullcontext()
        ):
            for count in range(1, times + 1):
                self.page.wait_for_timeout(150 if count > 1 else 0)
                for kind in ("mousePressed", "mouseReleased"):
                    devtools.send(
                        "Input.dispatchMouseEvent", at | {"type": kind, "clickCount": count}
                    )
        if not stays:
            # A puzzle's page shows the next one in place.
            self.page.wait_for_function("() => window.oldPage !== location.pathname", polling=20)
            self.page.wait_for_load_state()
        expect(self.page.locator(".htmx-request")).to_have_count(0)
        self.wire.post_seconds = 0
        self.page.remove_listener("request", note)
        devtools.detach()
        with_a_token = (r for r in posted if "csrfmiddlewaretoken" in body_of(r))
        return None if stays else next(with_a_token, None)

    def stored(self):
        """Every row, without what differs from run to run."""
        rows = []
        with closing(sqlite3.connect(self.site.database, timeout=30)) as database:
            for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
                if not BOOKKEEPING.match(table):
                    cursor = database.execute(f'SELECT * FROM "{table}"')
                    steady = [not VOLATILE.search(column[0]) for column in cursor.description]
                    for row in cursor:
                        kept = [value for value, wanted in zip(row, steady, strict=True) if wanted]
                        rows.append(RANDOM.sub("…", f"{table} {kept}"))
        return sorted(rows)

    def shown(self):
        said = ".message:not(:empty), .messagelist li, .errorlist, .errornote, h1, #note"
        words = self.page.locator(said).all_inner_texts()
        signed_in = self.page.request.get("/accounts/").text().partition("<h1>")[2][:80]
        return RANDOM.sub("…", repr((urlsplit(self.page.url).path, words, signed_in)))


def body_of(request):
    return (request.post_data_buffer or b"").decode(errors="replace")


def send_twice_at_once(post):
    """As a browser that has lost the first answer does. Gives both."""
    headers = {name: post.all_headers()[name] for name in ("cookie", "content-type", "origin")}
    url, body = post.url, post.post_data_buffer

    def send(_):
        with requests.Session() as http:
            http.trust_env = False
            answer = http.post(url, body, headers=headers, allow_redirects=False, timeout=60)
        return answer.status_code, answer.headers.get("Location"), dict(answer.cookies)

    with ThreadPoolExecutor(2) as senders:
        return list(senders.map(send, range(2)))


def differences(rows, others):
    return list(Counter(rows) - Counter(others) | Counter(others) - Counter(rows))


def try_out(trial, case):
    post = trial.press(trial.begin(case), 1)
    once = trial.stored(), trial.shown()
    assert "errorlist" not in trial.page.content(), f"Give {case} values that it accepts: {once[1]}"

    if post:
        trial.rewind(trial.loaded)
        first, second = send_twice_at_once(post)
        assert first == second or first[0] == second[0] == 200, case
        assert not differences(trial.stored(), once[0]), case

    trial.press(trial.begin(case), 2)
    assert trial.shown() == once[1], case
    assert not differences(trial.stored(), once[0]), case

    if post:
        go_back_and_send_again(trial, case, post.url, once[0])


def go_back_and_send_again(trial, case, target, stored):
    """The page that Back brings up offers the form again only if that is safe."""
    page = trial.page
    page.go_back()
    if page.url.endswith(ASIDE):  # The form led to its own page, and left no step to go back to.
        return
    pages.settle(page)
    if case.opener is not None and case.opener < len(pages.dialogs(page)):
        pages.open_dialog(page, case.opener)
    offered = describe(buttons(page, case.opener))[case.button : case.button + 1]
    is_same = offered and urlsplit(offered[0][0]).path == urlsplit(target).path
    assert not (is_same and case.path.endswith("/add/")), f"Back would add a twin in {case}"
    if is_same and not case.action:
        trial.press(trial.fill_in(case), 1)
        assert not re.search("form has expired|broke|Nothing is here", trial.shown()), case
    lost = {row for row in set(stored) - set(trial.stored()) if not REPLACED.search(row)}
    assert not lost, case


@pytest.mark.parametrize("who", ["owner", "guest", "visitor", "newcomer", "admin", "reader"])
def test_a_form_that_is_sent_twice_has_the_outcome_of_once(
    full_site, world, cookies_of, new_page, who
):
    cookies = cookies_of(who)
    with Wire(full_site.url) as wire, closing(sqlite3.connect(":memory:")) as start:
        page = new_page(base_url=wire.url, reduced_motion="reduce")
        page.on("dialog", lambda question: question.accept())
        with closing(sqlite3.connect(full_site.database)) as database:
            database.backup(start)
        page.context.add_cookies(cookies)
        found = find_cases(page, world, who)

        trial = Trial(full_site, wire, page, cookies, start)
        faults = []
        for case in found.values():
            try:
                try_out(trial, case)
            except (AssertionError, BrowserError) as fault:
                faults.append(f"{case} at {page.url}: {fault}")

    assert not faults, "\n\n".join(faults)
    assert found
    assert views_for(who) <= {view for _, view, *_ in found}


def views_for(who):
    """Every view that a template posts to must be tried: by the owner, unless it is another's."""
    posts_to = re.compile(r"""(?:action|hx-post)="\{% url '([\w:]+)'""")
    files = (ROOT / "frontend" / "templates").rglob("*.html")
    names = {name for file in files for name in posts_to.findall(file.read_text())}
    tried_by = {name: "admin" if name.startswith("admin:") else "owner" for name in names}
    return {
        name for name, role in (tried_by | OTHERS_VIEWS).items() if role == who
    } - VIEWS_ELSEWHERE
