"""The Share dialog: a round's challenge links and its watch link."""

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from games.models import Round
from games.progress import grades
from games.rounds import challenges, sharing
from games.starts.base import whole_number
from games.starts.challenges import can_be_made_of
from games.views.rounds import own_round

CHALLENGES_SHOWN = 20


@never_cache
def share(request: HttpRequest, round_id: int) -> HttpResponse:
    """A form names a finish by its `version`, so an old page shares what it shows."""
    round, link = own_round(request, round_id), request.POST.get("link")
    if link == "off":
        sharing.revoke(round)
    elif link == "on" and not round.sealed:
        sharing.turn_on(round)
    action = _change_a_challenge(request, round)
    token = request.POST.get("token", "")
    if action == "revoke" and f"/{token}/" in request.headers.get("HX-Current-URL", ""):
        messages.success(request, _("The link is revoked, and will never work again."))
        return HttpResponseClientRedirect(reverse("home"))  # Its own page is gone.
    made = challenges.of_round(round).select_related("result").order_by("-pk")
    answered = challenges.answers().filter(challenge=OuterRef("pk"))
    made = made.annotate(is_answered=Exists(answered))[:CHALLENGES_SHOWN]
    latest = round.results.order_by("version").last()
    is_new = latest and all(challenge.result_id != latest.pk for challenge in made)
    path = reverse("watch", args=[round.watch_token]) if round.watch_token else ""
    context = {
        "round": round,
        "link": path and request.build_absolute_uri(path),
        "action": link or action,
        "challenges": [(each, grades.of_round(round, each.result.score)) for each in made],
        "unshared": latest if latest and is_new and can_be_made_of(latest) else None,
        "is_private": challenges.is_private(round),
        "is_finished": bool(latest),
    }
    return render(request, "share.html", context)


def _change_a_challenge(request: HttpRequest, round: Round) -> str:
    action = request.POST.get("challenge", "")
    own = challenges.of_round(round).filter(token=request.POST.get("token", ""))
    if action == "make":
        result = round.results.filter(version=whole_number(request.POST.get("version", ""))).first()
        if result and can_be_made_of(result):
            challenges.make(result)
    elif action == "name":
        own.update(shows_name="shows_name" in request.POST and not round.player.is_guest)
    elif action == "revoke":
        own.delete()
    return action
