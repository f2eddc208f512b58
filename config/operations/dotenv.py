"""`python -m config.operations.dotenv FILE` stops at a misspelt variable in compose's .env."""

import re
import sys
from pathlib import Path

from config.environment import COMPOSE_VARIABLES, VARIABLES, BadSetting, refuse_misspelt

_ASSIGNMENT = re.compile(r"^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*\S", re.MULTILINE)


def main(file: Path) -> None:
    text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    try:
        refuse_misspelt(_ASSIGNMENT.findall(text), [*VARIABLES, *COMPOSE_VARIABLES])
    except BadSetting as error:
        sys.exit(f"{file.name}: {error}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
