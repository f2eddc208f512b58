"""An uploaded logo becomes the site's icons. They are redrawn, so nothing else of it is kept."""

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
HEADER, HEADER_HEIGHT, WIDEST = "header", 96, 8


def too_heavy() -> str:
    return _("A logo may be at most %(size)s.") % {"size": filesizeformat(MOST_BYTES)}


def icons_from(data: bytes) -> dict[str, bytes]:
    """A PNG of each shape, and one for the header that is as wide as the logo needs."""
    logo = _read(data)
    plate, fill = _plate_for(logo)
    logo = logo.crop(logo.getbbox())
    icons = {
        shape: _drawn(logo, plate, (side, side), side * (1 - min(share, fill)))
        for shape, (side, share) in SHAPES.items()
    }
    margin, widest = HEADER_HEIGHT * (1 - fill), min(logo.width / logo.height, WIDEST)
    width = round(margin + max(widest, 1) * (HEADER_HEIGHT - margin))
    return icons | {HEADER: _drawn(logo, plate, (width, HEADER_HEIGHT), margin)}


def _drawn(
    logo: Image.Image, plate: tuple[int, ...], size: tuple[int, int], margin: float
) -> bytes:
    scale = min((room - margin) / length for room, length in zip(size, logo.size, strict=True))
    width, height = (max(1, round(scale * length)) for length in logo.size)
    fitted = logo.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3)
    icon = Image.new("RGB", size, plate)
    icon.paste(fitted, ((size[0] - width) // 2, (size[1] - height) // 2), fitted)
    icon.save(png := BytesIO(), "PNG")
    return png.getvalue()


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
    if logo.getchannel("A").getextrema()[0] == 255:  # It brings its own.
        return tuple(logo.crop((0, 0, 1, 1)).tobytes()[:3]), 1
    drawn = ImageStat.Stat(logo.convert("L"), logo.getchannel("A"))
    is_pale = drawn.sum[0] > 190 * drawn.count[0]
    return (41, 33, 36) if is_pale else (255, 255, 255), 0.86
