"""A pseudo-language with no ASCII letter in it, so that any which is left went past the catalogue.

It goes by Russian's code, which makes the dates, numbers and lists of Django and of the browser
differ from English too.
"""

import ast
import json
import re
import string
import subprocess
from importlib.util import find_spec
from pathlib import Path

CODE = "ru"
MIRRORED = "he"
"""The same words under the code of a language that runs from right to left."""
PLURALS = (
    "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : "
    "n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);"
)
FORM_MARKS = "¹²³"
LETTERS = "áƀçďéƒğĥíĵķĺɱñóþɋŕšţúṽŵẋýž"

_DISGUISE = str.maketrans(string.ascii_letters, LETTERS + LETTERS.upper())
_NOT_WORDS = re.compile(r"(%%|%(?:\(\w+\))?[.\d]*[a-z]|\{[^{}]*\}|</?[a-z][^>]*>|&#?\w+;)")
_FIELD = re.compile(r'^(msgctxt|msgid|msgid_plural) ((?:".*"\n)+)', re.MULTILINE)


def disguised(text):
    parts = _NOT_WORDS.split(text)
    return "".join(part if n % 2 else part.translate(_DISGUISE) for n, part in enumerate(parts))


def messages(path):
    """Each one's plural or None, by its context and its text."""
    found = {}
    for entry in path.read_text(encoding="utf-8").split("\n\n"):
        fields = {name: ast.literal_eval(f"({text})") for name, text in _FIELD.findall(entry)}
        if fields.get("msgid"):
            found[fields.get("msgctxt"), fields["msgid"]] = fields.get("msgid_plural")
    return found


def _libraries_messages(domain):
    found = {}
    for library in ("django", "allauth"):
        folder = Path(find_spec(library).origin).parent
        for path in folder.glob(f"**/locale/en/LC_MESSAGES/{domain}.po"):
            found |= messages(path)
    return found


def _entry(context, text, plural):
    fields = {"msgctxt": context, "msgid": text, "msgid_plural": plural}
    if plural is None:
        fields["msgstr"] = disguised(text)
    else:
        for n, mark in enumerate(FORM_MARKS):
            # The mark goes after the last word, as msgfmt wants line ends left as they are.
            form = disguised(plural if n else text)
            fields[f"msgstr[{n}]"] = re.sub(r"(?=\s*\Z)", mark, form, count=1)
    return "".join(
        f"{name} {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in fields.items()
        if value is not None
    )


def build(folder):
    """Makes `folder`, which holds the extracted templates, fit for LOCALE_PATHS."""
    header = f"Content-Type: text/plain; charset=UTF-8\nPlural-Forms: {PLURALS}\n"
    (compiled := folder / CODE / "LC_MESSAGES").mkdir(parents=True)
    for template in folder.glob("*.pot"):
        known = _libraries_messages(template.stem) | messages(template)
        entries = (_entry(*key, plural) for key, plural in known.items())
        catalogue = "\n".join([f'msgid ""\nmsgstr {json.dumps(header)}\n', *entries])
        command = ["msgfmt", "-o", compiled / f"{template.stem}.mo", "-"]
        subprocess.run(command, input=catalogue.encode(), check=True)
    (folder / MIRRORED).symlink_to(folder / CODE)


def settings_for(code, folder):
    """Of a site that speaks this language alone."""
    return {"LANGUAGE_CODE": code, "LANGUAGES": [(code, code)], "LOCALE_PATHS": [folder]}
