"""Against a real server and a local SMTP server."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from allauth.account.models import EmailAddress

from accounts.models import Device
from accounts.sessions.devices import SIGNED_IN_KEY
from accounts.sessions.store import SessionStore
from config.web.middleware import WRITES_AT_ONCE
from identity.models import Identity
from tests.support.clients import PASSWORD, Visitor
from tests.support.services import free_port

ADDRESS = "ada@example.org"
NEW = {"password1": "a brand new secret", "password2": "a brand new secret"}


@pytest.fixture
def ada(new_site, mailbox):
    return Visitor(new_site(EMAIL_URL=mailbox.url).serve().url).sign_up("Ada O'Neil")


def add(visitor, address=ADDRESS):
    return visitor.post("/accounts/email/", {"email": address, "action_add": ""})


def ask_for_reset(visitor, address=ADDRESS, **options):
    return visitor.post("/accounts/password/reset/", {"email": address}, **options)


def test_a_verified_address_resets_the_password(ada, mailbox):
    add(ada)
    assert (mailbox[-1]["To"], "Ada O'Neil" in mailbox[-1].get_content()) == (ADDRESS, True)
    forgetful = Visitor(ada.url)
    unverified, unknown = ask_for_reset(forgetful), ask_for_reset(forgetful, "who@example.org")
    assert len(mailbox) == 1

    ada.post(urlsplit(mailbox.link()).path)
    assert ADDRESS in ada.get("/accounts/").text
    known = ask_for_reset(forgetful, "Ada@Example.org")
    assert (
        known.headers["Location"] == unknown.headers["Location"] == unverified.headers["Location"]
    )

    link = urlsplit(mailbox.link()).path
    forgetful.post(urlsplit(forgetful.get(link).url).path, NEW)

    assert ADDRESS in forgetful.get("/accounts/").text
    assert "/accounts/login/" in ada.get("/accounts/").url
    assert "This link has expired" in ada.get(link).text
    assert ada.sign_in(ada.name, NEW["password1"]).get("/accounts/").url.endswith("/accounts/")


def test_mail_bears_the_sites_name(ada, mailbox):
    Identity.objects.create(pk=1, name=(name := 'Zoë’s "Club", <b> & Co'))
    add(ada)
    ada.post(urlsplit(mailbox.link()).path)
    ask_for_reset(Visitor(ada.url))

    assert len(mailbox) == 2
    for mail in mailbox:
        [sender] = mail["From"].addresses
        assert (sender.display_name, sender.addr_spec) == (name, "threefall@localhost")
        assert name in mail["Subject"]
        assert name in mail.get_content()


def test_links_ignore_the_host_header_and_a_removed_address_gets_none(ada, mailbox):
    add(ada)
    ada.post(urlsplit(mailbox.link()).path)

    ask_for_reset(ada, headers={"Host": "localhost:1", "Cookie": ada.cookie})
    assert mailbox.link().startswith(f"{ada.url}/accounts/password/reset/key/")

    ada.post("/accounts/email/", {"email": ADDRESS, "action_remove": ""})
    ask_for_reset(ada)
    assert len(mailbox) == 2


def test_the_address_is_behind_the_password_once_a_sign_in_is_old(new_site, mailbox, settings):
    site = new_site(EMAIL_URL=mailbox.url)
    ada = Visitor(site.serve().url).sign_up()
    settings.SECRET_KEY = (site.folder / "secret-key").read_text().strip()
    session = SessionStore(Device.objects.get().pk)
    session[SIGNED_IN_KEY] -= 3600
    session.save()

    assert add(ada).headers["Location"].startswith("/accounts/reauthenticate/")
    assert not mailbox

    ada.post("/accounts/reauthenticate/", {"password": PASSWORD})
    add(ada)
    assert len(mailbox) == 1


def resend(visitor):
    return visitor.post("/accounts/email/", {"email": ADDRESS, "action_send": ""})


def test_a_mail_server_that_is_down_gives_a_message_and_uses_up_no_tries(new_site):
    nowhere = f"smtp://127.0.0.1:{free_port()}"
    server = new_site(EMAIL_URL=nowhere, THREEFALL_RATE_LIMITS="on").serve()
    ada = Visitor(server.url).sign_up()

    for send in (add, resend, resend, resend):
        assert "could not be sent" in ada.get(send(ada).headers["Location"]).text
    EmailAddress.objects.update(verified=True)
    for _ in range(4):
        assert "could not be sent" in ada.get(ask_for_reset(ada).headers["Location"]).text
    assert "EMAIL_URL" in server.log


def test_past_the_limits_on_mail_the_page_says_how_long_to_wait(new_site, mailbox):
    server = new_site(EMAIL_URL=mailbox.url, THREEFALL_RATE_LIMITS="on").serve()
    ada = Visitor(server.url).sign_up()

    links = [send(ada) for send in (add, resend, resend, resend)]
    resets = [ask_for_reset(ada) for _ in range(4)]

    assert len(mailbox) == 3
    for answers in (links, resets):
        assert [answer.status_code for answer in answers] == [302, 302, 302, 429]
        assert "Try again in 10 minutes." in answers[-1].text


def test_a_mail_server_that_is_slow_holds_up_nobodys_form(new_site):
    with ThreadPoolExecutor(WRITES_AT_ONCE) as threads, ExitStack() as sockets:
        silent = sockets.enter_context(socket.create_server(("127.0.0.1", 0)))
        url = new_site(EMAIL_URL=f"smtp://127.0.0.1:{silent.getsockname()[1]}").serve().url
        senders = [Visitor(url).sign_up() for _ in range(WRITES_AT_ONCE)]
        waiting = [threads.submit(add, each, f"{each.name}@example.org") for each in senders]
        for _ in waiting:
            sockets.enter_context(silent.accept()[0])

        assert Visitor(url).start()

        assert not any(each.done() for each in waiting)
