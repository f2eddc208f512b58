"""QR codes, as pictures that need no request."""

from base64 import b64encode

import qrcode
from qrcode.image.svg import SvgPathFillImage


def picture_of(link: str) -> str:
    """A `data:` URL. Its white background and margin keep it readable in the dark theme."""
    svg = qrcode.make(link, image_factory=SvgPathFillImage).to_string()
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
