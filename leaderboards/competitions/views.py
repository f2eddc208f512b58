"""The list of competitions, each one's page, and what can be done from them."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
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
from games.catalogue import GAMES
from games.models import Round
from games.rounds import log
from games.starts.base import NoSuchStart
from leaderboards.competitions import dailies, entries, races
from leaderboards.competitions.forms import RaceForm
from leaderboards.competitions.live import TOP, Snapshot
from leaderboards.competitions.models import Competition, Entrant, Use
from leaderboards.competitions.openings import NotNow, move_limit_of
from leaderboards.competitions.standings import settle

PAST_PER_PAGE = 10
LOBBY_LIFE = timedelta(days=1)
"""A race that was never started leaves the list after this. Its link goes on working."""

Action = Callable[[HttpRequest, Competition, Player], Round | None]


def index(request: HttpRequest) -> HttpResponse:
    now, today = timezone.now(), dailies.todays()
    own = Entrant.objects.filter(player=request.user.pk or 0)
    field = Entrant.objects.filter(competition=OuterRef("pk"))
    visible = Competition.objects.filter(
        Q(use__in=[Use.SCHEDULED, Use.DAILY]) | Q(pk__in=own.values("competition"))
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
    snapshot = Snapshot.of(shown)
    player = request.user if isinstance(request.user, Player) else None
    rounds = Round.objects.filter(attempt__entrant__competition=shown, player=player or 0)
    attempts = log.heads(rounds.order_by("attempt__number"))
    page = Paginator(list(snapshot.lines.values()), TOP).get_page(request.GET.get("page"))
    own = snapshot.lines.get(player.pk) if player else None
    context = {
        "competition": shown,
        "phase": snapshot.shared["phase"],
        "frame": snapshot.seen_by(request.user.pk),
        "columns": shown.game.columns,
        "terms": shown.game.starts.competition_terms(shown.setup),
        "move_limit": shown.day and move_limit_of(shown),
        "choice": shown.game.starts.competition_start(shown.setup, shown.coded_title).choice,
        "page": page,
        "own": own,
        "lines": [*page, own] if own and own not in page else page,
        "attempts": attempts,
        "next_attempt": len(attempts) + 1 if len(attempts) < shown.attempts else None,
        "may_start": player and races.may_start(shown, player),
        "host": races.host_of(shown),
        "link": request.build_absolute_uri(shown.url),
    }
    return render(request, "competitions/competition.html", context)


@require_POST
def new_race(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, Player):
        return redirect_to_login(reverse("competitions:index"))
    if not (form := RaceForm(request.POST)).is_valid():
        reason = _("Choose a game and a time limit from those on offer.")
        return render(request, "400.html", {"reason": reason}, status=400)
    game, minutes = GAMES[form.cleaned_data["game"]], form.cleaned_data["minutes"]
    try:
        race = races.create(request.user, game, request.POST.get(game.starts.field), minutes)
        return redirect(race.url)
    except NoSuchStart as error:
        return render(request, "400.html", {"reason": str(error)}, status=400)
    except NotNow as refusal:
        return render(request, "429.html", {"reason": str(refusal)}, status=429)


def _action(act: Action) -> Callable[[HttpRequest, str], HttpResponse]:
    """A button on a competition's page. It leads to a round, or back with any refusal."""

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, key: str) -> HttpResponse:
        competition = get_object_or_404(Competition, key=key)
        if not isinstance(request.user, Player):
            return redirect_to_login(competition.url)
        try:
            return redirect(act(request, competition, request.user) or competition.url)
        except NotNow as refusal:
            messages.error(request, str(refusal))
            return redirect(competition.url)

    return view


@_action
def play(request: HttpRequest, competition: Competition, player: Player) -> Round:
    number = request.POST.get("attempt", "1")
    return entries.attempt(
        competition, player, int(number) if number.isdecimal() and len(number) < 4 else 0
    )


@_action
def join(request: HttpRequest, competition: Competition, player: Player) -> None:
    entries.enter(competition, player)


@_action
def start(request: HttpRequest, competition: Competition, player: Player) -> None:
    races.start(competition, player)


@_action
def leave(request: HttpRequest, competition: Competition, player: Player) -> None:
    races.leave(competition, player)
