"""What accounts/signing_in/ relies on in allauth, which has no public way to say how long to wait.

A failure here means that allauth has changed, and that the file which it names must follow.
"""

import pytest
from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context, ratelimit
from django.contrib.auth.models import AnonymousUser

from accounts.signing_in import limits

COUNTERS = "allauth keeps its counters in another way than accounts/signing_in/limits.py expects."


@pytest.fixture
def post(db, rf, settings):
    settings.ACCOUNT_RATE_LIMITS = {"reset_password": "2/10m/key", "login_failed": "1/5m/key"}
    request = rf.post("/")
    request.user, request.session = AnonymousUser(), {}
    with context.request_context(request):
        yield request


def use(request):
    return ratelimit.consume(request, action="reset_password", key="a")


def test_the_wait_is_read_from_allauths_counters(post):
    assert use(post)
    assert limits.seconds_to_wait(post, "reset_password", "a") == 0, COUNTERS
    assert use(post)
    assert 0 < limits.seconds_to_wait(post, "reset_password", "a") <= 600, COUNTERS


def test_a_refund_gives_one_use_back(post):
    assert [use(post), use(post)] == [True, True]

    limits.refund(post, "reset_password", "a")

    assert [use(post), use(post)] == [True, False], COUNTERS


def test_failed_sign_ins_are_counted_under_the_key_that_the_adapter_asks_for(post):
    changed = "allauth names its count of failures otherwise than accounts/signing_in/adapter.py."
    adapter = DefaultAccountAdapter()
    assert hasattr(adapter, "_get_login_attempts_cache_key"), changed

    adapter.pre_authenticate(post, username="ada")

    key = adapter._get_login_attempts_cache_key(post, username="ada")
    assert limits.seconds_to_wait(post, "login_failed", key) > 0, changed
