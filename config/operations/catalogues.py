"""Compiling the translations, so that no gettext program is needed and no .mo file is shipped."""

import os
from pathlib import Path

import polib
from django.conf import settings


def compile_all() -> None:
    for source in settings.CATALOGUES.glob("*/LC_MESSAGES/*.po"):
        name = source.relative_to(settings.CATALOGUES).with_suffix(".mo")
        compiled = Path(settings.LOCALE_PATHS[0], name)
        content = polib.pofile(str(source)).to_binary()
        if not compiled.exists() or compiled.read_bytes() != content:
            compiled.parent.mkdir(parents=True, exist_ok=True)
            # A process of the previous version may read it at any moment.
            (partial := compiled.with_suffix(f".{os.getpid()}")).write_bytes(content)
            partial.replace(compiled)
