"""A level's page: saving a draft, test play, publishing and restoring."""

from functools import partial, wraps
from typing import Any

from django.contrib import messages
from django.contrib.admin.options import IS_POPUP_VAR
from django.contrib.admin.templatetags.admin_urls import add_preserved_filters
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Max
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.engine.rules import Message
from games.marbles.game import GAME
from games.marbles.levels import publishing, searches
from games.marbles.levels.editor import endpoints
from games.marbles.levels.editor.endpoints import signed_in
from games.marbles.levels.editor.form import DELETED, PUBLISH, TEST_PLAY, LevelForm
from games.marbles.levels.editor.level_list import LevelList
from games.marbles.levels.proof import Proof
from games.marbles.rules.board import NAMES
from games.models import Level, MadeBoard, Purpose, Revision, Round
from games.progress.figures import figures_by_revision
from games.starts.base import Start, whole_number
from games.starts.opening import Terms, start_round
from plumbing.stale_forms import HAS_WORK, SAVED, AddsOnce
from plumbing.types import View


class LevelAdmin(AddsOnce, LevelList):  # type: ignore[misc]  # Django merges their Media.
    form = LevelForm
    fields = [("number", "title"), "pack", "retired"]

    def get_urls(self) -> list[URLPattern]:
        routes: dict[str, tuple[str, View]] = {
            "inspect": ("inspect/", endpoints.inspect),
            "check": ("check/", endpoints.check),
            "generate": ("generate/", endpoints.generate),
            "job": ("jobs/<slug:name>/", endpoints.job),
            "test_play": ("<int:level_id>/test-play/", self.test_play_view),
            "restore": ("<int:level_id>/restore/<int:revision_id>/", self.restore_view),
        }
        own = [
            path(route, self._guarded(view), name=f"games_level_{name}")
            for name, (route, view) in routes.items()
        ]
        return own + super().get_urls()

    def _guarded(self, view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            if not (self.has_view_permission(request) or self.has_add_permission(request)):
                raise PermissionDenied
            return view(request, **kwargs)

        return self.admin_site.admin_view(guarded)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every round, and blame the admin's permissions."""
        kept = [f"{level}. {cause}" for level in objs if (cause := _why_kept(level))]
        levels = [_("%(level)s, with its revisions") % {"level": level} for level in objs]
        return levels, {self.opts.verbose_name_plural: len(levels)}, set(), kept

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """`?board=` copies a player's board. A step goes on from its own pack's numbers."""
        pack = max(0, whole_number(request.GET.get("pack", "")))
        boards = MadeBoard.objects.filter(start__code=request.GET.get("board", ""))
        copied = {}
        if request.user.has_perm("games.view_madeboard") and (board := boards.first()):
            copied = {"title": board.title, "layout": board.start.setup}
            shaped = publishing.packs().filter(is_first=False).order_by("is_for_beginners", "-pk")
            pack = pack or shaped.values_list("pk", flat=True).first() or 0
        is_a_step = publishing.packs().filter(pk=pack, is_for_beginners=True).exists()
        alike = publishing.levels().filter(pack__is_for_beginners=is_a_step)
        last = alike.aggregate(last=Max("number"))["last"] or 0
        return {"number": last + 1, "pack": pack, **copied}

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        has_work = request.POST.get("edition") or HAS_WORK in request.GET
        was_deleted = object_id and has_work and not self.get_object(request, object_id)
        if was_deleted and self.has_add_permission(request):
            object_id, form_url = None, reverse("admin:games_level_add")
            if request.method == "GET":  # After a save, the form says so.
                self.message_user(request, DELETED, messages.WARNING)
        # Django saves in a transaction. On SQLite, waiting for the solver there would stall moves.
        may_save = self.has_change_permission(request) or self.has_add_permission(request)
        if PUBLISH in request.POST and may_save:
            found = endpoints.inspection(request.POST.get("layout", ""), any_shape=True)
            if not found["faults"]:
                searches.seek_proof(found["layout"], signed_in(request))
        return super().changeform_view(request, object_id, form_url, extra_context)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        # A refused form has written its values onto the level that Django hands over.
        level = context["original"] and Level.objects.get(pk=context["original"].pk)
        revisions = list(level.revisions.order_by("-pk")) if level else []
        figures = figures_by_revision(revisions)
        context |= {
            "original": level,
            "subtitle": level and str(level),
            "deletable": level and not _why_kept(level),
            "status": self.status(level) if level else _("New"),
            "editable": not level or self.has_change_permission(request, level),
            "cells": NAMES.values(),
            "paints": endpoints.PAINTS,
            "difficulties": endpoints.DIFFICULTIES,
            "revisions": [(revision, figures[revision.pk]) for revision in revisions],
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Level, form: LevelForm, change: bool) -> None:
        if form.changes_the_level():
            publishing.save_draft(obj, form.cleaned_data["layout"])
        if form.proof:
            self._publish(request, obj, form.proof)

    def response_add(self, request: HttpRequest, obj: Level, *args: Any, **kwargs: Any) -> Any:
        return self._stay(request, obj) or super().response_add(request, obj, *args, **kwargs)

    def response_change(self, request: HttpRequest, obj: Level) -> HttpResponse:
        return self._stay(request, obj) or super().response_change(request, obj)

    def _stay(self, request: HttpRequest, obj: Level) -> HttpResponse | None:
        """The answer to the editor's own buttons. Django answers the others."""
        if request.POST.keys() & {"_save", "_addanother", IS_POPUP_VAR}:
            return None
        if TEST_PLAY in request.POST:
            return self._test_play(request, obj)
        if PUBLISH not in request.POST:
            if obj.draft:
                note = _("Saved “%(level)s”. Players do not get this layout until you publish it.")
            else:
                note = _("Saved “%(level)s”.")
            self.message_user(request, note % {"level": obj}, messages.SUCCESS, SAVED)
        filters: Any = {"preserved_filters": self.get_preserved_filters(request), "opts": self.opts}
        return redirect(add_preserved_filters(filters, _page_of(obj)))

    @method_decorator(require_POST)
    def test_play_view(self, request: HttpRequest, level_id: int) -> HttpResponse:
        """For staff who may look at a draft but not save it."""
        return self._test_play(request, get_object_or_404(publishing.levels(), pk=level_id))

    @method_decorator([require_POST, transaction.atomic])
    def restore_view(self, request: HttpRequest, level_id: int, revision_id: int) -> HttpResponse:
        level = get_object_or_404(publishing.levels().select_for_update(), pk=level_id)
        revision = get_object_or_404(Revision, pk=revision_id, level=level)
        if not self.has_change_permission(request, level):
            raise PermissionDenied
        if level.current == revision:
            self.message_user(
                request, _("That revision is the published one."), messages.SUCCESS, SAVED
            )
        elif not publishing.fits(revision.layout, level.pack):
            self.message_user(request, publishing.NOT_FULL, messages.ERROR)
        elif request.POST.get("edition") == str(level.edition):
            self._publish(request, level, Proof(revision.layout, revision.solution))
        else:
            warning = _(
                "Someone else has just saved this level, so nothing was restored. Here is their "
                "version."
            )
            self.message_user(request, warning, messages.ERROR)
        return redirect(_page_of(level))

    def _publish(self, request: HttpRequest, level: Level, proof: Proof) -> None:
        revision = publishing.publish(level, proof)
        transaction.on_commit(partial(searches.complete_measures, revision, signed_in(request)))
        self.log_change(request, level, [{"added": {"name": "revision", "object": proof.layout}}])
        if level.retired:
            note = _("Published “%(level)s”. It stays hidden from players while it is retired.")
        else:
            note = _(
                "Published “%(level)s”. New rounds start on this layout, and rounds under way keep "
                "their own."
            )
        self.message_user(request, note % {"level": level}, messages.SUCCESS, SAVED)

    def _test_play(self, request: HttpRequest, level: Level) -> HttpResponse:
        if not level.working_layout or not publishing.fits(level.working_layout, level.pack):
            self.message_user(request, _("This draft breaks the rules of a level."), messages.ERROR)
            return redirect(_page_of(level))
        start = Start(GAME, level.working_layout, Message("test_play", level.title_values))
        terms = Terms(Purpose.TEST, origin_url=_page_of(level))
        return redirect(start_round(signed_in(request), start, terms))


def _why_kept(level: Level) -> str:
    """Empty if it may be deleted."""
    if level.shipped_as:
        return _("It comes with the game, so it would return at the next start. Retire it instead.")
    played = Round.objects.filter(revision__level=level).exists()
    return _("It holds players’ rounds. Retire it instead.") if played else ""


def _page_of(level: Level) -> str:
    return reverse("admin:games_level_change", args=[level.pk])
