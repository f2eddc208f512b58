"""The pages for operators, so that tests run the commands that operators read."""

import re

from tests.support.sites import ROOT

PAGES = ("hosting", "backups", "limits")
MANUAL = "\n".join((ROOT / "docs" / f"{page}.md").read_text() for page in PAGES)


def _blocks(heading):
    section = re.search(rf"^#+ {heading}\n(.*?)(^#|\Z)", MANUAL, re.DOTALL | re.MULTILINE)[1]
    return re.findall(r"```sh\n(.*?)```", section, re.DOTALL)


def scripts(heading, compose=False):
    """The section's shell blocks, either those for docker compose or the others."""
    return [block for block in _blocks(heading) if ("docker compose" in block) == compose]
