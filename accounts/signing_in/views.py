"""Signing up and in: allauth's views, with rate limits and a queue for password hashing."""

import threading
from functools import wraps
from typing import Any

from allauth.account import views
from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import admin, auth
from django.contrib.auth.views import LoginView
from django.db import IntegrityError
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import Invitation, Player
from accounts.signing_in import limits
from accounts.signing_in.forms import AdminSignInForm, SignUpForm
from plumbing.types import View

_door = threading.Lock()


def one_at_a_time(view: View) -> View:
    """Queues a process's posts, which keeps password hashing to one core."""

    @wraps(view)
    def queued(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        with _door:
            return view(request, *args, **kwargs)

    return queued


class SignUp(views.SignupView):  # type: ignore[misc]
    form_class = SignUpForm

    def form_valid(self, form: Form) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:  # Another process may have given the name away since the check.
            if not Player.objects.named(form.cleaned_data["username"]).exists():
                raise
            form.add_error("username", names.TAKEN)
            return self.form_invalid(form)


class InvitedSignUp(SignUp):
    extra_context = {"invited": True}

    def is_open(self) -> bool:
        self.invitation = Invitation.objects.open().filter(token=self.kwargs["token"]).first()
        return bool(self.invitation)

    def closed(self) -> HttpResponse:
        if settings.SIGN_UP:
            return redirect("account_signup")
        return render(self.request, "account/signup_closed.html", self.extra_context, status=410)

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "invitation": self.invitation}

    def form_valid(self, form: Form) -> Any:
        try:
            return super().form_valid(form)
        except Invitation.Spent:
            return self.closed()


class AdminSignIn(LoginView):
    """The admin's own form, which ends in allauth's sign-in, and so in any second step."""

    form_class = AdminSignInForm
    template_name = "admin/login.html"
    next_page = "admin:index"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if admin.site.has_permission(request):
            return redirect("admin:index")
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {
            **super().get_context_data(**kwargs),
            **admin.site.each_context(self.request),
            "title": _("Sign in"),
            "app_path": self.request.get_full_path(),
            "username": self.request.user.get_username(),
            "next": self.get_success_url(),
        }

    def form_valid(self, form: Any) -> Any:
        if self.request.user.is_authenticated:  # allauth would skip the second step's page.
            auth.logout(self.request)
        return perform_login(self.request, form.get_user(), redirect_url=self.get_success_url())


counts_as_a_sign_in = limits.limited(limits.per_ip(limits.SIGN_INS))
_counts_as_a_sign_up = limits.limited(limits.per_ip(limits.SIGN_UPS))

sign_up = _counts_as_a_sign_up(one_at_a_time(SignUp.as_view()))
sign_up_invited = _counts_as_a_sign_up(one_at_a_time(InvitedSignUp.as_view()))
sign_in = counts_as_a_sign_in(one_at_a_time(views.login))
admin_sign_in = one_at_a_time(AdminSignIn.as_view())
