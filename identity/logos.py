"""An uploaded logo becomes square icons. They are drawn afresh, so nothing else of it is kept."""

from io import BytesIO

from django.core.exceptions import ValidationError
from django.template.defaultfilters import filesizeformat
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from PIL import Image, ImageOps, ImageStat

MOST_BYTES = 1024 * 1024
"""With the longest texts beside it, the form stays within the limit on a request's body."""
MOST_PIXELS = 5_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
SHAPES = {"96": (96, 1.0), "192": (192, 1.0), "512": (512, 1.0), "maskable": (512, 0.56)}
"""Each one's side, and the share of it that the logo may fill. A phone may crop the last."""


def too_heavy() -> str:
    return _("A logo may be at most %(size)s.") % {"size": filesizeformat(MOST_BYTES)}


def icons_from(data: bytes) -> dict[str, bytes]:
    """A PNG of each shape."""
    logo = _read(data)
    plate, fill = _plate_for(logo)
    icons = {}
    for shape, (side, share) in SHAPES.items():
        scale = side * min(share, fill) / max(logo.size)
        width, height = (max(1, round(scale * length)) for length in logo.size)
        fitted = logo.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3)
        icon = Image.new("RGB", (side, side), plate)
        icon.paste(fitted, ((side - width) // 2, (side - height) // 2), fitted)
        icon.save(png := BytesIO(), "PNG")
        icons[shape] = png.getvalue()
    return icons


def _read(data: bytes) -> Image.Image:
    if len(data) > MOST_BYTES:
        raise ValidationError(too_heavy())
    try:
        image: Image.Image = Image.open(BytesIO(data), formats=FORMATS)
        if image.width * image.height > MOST_PIXELS:  # Known from its header, before decoding.
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith("I"):  # Converting would clip 16 bits of grey to white.
            image = image.point(lambda grey: grey / 256)
        return image.convert("RGBA")
    except Image.DecompressionBombError:
        refusal = ngettext(
            "A logo may have at most %(count)s pixel. Scale it down.",
            "A logo may have at most %(count)s pixels. Scale it down.",
            MOST_PIXELS,
        ) % {"count": number_format(MOST_PIXELS, force_grouping=True)}
    except Exception:  # Pillow's decoders raise many kinds.
        if b"<svg" in data[:4096].lower():
            refusal = _("An SVG file can hold scripts, so it is not accepted. Export it as a PNG.")
        else:
            refusal = _("That is not a whole PNG, JPEG, WebP or GIF image.")
    raise ValidationError(refusal)


def _plate_for(logo: Image.Image) -> tuple[tuple[int, ...], float]:
    """A background on which the logo shows in either theme, and how much of that it should fill."""
    *corner, opacity = logo.crop((0, 0, 1, 1)).tobytes()
    if opacity == 255:
        return tuple(corner), 1
    drawn = ImageStat.Stat(logo.convert("L"), logo.getchannel("A"))
    is_pale = drawn.sum[0] > 190 * drawn.count[0]
    return (41, 33, 36) if is_pale else (255, 255, 255), 0.86
