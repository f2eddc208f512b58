"""Single sign-on with providers that behave as real ones are documented to."""

from base64 import b64encode
from urllib.parse import parse_qs, urlsplit

import pytest
from flask import jsonify, request

from accounts.models import Player
from tests.support.clients import PASSWORD
from tests.support.oidc import Provider, target_of

SET_PASSWORD = "/accounts/password/set/"
SECRET = "a b+c%"
LOGINS = {
    "encoded": "Basic " + b64encode(b"threefall:a+b%2Bc%25").decode(),
    "plain": "Basic " + b64encode(f"threefall:{SECRET}".encode()).decode(),
    "body": None,
}


@pytest.fixture
def provider(settings):
    """Of the test's own, to change."""
    with Provider() as provider:
        provider.settings["secret"] = SECRET
        settings.OIDC = provider.settings
        yield provider


def asked_by(page):
    return {key: value for key, [value] in parse_qs(urlsplit(target_of(page)).query).items()}


@pytest.mark.parametrize("signed_in_ago", [3600, None])
def test_whoever_finds_the_provider_signed_in_cannot_take_the_account_over(
    browser, provider, through, signed_in_ago
):
    through(browser, subject := provider.person())
    browser.post("/accounts/logout/")
    provider.signed_in_ago = signed_in_ago  # It ignores the prompt.

    through(browser, subject)

    assert browser.get(SET_PASSWORD).url.startswith("/accounts/reauthenticate/")
    refusal = through(browser, subject, "prove/")
    assert (refusal.status_code, "set a password for you" in refusal.text) == (403, True)
    browser.post(SET_PASSWORD, dict.fromkeys(["password1", "password2"], PASSWORD))
    browser.post("/accounts/delete/")
    assert not Player.objects.get().has_usable_password()


def test_a_password_from_the_host_is_a_proof_where_the_provider_gives_none(
    browser, provider, through
):
    provider.signed_in_ago = None
    through(browser, subject := provider.person())
    (player := browser.player).set_password(PASSWORD)
    player.save()
    through(browser, subject)

    browser.post("/accounts/reauthenticate/", {"password": PASSWORD})

    assert browser.get("/accounts/name/").status_code == 200


@pytest.mark.parametrize(
    ("supported", "prompt"),
    [(None, "login"), (["none", "consent", "select_account"], "select_account"), (["none"], None)],
)
def test_after_a_sign_out_the_provider_is_asked_who_is_there(
    browser, provider, through, supported, prompt
):
    provider.discovery = {"prompt_values_supported": supported}
    assert not asked_by(browser.post("/accounts/oidc/")).keys() & {"prompt", "max_age"}
    through(browser, provider.person())

    browser.post("/accounts/logout/")

    asked = asked_by(browser.post("/accounts/oidc/"))
    assert (asked.get("prompt"), asked["max_age"]) == (prompt, "0")


def test_a_provider_that_refuses_a_prompt_is_asked_with_the_next(browser, provider, through):
    through(browser, provider.person())
    browser.post("/accounts/logout/")
    page, prompts = browser.post("/accounts/oidc/"), []

    while page.status_code == 200:
        prompts.append((asked := asked_by(page)).get("prompt"))
        refusal = {"error": "invalid_request", "state": asked["state"]}
        page = browser.get("/accounts/oidc/callback/", refusal)

    assert (prompts, page.status_code) == (["login", "select_account", None], 503)


@pytest.mark.parametrize(
    ("claims", "gets_in"),
    [
        ({"email": "Grace@Example.org", "email_verified": True}, True),
        ({"email": "ada@example.com", "email_verified": "true"}, True),
        ({"groups": ["staff", "players"]}, True),
        ({"email": "grace@example.org"}, False),
        ({"email": "grace@example.org", "email_verified": "false"}, False),
        ({"email": "grace@example.com", "email_verified": True}, False),
        ({"email": "grace@evil.example.org", "email_verified": True}, False),
        ({"email": "grace@example.org@evil.test", "email_verified": True}, False),
        ({"email": "grace@\u212aent.test", "email_verified": True}, False),
        ({"groups": "players2"}, False),
    ],
)
def test_the_list_decides_who_gets_an_account(
    browser, provider, through, settings, claims, gets_in
):
    settings.OIDC_ALLOW = ["@example.org", "@kent.test", "Ada@example.com", "group:players"]

    answer = through(browser, provider.person(**claims))

    assert (answer.status_code, Player.objects.exists()) == (302 if gets_in else 403, gets_in)


def test_the_log_says_why_someone_was_refused(browser, provider, through, settings, caplog):
    settings.OIDC_ALLOW = ["@example.org"]

    through(browser, provider.person(email="eve@example.com", email_verified=True, groups=["a"]))

    assert "['@example.com', 'group:a']" in caplog.text
    assert "eve@" not in caplog.text


def test_linked_accounts_keep_working_whatever_the_list_says(
    browser, other_browser, provider, through, settings, owner
):
    settings.OIDC_ALLOW = ["nobody"]
    subject = provider.person()
    assert through(other_browser, subject).status_code == 403
    browser.sign_in()

    through(browser, subject, "link/")
    through(other_browser, subject)

    assert other_browser.player == owner


@pytest.mark.parametrize(
    ("listed", "tried"),
    [
        (None, ["encoded"]),
        (["client_secret_basic", "client_secret_post"], ["encoded"]),
        (["client_secret_basic", "client_secret_post"], ["encoded", "body"]),
        (None, ["encoded", "body"]),
        (["client_secret_post"], ["body"]),
        (["client_secret_basic"], ["encoded", "plain"]),
    ],
)
def test_the_secret_is_sent_in_the_way_that_the_client_is_registered_for(
    browser, provider, through, listed, tried
):
    provider.discovery, seen = {"token_endpoint_auth_methods_supported": listed}, []

    @provider.app.before_request
    def accept_only_the_last():
        if request.path == "/oauth2/token":
            seen.append(request.headers.get("Authorization"))
            assert ("client_secret" in request.form) == (seen[-1] is None)
            if seen[-1] != LOGINS[tried[-1]]:
                return jsonify(error="invalid_client"), 401
        return None

    through(browser, provider.person())

    assert (seen, bool(browser.player)) == ([LOGINS[way] for way in tried], True)


def test_another_issuer_is_found_before_leaving_and_named_in_the_log(browser, provider, caplog):
    provider.discovery = {"issuer": "https://login.example.org/{tenantid}/v2.0"}

    assert browser.post("/accounts/oidc/").status_code == 503

    assert "calls itself 'https://login.example.org/{tenantid}/v2.0'" in caplog.text


def test_the_log_says_what_is_wrong_with_a_token(browser, provider, through, caplog):
    provider.discovery = {"issuer": f"{provider.url}/"}

    assert through(browser, provider.person()).status_code == 503

    assert "Invalid issuer" in caplog.text


def test_an_endpoint_may_have_a_query_and_user_info_is_optional(browser, provider, through):
    endpoint = f"{provider.url}/oauth2/authorize?p=school"
    provider.discovery = {"authorization_endpoint": endpoint, "userinfo_endpoint": None}
    asked = asked_by(browser.post("/accounts/oidc/"))

    through(browser, provider.person(name="Ada"))

    assert (asked["p"], asked["client_id"]) == ("school", "threefall")
    assert browser.player.username == "Ada"
