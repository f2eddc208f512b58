"""The level editor's form."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.marbles.levels.faults import faults
from games.marbles.levels.proof import Proof
from games.marbles.levels.publishing import GAME, NOT_FULL, SECRET, fits, is_secret, levels, packs
from games.marbles.levels.reader import BadLayout, read_layout
from games.marbles.levels.searches import found_proof
from games.marbles.rules.board import EMPTY, to_text
from games.models import Level, Pack
from plumbing.text import paragraph

PUBLISH, TEST_PLAY = "_publish", "_test_play"
"""The names of the submit buttons."""

EMPTY_BOARD = to_text(EMPTY)
DELETED = gettext_lazy(
    "This level was deleted while you were editing. Your work is still below, unsaved. Save again"
    " to add it as a new level."
)


class LayoutField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        try:
            return read_layout(value or "")
        except BadLayout as error:
            raise ValidationError(str(error)) from None

    def prepare_value(self, value: str | None) -> str | None:
        """Puts each row on a line, unless the text is still as someone typed it."""
        return value if value is None or "\n" in value else value.replace("/", "\n")


class LevelForm(forms.ModelForm):  # type: ignore[type-arg]
    pack = forms.ModelChoiceField(
        packs(),
        label=gettext_lazy("Pack"),
        empty_label=None,
        help_text=gettext_lazy(
            "Outside the first pack, a level may have any shape, fewer marbles and fewer colours."
        ),
    )
    layout = LayoutField(
        label=gettext_lazy("Layout"),
        widget=forms.Textarea({"rows": 8, "cols": 16, "spellcheck": "false", "wrap": "off"}),
    )
    edition = forms.IntegerField(widget=forms.HiddenInput, required=False)

    class Meta:
        model = Level
        fields = ["number", "title", "pack", "retired"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if args and (instance := kwargs.get("instance")):
            # Locked from here to the commit, so that of two saves the second sees the first.
            instance.refresh_from_db(from_queryset=Level.objects.select_for_update())
        super().__init__(*args, **kwargs)
        self.instance.game_name = GAME
        # After Back, work.js restores these fields together with the edition.
        for field in self.fields.values():
            field.widget.attrs["autocomplete"] = "off"
        self.proof: Proof | None = None
        self.conflicting_layout = ""
        self.initial.setdefault("layout", self.instance.working_layout or EMPTY_BOARD)
        self.initial["edition"] = self.instance.edition
        self.initial["pack"] = (
            self.instance.pack_id or self.initial.get("pack") or Pack.first_of(GAME).pk
        )
        # A form without the field leaves the level where it is.
        self.fields["pack"].disabled = self.is_bound and "pack" not in self.data

    def changes_the_level(self) -> bool:
        return any(name != "edition" for name in self.changed_data)

    def clean_number(self) -> int:
        """Django checks no constraint that has a field which is not in the form."""
        number: int = self.cleaned_data["number"]
        if levels().filter(number=number).exclude(pk=self.instance.pk).exists():
            raise self.instance.unique_error_message(Level, ["number"])
        return number

    def clean_pack(self) -> Pack:
        """The published layout moves along, unless this save replaces it."""
        pack: Pack = self.cleaned_data["pack"]
        current = self.instance.current
        if current and PUBLISH not in self.data and not fits(current.layout, pack):
            raise ValidationError(NOT_FULL)
        return pack

    def clean_layout(self) -> str:
        """A draft may break the rules. To be played or published it may not."""
        layout: str = self.cleaned_data["layout"]
        any_shape = (pack := self.cleaned_data.get("pack")) is None or pack.any_shape
        if self.data.keys() & {PUBLISH, TEST_PLAY} and (found := faults(layout, any_shape)):
            raise ValidationError([fault.message for fault in found])
        if PUBLISH in self.data:
            if is_secret(layout):
                raise ValidationError(SECRET)
            proof = found_proof(layout)
            if not isinstance(proof, Proof):
                raise ValidationError(proof)
            self.proof = proof
        return layout

    def clean(self) -> None:
        super().clean()
        level = self.instance
        if "edition" not in self.changed_data:
            return
        # Having been told, the admin may save again.
        self.data = dict(self.data.items(), edition=level.edition)
        if not level.pk and self.cleaned_data.get("edition"):
            raise ValidationError(DELETED)
        if level.pk and (self.changes_the_level() or self._replaces_the_published()):
            published = level.current and not self.changes_the_level() and level.current.layout
            self.conflicting_layout = published or level.working_layout
            if level.retired:
                cause = _(
                    "This level was saved by someone else while you were editing, as “%(level)s”,"
                    " retired."
                )
            else:
                cause = _(
                    "This level was saved by someone else while you were editing, as “%(level)s”."
                )
            advice = _(
                "Your changes are still below, unsaved. Save again to replace their version, or"
                " discard yours to keep it."
            )
            raise ValidationError(paragraph(cause % {"level": level}, advice))

    def _replaces_the_published(self) -> bool:
        return PUBLISH in self.data and bool(self.instance.draft)
