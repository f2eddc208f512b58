"""My boards: those that a player has published from the editor."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import Player
from accounts.visitors import current_player, known_player
from games.models import MadeBoard
from games.progress.figures import figures_by_saved_start
from games.starts import made
from games.starts.base import NoSuchStart, whole_number
from games.starts.by_game import starts_of
from games.views.finding import game_or_404

BOARDS_PER_PAGE = 12


class BylineForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = MadeBoard
        fields = ["title", "shows_name"]

    def byline(self, player: Player | None) -> made.Byline:
        """A guest's boards have no title and no name. Raises NoSuchStart."""
        if not self.is_valid():
            raise NoSuchStart(_("Title: %(cause)s") % {"cause": self.errors["title"][0]})
        data: dict[str, Any] = self.cleaned_data if player and not player.is_guest else {}
        return made.Byline(" ".join(data.get("title", "").split()), data.get("shows_name", False))


@require_safe
@never_cache
def my_boards(request: HttpRequest, game: str) -> HttpResponse:
    if not starts_of(chosen := game_or_404(game)).boards:
        raise Http404
    own = MadeBoard.objects.filter(maker=current_player(request) or 0, start__game_name=game)
    own = own.select_related("start").order_by("-pk")
    page = Paginator(own, BOARDS_PER_PAGE).get_page(request.GET.get("page"))
    figures = figures_by_saved_start([board.start_id for board in page])
    rows = [(board, figures[board.start_id]) for board in page]
    return render(request, "boards/mine.html", {"game": chosen, "page": page, "rows": rows})


@require_POST
def change_board(request: HttpRequest, game: str, code: str) -> HttpResponse:
    own = (player := known_player(request)).boards.filter(start__game_name=game)
    board, action = get_object_or_404(own, start__code=code), request.POST.get("action")
    try:
        if action == "withdraw":
            made.withdraw(board)
            messages.success(request, _("The board is withdrawn. Rounds on it stay as they are."))
        elif action == "offer":
            made.offer_again(board)
            messages.success(request, _("The board’s link works again."))
        elif action == "sign":
            made.sign(board, BylineForm(request.POST).byline(player))
            messages.success(request, _("Your changes are saved."))
    except NoSuchStart as error:
        return render(request, "400.html", {"reason": str(error)}, status=400)
    page = whole_number(request.POST.get("page", ""))
    return redirect(reverse("my_boards", args=[game], query={"page": page} if page > 1 else {}))
