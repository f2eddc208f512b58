"""QR codes, as pictures that need no request."""

from base64 import b64encode

import qrcode
from qrcode.image.svg import SvgPathFillImage


def picture_of(link: str) -> str:
    """A `data:` address. Its white ground and margin let it be read in the dark theme too."""
    svg = qrcode.make(link, image_factory=SvgPathFillImage).to_string()
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
