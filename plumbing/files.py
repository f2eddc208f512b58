import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO


def opened(name: str) -> AbstractContextManager[BinaryIO]:
    """A command's FILE, for reading. "-" is standard input, which stays open."""
    return nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb")
