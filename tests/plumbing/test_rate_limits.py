import pytest
from django.utils.translation import gettext_lazy

from plumbing.rate_limits import network_of, with_advice


@pytest.mark.parametrize(
    ("address", "network"),
    [
        ("192.0.2.7", "192.0.2.7"),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
        ("fe80::1%eth0", "fe80::"),
        ("no address", "no address"),
        ("", ""),
    ],
)
def test_an_ipv6_address_counts_as_its_network(address, network):
    assert network_of(address) == network


@pytest.mark.parametrize(
    ("seconds", "wait"),
    [
        (0, "a minute"),
        (60, "a minute"),
        (61, "2 minutes"),
        (7200, "120 minutes"),
        (7201, "3 hours"),
    ],
)
def test_a_wait_is_rounded_up(seconds, wait):
    assert with_advice(gettext_lazy("No."), seconds) == f"No. Try again in {wait}."
