"""Signing up and in: allauth's views, made safe for a crowd."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account import views
from django.contrib import admin
from django.db import IntegrityError, transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse

from accounts import names
from accounts.models import Player

_door = threading.Lock()


def one_at_a_time(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Queues a process's posts, before they take a database connection.

    allauth refuses a request that has waited a second for its address's counter, as many would
    when a class signs in together. The queue also keeps password hashing to one core.
    """

    @wraps(view)
    def queued(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        with _door:
            return view(request, *args, **kwargs)

    return queued


class SignUp(views.SignupView):  # type: ignore[misc]
    def form_valid(self, form: Form) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:  # Another process may have given the name away since the check.
            if not Player.objects.named(form.cleaned_data["username"]).exists():
                raise
            form.add_error("username", names.TAKEN)
            return self.form_invalid(form)


sign_up = one_at_a_time(SignUp.as_view())
sign_in = one_at_a_time(views.login)
admin_sign_in = one_at_a_time(transaction.atomic(admin.site.login))  # See `Adapter.login`.
