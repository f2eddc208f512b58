from django.db import models
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

PRODUCT = "Threefall"
ONLY = 1
SHORT_TEXT = 2_000
LONG_TEXT = 30_000
PAGES = ("contact", "privacy", "terms", "imprint")
"""Each is a field and the name of a URL. A page exists while its field has text."""


class Identity(models.Model):
    """One row, which a site lacks until staff first save it."""

    name = models.CharField(pgettext_lazy("of a thing", "name"), max_length=60, blank=True)
    accent = models.CharField(_("accent colour"), max_length=7, blank=True)
    logo_digest = models.CharField(max_length=12, blank=True, editable=False)
    welcome = models.TextField(_("welcome text"), max_length=SHORT_TEXT, blank=True)
    contact = models.TextField(_("contact"), max_length=SHORT_TEXT, blank=True)
    privacy = models.TextField(_("privacy"), max_length=LONG_TEXT, blank=True)
    lists_storage = models.BooleanField(_("add what this site stores"), default=True)
    # Translators: The terms of use.
    terms = models.TextField(_("terms"), max_length=LONG_TEXT, blank=True)
    # Translators: The legal notice of who publishes the site.
    imprint = models.TextField(_("imprint"), max_length=LONG_TEXT, blank=True)

    class Meta:
        default_permissions = ("change", "view")
        # Translators: The site's name, logo, colour and pages.
        verbose_name = verbose_name_plural = _("identity")

    def __str__(self) -> str:
        return self.name or PRODUCT


class Icon(models.Model):
    """The logo in one shape: see `identity.logos`. In the database, backups carry it."""

    shape = models.CharField(max_length=20, primary_key=True)
    png = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.shape


def title_of(page: str) -> str:
    return str(capfirst(Identity._meta.get_field(page).verbose_name))  # type: ignore[union-attr]
