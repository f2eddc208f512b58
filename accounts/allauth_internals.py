"""Every import from allauth's `internal` packages, which may change in any version.

This loads the libraries for passkeys, so only lazily imported views may use it.
"""

from allauth.account.internal.stagekit import get_pending_stage
from allauth.mfa.base.internal.flows import delete_and_cleanup
from allauth.mfa.recovery_codes.internal.flows import generate_recovery_codes
from allauth.mfa.totp.internal.auth import SECRET_SESSION_KEY
from allauth.mfa.webauthn.internal.auth import (
    begin_authentication,
    begin_registration,
    parse_registration_response,
)
from allauth.socialaccount.internal.statekit import get_states

__all__ = [
    "SECRET_SESSION_KEY",
    "begin_authentication",
    "begin_registration",
    "delete_and_cleanup",
    "generate_recovery_codes",
    "get_pending_stage",
    "get_states",
    "parse_registration_response",
]
