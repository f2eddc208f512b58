"""What a player may be called, and when two names are the same."""

import re
import secrets
import unicodedata
from collections.abc import Iterator
from itertools import count, islice

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

LONGEST = 60
TAKEN = gettext_lazy("That name is taken. Choose another.")

_SIGNS = " .-_'@+"
# Unicode counts these fillers and selectors as letters or marks, but they draw nothing.
_BLANKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U00016fe4\U000e0100-\U000e01ef]"
)


def for_a_guest() -> str:
    return f"guest:{secrets.token_hex(12)}"  # No real name may hold a colon.


def tidy(name: str) -> str:
    """The name as it is stored and shown."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def key_of(name: str) -> str:
    """Names with the same key are the same name. Folding can undo NFKC, hence the second pass."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return tidy(unicodedata.normalize("NFKC", folded))


def validate_name(name: str) -> None:
    if len(name) <= LONGEST:  # Normalisation expands some characters to two.
        MaxLengthValidator(LONGEST)(tidy(name))
    name = unicodedata.normalize("NFKC", name).strip()
    for character in name:
        kind = unicodedata.category(character)[0]
        if character in _SIGNS or (kind == "P" and not character.isascii()):
            continue
        if kind in "CZ" or _BLANKS.match(character):
            raise ValidationError(
                _("The name holds an invisible character (%(code)s). Type it afresh.")
                % {"code": f"U+{ord(character):04X}"}
            )
        if kind not in "LMN":
            raise ValidationError(
                _("A name cannot hold “%(sign)s”. Use letters, digits, spaces and . - _ ' @ +")
                % {"sign": character}
            )
    if not any(character.isalnum() for character in name):
        raise ValidationError(_("A name needs at least one letter or digit."))


def nearest(text: str) -> str:
    """Turns a name from another system into a valid one. The result may be empty."""
    allowed = (letter for letter in tidy(text) if _is_valid(f"a{letter}a"))
    name = tidy("".join(islice(allowed, LONGEST)))
    name = name[:LONGEST].strip()
    return name if _is_valid(name) else ""


def numbered(name: str) -> Iterator[str]:
    """Ada, Ada 2, Ada 3 and so on."""
    yield name
    for number in count(2):
        yield f"{name[: LONGEST - len(str(number)) - 1].strip()} {number}"


def _is_valid(name: str) -> bool:
    try:
        validate_name(name)
    except ValidationError:
        return False
    return True
