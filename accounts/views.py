"""The account page and what can be done from it. Guests have one too."""

from collections.abc import Callable
from copy import copy
from functools import wraps

from allauth.account import views as allauth
from allauth.account.decorators import reauthentication_required
from allauth.account.forms import ReauthenticateForm
from allauth.account.models import EmailAddress
from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import languages, names, preferences
from accounts.data.deletion import delete_player
from accounts.data.export import Download
from accounts.models import Player, leave_no_superuser
from accounts.sessions import devices
from accounts.signing_in import limits
from accounts.signing_in.forms import NameForm
from accounts.signing_in.limits import limited, per_player
from accounts.signing_in.proof import ask_for_proof, is_proven, needs_proof
from accounts.signing_in.ways import Ways
from accounts.visitors import current_player
from plumbing.types import View


def for_players(
    view: Callable[[HttpRequest, Player], HttpResponseBase],
) -> View:
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        player = current_player(request)
        return view(request, player) if player else redirect_to_login(reverse("account"))

    return guarded


@for_players
def account(request: HttpRequest, player: Player) -> HttpResponse:
    visits = devices.visits_of(player)
    context = {
        "this_device": visits.pop(request.session.session_key or "", None),
        "other_devices": list(visits.values()),
        "address": EmailAddress.objects.get_verified(player),
        "ways": Ways(player),
    }
    return render(request, "accounts/account.html", context)


@require_POST
@for_players
def sign_out_elsewhere(request: HttpRequest, player: Player) -> HttpResponse:
    devices.sign_out(player, but=request.session.session_key)
    messages.success(request, _("You are signed out everywhere else."))
    return redirect("account")


@require_POST
@limited(per_player(limits.DOWNLOADS))
@for_players
def download(request: HttpRequest, player: Player) -> HttpResponseBase:
    return Download(player)


@for_players
def delete(request: HttpRequest, player: Player) -> HttpResponseBase:
    has_password = player.has_usable_password()
    if not (player.is_guest or has_password or is_proven(request)):
        return ask_for_proof(request)
    posted = request.POST if request.method == "POST" else None
    form = ReauthenticateForm(posted, user=player) if has_password else forms.Form(posted)
    if not form.is_valid():
        return render(
            request,
            "accounts/delete.html",
            {"form": form, "is_last_superuser": leave_no_superuser([player])},
        )
    delete_player(player)
    auth.logout(request)
    messages.success(request, _("Everything of yours has been deleted."))
    return redirect("home")


@needs_proof
@limited(per_player(limits.RENAMES))
def rename(request: HttpRequest, player: Player) -> HttpResponseBase:
    """It needs a proof because the name is what the player signs in with."""
    posted = request.POST if request.method == "POST" else None
    # The page must not show a refused name as the player's.
    form = NameForm(posted, instance=copy(player))
    if form.is_valid():
        name = form.instance.username
        try:
            with transaction.atomic():
                account = Player.objects.filter(pk=player.pk, is_guest=False)
                account.update(username=name, name_key=names.key_of(name))
        except IntegrityError:
            form.add_error("username", names.TAKEN)
        else:
            messages.success(request, _("Your name is now %(name)s.") % {"name": name})
            return redirect("account")
    return render(request, "accounts/rename.html", {"form": form})


@needs_proof
@limited(per_player(limits.PASSWORD_CHANGES))
def set_password(request: HttpRequest, player: Player) -> HttpResponse:
    response: HttpResponse = allauth.password_set(request)
    return response


@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
@limited(per_player(limits.EMAIL_CHANGES))
@limited(limits.verification_mail)
def email(request: HttpRequest) -> HttpResponse:
    """Asks for a proof before it shows the form, so that no typed email address is lost."""
    response: HttpResponse = allauth.email(request)
    return response


change_password = limited(per_player(limits.PASSWORD_CHANGES))(allauth.password_change)
ask_for_a_reset = limited(limits.reset_mail)(allauth.password_reset)
reset_password = limited(limits.per_ip(limits.RESETS))(allauth.password_reset_from_key)


@require_POST
def set_preferences(request: HttpRequest) -> HttpResponse:
    fields = {name: str(request.POST[name]) for name in request.POST}
    fields.pop("csrfmiddlewaretoken", None)
    try:
        chosen = preferences.read(fields)
    except preferences.BadPreference as error:
        return HttpResponseBadRequest(str(error), content_type="text/plain")
    response = HttpResponse(status=204)
    if "language" in chosen:
        languages.mirror(response, str(chosen["language"]))
    if player := current_player(request):
        preferences.save(player, chosen)
    else:
        preferences.keep_in_cookie(response, preferences.in_cookie(request) | chosen)
    return response
