"""Pages and sockets agree on whether a session is still good."""

import pytest
from django.utils import timezone

from accounts.models import Device, Player
from accounts.sessions.validity import players_of

CHANGES = {
    "nothing": lambda settings: None,
    "expiry": lambda settings: Device.objects.update(expire_date=timezone.now()),
    "switching off": lambda settings: Player.objects.update(is_active=False),
    "a new password": lambda settings: Player.objects.update(password="another"),
    "no guest play": lambda settings: setattr(settings, "GUESTS", False),
}
OUTLASTS = {
    "guest": {"nothing", "a new password", "expiry"},
    "account": {"nothing", "no guest play"},
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("who", OUTLASTS)
def test_pages_and_sockets_agree(browser, owner, settings, who, change):
    browser.start() if who == "guest" else browser.sign_in()
    key = browser.session.session_key

    CHANGES[change](settings)

    for_a_socket, for_a_page = bool(players_of([key])), bool(browser.player)
    assert for_a_socket == for_a_page == (change in OUTLASTS[who])
