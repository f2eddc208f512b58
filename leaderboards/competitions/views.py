"""The list of competitions, each one's page, and what can be done from them."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.models import Player
from games.engine.catalogue import GAMES
from games.models import Round
from games.rounds import log
from games.starts.base import NoSuchStart, whole_number
from games.starts.by_game import starts_of
from games.starts.dailies import code_of
from games.views.rounds import own_round
from leaderboards.competitions import dailies, entries, hosting, qr, races
from leaderboards.competitions.forms import RaceForm
from leaderboards.competitions.live import TOP, Snapshot
from leaderboards.competitions.models import Competition, Entrant, Use
from leaderboards.competitions.openings import NotNow, move_limit_of
from leaderboards.competitions.standings import settle, standings
from leaderboards.rankings import updating
from leaderboards.rankings.models import Listing

PAST_PER_PAGE = 10
LOBBY_LIFE = timedelta(days=1)
"""A race that was never started leaves the list after this. Its link goes on working."""

Action = Callable[[HttpRequest, Competition, Player], Round | Competition | None]


def index(request: HttpRequest) -> HttpResponse:
    now, today = timezone.now(), dailies.todays()
    for daily in Competition.objects.filter(use=Use.DAILY, final=False):
        dailies.enrol(daily)
    own = Entrant.objects.filter(player=request.user.pk or 0)
    hosted = Q(host=request.user.pk or 0)
    field = Entrant.objects.filter(competition=OuterRef("pk"))
    visible = Competition.objects.filter(
        Q(use__in=[Use.SCHEDULED, Use.DAILY]) | Q(pk__in=own.values("competition")) | hosted
    )
    # The list shows ends and places, which are stored when the standings are frozen.
    unfrozen = visible.filter(Exists(field), final=False).exclude(ends_at=None)
    for each in unfrozen.filter(Q(use=Use.RACE) | Q(ends_at__lte=now)):
        settle(each)
    shown = field.filter(
        Q(competition__final=False) | Q(place__isnull=False), player__is_active=True
    )
    described = visible.select_related("host").annotate(
        size=shown.values("competition").annotate(size=Count("*")).values("size"),
        entered=Exists(own & field),
        place=(own & field).values("place"),
    )
    current = described.exclude(use=Use.DAILY).filter(
        Q(ends_at__gt=now) | Q(ends_at=None, created_at__gt=now - LOBBY_LIFE)
    )
    past = described.filter(Exists(field), ends_at__lte=now).order_by("-ends_at", "pk")
    context = {
        "dailies": described.filter(pk__in=today).order_by("pk"),
        "current": current.order_by("starts_at", "pk"),
        "page": Paginator(past, PAST_PER_PAGE).get_page(request.GET.get("page")),
        "form": RaceForm(),
        "games": GAMES.values(),
    }
    return render(request, "competitions/index.html", context)


@never_cache
def competition(request: HttpRequest, key: str) -> HttpResponse:
    shown = get_object_or_404(Competition.objects.select_related("host"), key=key)
    return render(request, "competitions/competition.html", _about(request, shown))


@never_cache
def projector(request: HttpRequest, key: str) -> HttpResponse:
    """For anyone with the link, so that the room's computer need not be signed in."""
    race = get_object_or_404(Competition, key=key, use=Use.RACE)
    if "rematch" in request.GET and race.rematch:
        return redirect("competitions:projector", race.rematch.key)
    context = _about(request, race)
    context["qr_code"] = qr.picture_of(context["link"])
    return render(request, "competitions/projector.html", context)


@never_cache
def entrants(request: HttpRequest, key: str) -> HttpResponse:
    """A fragment, for the host to choose whom to remove."""
    race = get_object_or_404(Competition, key=key, use=Use.RACE)
    if races.host_of(race) != request.user:
        raise PermissionDenied(_("Only the host can do that."))
    others = Player.objects.filter(is_active=True).exclude(races=race).order_by("name_key")
    context = {
        "race": race,
        "entrants": others.filter(entries__competition=race),
        "removed": others.filter(races_removed_from=race) if race.phase == "gathering" else [],
    }
    return render(request, "competitions/entrants.html", context)


def _terms(shown: Competition) -> str:
    if shown.day:
        return _(
            "The same daily for everyone, which anyone can open. So the places rest on honour."
        )
    return starts_of(shown.game).competitions.terms(shown.setup)


@never_cache
def place(request: HttpRequest, round_id: int) -> HttpResponse:
    """A fragment of a daily's result. A POST to it is the one click to be listed."""
    round = own_round(request, round_id)
    if not (daily := dailies.running_for(round)):
        return HttpResponse()
    if request.method == "POST" and not round.player.is_guest:
        updating.join(round.player)
    lines = [line for line in standings(daily) if line.place]
    context = {
        "round": round,
        "daily": daily,
        "own": next((line for line in lines if line.player == round.player_id), None),
        "size": len(lines),
        "takes_part": dailies.takes_part(daily, round.player),
    }
    return render(request, "competitions/place.html", context)


@require_POST
def unlist(request: HttpRequest) -> HttpResponse:
    """The rankings have this button too, but they may be off."""
    if isinstance(request.user, Player):
        updating.leave(request.user)
        messages.success(request, _("You have left the lists. Your results stay in your history."))
    return redirect("competitions:index")


def _about(request: HttpRequest, shown: Competition) -> dict[str, Any]:
    snapshot = Snapshot.of(shown)
    player = request.user if isinstance(request.user, Player) else None
    rounds = Round.objects.filter(attempt__entrant__competition=shown, player=player or 0)
    attempts = log.heads(rounds.order_by("attempt__number"))
    page = Paginator(list(snapshot.lines.values()), TOP).get_page(request.GET.get("page"))
    own = snapshot.lines.get(player.pk) if player else None
    return {
        "competition": shown,
        "phase": snapshot.shared["phase"],
        "frame": snapshot.seen_by(request.user.pk),
        "columns": shown.game.columns,
        "terms": _terms(shown),
        "daily_code": shown.day and code_of(shown.game, shown.day),
        "listed": shown.day and player and Listing.objects.filter(player=player).exists(),
        "move_limit": shown.day and move_limit_of(shown),
        "page": page,
        "own": own,
        "lines": [*page, own] if own and own not in page else page,
        "attempts": attempts,
        "next_attempt": len(attempts) + 1 if len(attempts) < shown.attempts else None,
        "may_start": player and races.may_start(shown, player),
        "host": races.host_of(shown),
        "hosts": player and player == shown.host,
        "link": request.build_absolute_uri(shown.url),
    }


@require_POST
def new_race(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, Player):
        return redirect_to_login(reverse("competitions:index"))
    if not (form := RaceForm(request.POST)).is_valid():
        reason = _("Choose a game and a time limit from those on offer.")
        return render(request, "400.html", {"reason": reason}, status=400)
    game, minutes = GAMES[form.cleaned_data["game"]], form.cleaned_data["minutes"]
    try:
        choice, stays_out = (
            request.POST.get(starts_of(game).picker.field),
            form.cleaned_data["stay_out"],
        )
        race = races.create(request.user, game, choice, minutes, stays_out)
        return redirect(race.url)
    except NoSuchStart as error:
        return render(request, "400.html", {"reason": str(error)}, status=400)
    except NotNow as refusal:
        return render(request, "429.html", {"reason": str(refusal)}, status=429)


def _action(act: Action) -> Callable[[HttpRequest, str], HttpResponse]:
    """A button on a competition's page. It leads on, or back with any refusal."""

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, key: str) -> HttpResponse:
        competition = get_object_or_404(Competition, key=key)
        if not isinstance(request.user, Player):
            return redirect_to_login(competition.url)
        try:
            after = act(request, competition, request.user) or competition
        except NotNow as refusal:
            messages.error(request, str(refusal))
            after = competition
        if isinstance(after, Round):
            return redirect(after)
        if request.POST.get("from") == "projector":
            return redirect("competitions:projector", after.key)
        return redirect(after.url)

    return view


@_action
def play(request: HttpRequest, competition: Competition, player: Player) -> Round:
    return entries.attempt(competition, player, whole_number(request.POST.get("attempt", "1")))


@_action
def join(request: HttpRequest, competition: Competition, player: Player) -> None:
    entries.enter(competition, player)


@_action
def start(request: HttpRequest, competition: Competition, player: Player) -> None:
    races.start(competition, player)


@_action
def leave(request: HttpRequest, competition: Competition, player: Player) -> None:
    races.leave(competition, player)


@_action
def remove(request: HttpRequest, competition: Competition, player: Player) -> None:
    hosting.remove(competition, player, whole_number(request.POST.get("player", "")))


@_action
def readmit(request: HttpRequest, competition: Competition, player: Player) -> None:
    hosting.readmit(competition, player, whole_number(request.POST.get("player", "")))
    messages.success(request, _("They can join again."))


@_action
def cancel(request: HttpRequest, competition: Competition, player: Player) -> None:
    hosting.cancel(competition, player)


@_action
def rematch(request: HttpRequest, competition: Competition, player: Player) -> Competition:
    return hosting.rematch(competition, player)
