from io import BytesIO

from PIL import Image

from identity import logos
from identity.current import digest_of
from identity.models import ONLY, Icon, Identity


def picture(colour="teal", size=(60, 40), kind="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def give_an_identity(**fields):
    """With a logo."""
    icons = logos.icons_from(logo := picture())
    Icon.objects.bulk_create(Icon(shape, png) for shape, png in icons.items())
    return Identity.objects.create(pk=ONLY, logo_digest=digest_of(logo), **fields)
