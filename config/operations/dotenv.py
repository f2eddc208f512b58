"""`python -m config.operations.dotenv FILE` stops at a variable in .env that would be ignored."""

import re
import sys
from pathlib import Path

from config.environment import COMPOSE_VARIABLES, VARIABLES, BadSetting, refuse_misspelt

_ASSIGNMENT = re.compile(r"^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*\S", re.MULTILINE)
_REFERENCE = re.compile(r"\$\{?(\w+)")


def main(file: Path) -> None:
    names, known = _ASSIGNMENT.findall(_text_of(file)), [*VARIABLES, *COMPOSE_VARIABLES]
    try:
        refuse_misspelt(names, known)
    except BadSetting as error:
        sys.exit(f"{file.name}: {error}")
    # The host's own compose files may pass on more than ours do.
    compose_files = [*file.parent.glob("*.y*ml"), *file.parent.glob("deploy/*.yml")]
    passed_on = set(_REFERENCE.findall("\n".join(map(_text_of, compose_files))))
    for name in names:
        if name in known and name not in passed_on:
            sys.exit(
                f"{file.name}: {name} would be ignored, as the compose stack sets it itself. "
                "Remove it, or pass it on in docker-compose.override.yml."
            )


def _text_of(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace") if file.is_file() else ""


if __name__ == "__main__":
    main(Path(sys.argv[1]))
