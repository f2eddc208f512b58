"""The code by which a race is joined."""

import secrets

from plumbing.text import normalised

LENGTH = 6
ALPHABET = "ACDEFHJKMNPRTWXY34679"
"""It has none of 0 O Q, 1 I L, 2 Z, 5 S, 8 B or U V, and no G beside the 6."""

_SAME_SHAPES = str.maketrans(
    "\u0410\u0421\u0415\u041d\u041a\u041c\u0420\u0422\u0425\u0423\u0417", "ACEHKMPTXY3"
)
"""Someone with a Cyrillic keyboard types the letters that look the same."""


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def read(typed: str) -> str:
    """In any case, and with any spaces and dashes. Empty if no race can have such a code."""
    code = "".join(filter(str.isalnum, normalised(typed))).upper().translate(_SAME_SHAPES)
    return code if len(code) == LENGTH and set(code) <= set(ALPHABET) else ""
