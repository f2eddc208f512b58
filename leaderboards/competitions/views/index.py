"""The list of competitions, and making a race."""

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.visitors import current_player, player_or_new_guest
from games.starts.base import NoSuchStart
from games.views.throttle import throttled
from leaderboards.competitions import dailies, names, races, series
from leaderboards.competitions.forms import RaceForm
from leaderboards.competitions.models import Competition, Entrant, Nickname, Use
from leaderboards.competitions.openings import NotNow
from leaderboards.competitions.standings import settle

PAST_PER_PAGE = 10


@never_cache
def index(request: HttpRequest, refused: RaceForm | None = None) -> HttpResponse:
    now, today = timezone.now(), dailies.todays()
    dailies.enrol_in_all()
    player = current_player(request) or 0
    own, hosted = Entrant.objects.filter(player=player), Q(host=player)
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
    hosts_names = Nickname.objects.filter(series=OuterRef("series"), player=OuterRef("host"))
    described = visible.select_related("host").annotate(
        size=shown.values("competition").annotate(size=Count("*")).values("size"),
        entered=Exists(own & field),
        place=(own & field).values("place"),
        hosts_nickname=hosts_names.values("name"),
    )
    current = described.exclude(use=Use.DAILY).filter(
        Q(ends_at__gt=now) | Q(ends_at=None, created_at__gt=now - series.LIFE)
    )
    past = described.filter(Exists(field), ends_at__lte=now).order_by("-ends_at", "pk")
    context = {
        "dailies": described.filter(pk__in=today).order_by("pk"),
        "current": current.order_by("starts_at", "pk"),
        "page": Paginator(past, PAST_PER_PAGE).get_page(request.GET.get("page")),
        "form": refused or RaceForm(asks_for_one=not request.user.is_authenticated),
    }
    return render(request, "competitions/index.html", context, status=400 if refused else 200)


@require_POST
@throttled
def new_race(request: HttpRequest) -> HttpResponse:
    if not (request.user.is_authenticated or settings.GUESTS):
        return redirect_to_login(reverse("competitions:index"))
    form = RaceForm(request.POST, asks_for_one=not request.user.is_authenticated)
    try:
        if form.is_valid():
            return redirect(_make(request, form).url)
    except ValidationError as error:
        form.add_error("nickname", error)
    except NoSuchStart as error:
        form.add_error(None, str(error))
    except NotNow as refusal:
        return render(request, "429.html", {"reason": str(refusal)}, status=429)
    return index(request, form)


@transaction.atomic
def _make(request: HttpRequest, form: RaceForm) -> Competition:
    if nickname := form.cleaned_data.get("nickname"):
        names.insist_that_it_is_free(nickname, None)
    race = races.create(host := player_or_new_guest(request), form.plan())
    if nickname and race.series:
        names.give(race.series, host, nickname)
    return race
