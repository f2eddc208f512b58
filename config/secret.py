"""Secrets that are generated on first use and then kept in a file."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def kept_secret(path: Path) -> str:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            # Of several processes starting at once, one makes the link and all read its secret.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
