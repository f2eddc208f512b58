import re
import unicodedata
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from identity import logos
from identity.current import digest_of
from identity.models import PAGES, Icon, Identity
from plumbing.stale_forms import ChangesForm
from plumbing.text import normalised


class MarkdownField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line's end as one character, and sends two."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class IdentityForm(ChangesForm):
    logo = forms.FileField(
        label=_("New logo"),
        required=False,
        help_text=_("A PNG, JPEG, WebP or GIF, best square. It is also the site’s icon."),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False, initial=False)
    icons: dict[str, bytes] | None = None

    class Meta:
        field_classes = dict.fromkeys(["welcome", *PAGES], MarkdownField)
        widgets = {
            "accent": forms.TextInput({"placeholder": "#336699", "size": 9}),
            "welcome": forms.Textarea({"rows": 4, "class": "vLargeTextField"}),
            "contact": forms.Textarea({"rows": 4, "class": "vLargeTextField"}),
        }
        help_texts = {
            "name": _("Shown wherever the site names itself, as in titles and the header."),
            "accent": _(
                "For links and buttons. Each theme makes it as much darker or lighter as text "
                "needs to stay readable."
            ),
            "welcome": _("Shown on the home page."),
            "privacy": _("Say who is responsible for the site, and whom to ask about one’s data."),
            "lists_storage": _(
                "The privacy page then goes on with the account below, which follows the site’s "
                "settings."
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["logo"].widget.attrs |= {
            "accept": ",".join(f"image/{kind.lower()}" for kind in logos.FORMATS),
            "data-most": logos.MOST_BYTES,
            "data-refusal": logos.too_heavy(),
        }

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if any(unicodedata.category(letter) == "Cc" for letter in name):
            raise ValidationError(_("A site’s name cannot hold control characters."))
        return name

    def clean_accent(self) -> str:
        if not (typed := normalised(self.cleaned_data["accent"]).lower()):
            return ""
        if not re.fullmatch("#?([0-9a-f]{3}){1,2}", typed):
            raise ValidationError(_("Write the colour in hexadecimal, such as #336699."))
        digits = typed.removeprefix("#")
        return "#" + "".join(digit * (6 // len(digits)) for digit in digits)

    def clean_logo(self) -> Any:
        if upload := self.cleaned_data["logo"]:
            self.icons = logos.icons_from(upload.read(logos.MOST_BYTES + 1))
        return upload

    def clean(self) -> dict[str, Any] | None:
        if self.icons and self.errors:
            self.add_error("logo", _("Choose the logo again, as a browser does not keep it."))
        return super().clean()

    def save_logo(self, identity: Identity) -> None:
        icons = self.icons or {}
        if icons or self.cleaned_data["remove_logo"]:
            Icon.objects.all().delete()
            Icon.objects.bulk_create(Icon(shape, png) for shape, png in icons.items())
            identity.logo_digest = digest_of(b"".join(icons.values())) if icons else ""
