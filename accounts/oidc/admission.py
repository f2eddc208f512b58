"""Who gets a new account by single sign-on: those whom THREEFALL_OIDC_ALLOW names."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings

GROUP = "group:"


def admits(*claim_sets: Mapping[str, Any]) -> bool:
    """Checks each set of claims alone, so that one cannot verify the other's email address."""
    rules = {rule if rule.startswith(GROUP) else _folded(rule) for rule in settings.OIDC_ALLOW}
    return "anyone" in rules or any(rules & _rules_met_by(claims) for claims in claim_sets)


def domains_and_groups(*claim_sets: Mapping[str, Any]) -> list[str]:
    """The rules that would admit this person. It is for the log, so it has no email address."""
    met = {rule for claims in claim_sets for rule in _rules_met_by(claims)}
    return sorted(rule for rule in met if rule.startswith(("@", GROUP)))


def needs_groups() -> bool:
    return any(rule.startswith(GROUP) for rule in settings.OIDC_ALLOW)


def _rules_met_by(claims: Mapping[str, Any]) -> set[str]:
    groups, address = claims.get("groups"), claims.get("email")
    listed = groups if isinstance(groups, list) else [groups]
    met = {GROUP + group for group in listed if isinstance(group, str)}
    is_verified = str(claims.get("email_verified")).lower() == "true"  # Some providers send text.
    if is_verified and isinstance(address, str) and "@" in address and ":" not in address:
        met |= {_folded(address), _folded(address[address.rindex("@") :])}
    return met


def _folded(address: str) -> str:
    """Lower-cases only ASCII. Unicode's rules would map look-alike letters to a domain's own."""
    return address.encode(errors="replace").lower().decode()
