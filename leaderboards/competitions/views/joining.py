"""Joining a race, by its code or from its page."""

import re
import secrets

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from accounts import cookies
from accounts.visitors import current_player, player_or_new_guest
from leaderboards.competitions import codes, entries, names, races, series
from leaderboards.competitions.forms import JoinForm
from leaderboards.competitions.models import Competition, Series, Use
from leaderboards.competitions.openings import NotNow
from plumbing import rate_limits
from plumbing.rate_limits import MINUTE_MS, Limit, OverLimit, ip_of

COOKIE = "racer"
"""It outlives signing out, so that a removed racer cannot return under another name."""

_WRONG = gettext_lazy(
    "Too many wrong codes have been tried. The race’s link and QR code still work."
)
BROWSERS_GUESSES = Limit("browser-codes", 10, MINUTE_MS, _WRONG)
NETWORKS_GUESSES = Limit("network-codes", 600, 10 * MINUTE_MS, _WRONG)
NICKNAMES = Limit(
    "nicknames",
    2000,
    10 * MINUTE_MS,
    gettext_lazy("Too many new guests have come from your network."),
)


@never_cache
def by_code(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        asks = settings.GUESTS and not request.user.is_authenticated
        return _page(
            request, JoinForm(initial={"code": request.GET.get("code")}, asks_for_one=asks)
        )
    try:
        return join(request, _race_with(request.POST.get("code", ""), request))
    except OverLimit as excess:
        return excess.page(request)
    except ValidationError as error:
        form = JoinForm(
            request.POST, asks_for_one=settings.GUESTS and not request.user.is_authenticated
        )
        form.errors.clear()
        form.add_error("code", error)
        return _page(request, form)


def _race_with(typed: str, request: HttpRequest) -> Competition:
    """Only a code that could be right counts as a guess. Raises ValidationError or OverLimit."""
    if not (code := codes.read(typed)):
        raise ValidationError(
            _("That is not a race’s code. A code has six characters, from these: %(alphabet)s")
            % {"alphabet": codes.ALPHABET}
        )
    browser = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
    rate_limits.take(
        *(meters := [BROWSERS_GUESSES.of(browser), NETWORKS_GUESSES.of_ip(ip_of(request))])
    )
    if not (found := Series.objects.filter(code=code).first()):
        raise ValidationError(_("No race has this code. Check it, and try again."))
    rate_limits.refund(meters)
    if series.has_lapsed(race := found.newest()):
        raise ValidationError(_("This code has lapsed, as its races are over. Ask for a new one."))
    return race


def join(request: HttpRequest, race: Competition) -> HttpResponse:
    """Leads to the race, even one that is over: its page offers the next."""
    assert race.series
    asks = names.needs_a_nickname(race.series, current_player(request))
    if asks and not settings.GUESTS:
        return redirect_to_login(race.url)
    form, browser = JoinForm(request.POST, asks_for_one=asks), _browser_of(request)
    try:
        if form.is_valid():
            _enter(request, race, form.cleaned_data.get("nickname", ""), browser)
    except OverLimit as excess:
        return excess.page(request)
    except ValidationError as error:
        form.add_error("nickname", error)
    except NotNow as refusal:
        form.add_error(None, str(refusal))
    if form.errors:
        return _page(request, form, None if "code" in request.POST else race)
    if race.is_over:
        messages.info(request, _("This race is over. You can join its rematch from here."))
    response = redirect(f"{race.url}#play" if race.phase == "running" else race.url)
    cookies.keep(response, COOKIE, browser)
    return response


def _browser_of(request: HttpRequest) -> str:
    known = request.COOKIES.get(COOKIE, "")
    return known if re.fullmatch("[0-9a-f]{24}", known) else secrets.token_hex(12)


def _enter(request: HttpRequest, race: Competition, nickname: str, browser: str) -> None:
    """A refusal makes no guest."""
    if nickname:
        rate_limits.charge({NICKNAMES.of_ip(ip_of(request)): 1})
    with races.held(race):
        entries.admit(race, player := current_player(request), browser)
        assert race.series
        if names.needs_a_nickname(race.series, player):
            names.insist_that_it_is_free(nickname, race.series)
            names.give(race.series, player := player_or_new_guest(request), nickname)
        assert player
        if not race.is_over:
            race.entrants.get_or_create(player=player, defaults={"browser": browser})


def _page(request: HttpRequest, form: JoinForm, race: Competition | None = None) -> HttpResponse:
    own = Competition.objects.filter(entrants__player=current_player(request) or 0, final=False)
    awaited = own.filter(use=Use.RACE, created_at__gt=timezone.now() - series.LIFE).last()
    context = {"form": form, "race": race, "awaited": awaited}
    return render(request, "competitions/join.html", context, status=400 if form.is_bound else 200)
