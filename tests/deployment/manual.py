"""The commands of docs/hosting.md, so that tests run what operators read."""

import re

from tests.support.sites import ROOT

MANUAL = (ROOT / "docs" / "hosting.md").read_text()


def scripts(heading, compose=False):
    """The section's shell blocks, either those for docker compose or the others."""
    section = MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    blocks = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    return [block for block in blocks if ("docker compose" in block) == compose]
