"""A form that arrives twice is carried out once, and both times get the same answer.

Django masks the CSRF token afresh for each page, so two posts with equal fields are one form of one
page. A script that sends the bare cookie as its token has each of its posts carried out.
"""

import hashlib
import time
from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_SECRET_LENGTH, CSRF_TOKEN_LENGTH
from django.utils.crypto import salted_hmac

from config.models import Receipt
from plumbing.connections import step_aside
from plumbing.types import Handler

KEPT_FOR = timedelta(minutes=10)
LEASE = timedelta(seconds=5)
"""A claim that its process has not renewed for so long was cut off, and a repeat takes it over."""
POLL_SECONDS = 0.1

_claimed: set[str] = set()


def answer_forms_once(get_response: Handler) -> Handler:
    """It stands outside all middleware that sets cookies, as a repeat may be all that is read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        sender = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
        token = request.POST.get("csrfmiddlewaretoken", "")
        if (len(sender), len(token)) != (CSRF_SECRET_LENGTH, CSRF_TOKEN_LENGTH):
            return get_response(request)

        form, senders = _fingerprint(request), {"sender": sender, "sender_after": sender}
        # After another form, the same one is meant again: strike, restore, and strike once more.
        earlier = Receipt.objects.filter(Q(sender=sender) | Q(sender_after=sender))
        (lapsed() | earlier.exclude(form=form).filter(answer__isnull=False)).delete()
        while True:
            receipt, is_first = Receipt.objects.get_or_create(senders, form=form)
            if is_first:
                return _carry_out(receipt, get_response, request)
            # Or another site could have a visitor repeat its sign-in, and so take its cookies.
            if sender not in (receipt.sender, receipt.sender_after):
                return get_response(request)
            if receipt.answer:
                return _repeat(**receipt.answer)
            lapsed().filter(form=form).delete()
            step_aside()
            time.sleep(POLL_SECONDS)

    return middleware


def renew_claims() -> None:
    """The scheduler calls this. Times are the database's, as all processes share its clock."""
    Receipt.objects.filter(form__in=list(_claimed)).update(sent_at=Now())


def lapsed() -> QuerySet[Receipt]:
    def within(span: timedelta) -> Q:
        return Q(sent_at__range=(Now() - span, Now() + span))

    return Receipt.objects.exclude(within(LEASE) | (within(KEPT_FOR) & Q(answer__isnull=False)))


def _fingerprint(request: HttpRequest) -> str:
    fields = [request.get_full_path(), sorted(request.POST.lists())]
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            fields += [name, hashlib.sha256(upload.read()).hexdigest()]
            upload.seek(0)
    return salted_hmac(__name__, repr(fields), algorithm="sha256").hexdigest()


def _carry_out(claim: Receipt, view: Handler, request: HttpRequest) -> HttpResponse:
    """A form that is carried out redirects. Any other changed nothing, and may be tried again."""
    receipt = Receipt.objects.filter(form=claim.form)
    _claimed.add(claim.form)
    try:
        response = view(request)
    finally:
        _claimed.discard(claim.form)
    if "Location" not in response:
        receipt.delete()
        return response
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    answer = {"status": response.status_code, "location": response["Location"], "cookies": cookies}
    renewed = response.cookies.get(settings.CSRF_COOKIE_NAME)
    receipt.update(answer=answer, sender_after=renewed.value if renewed else claim.sender)
    return response


def _repeat(status: int, location: str, cookies: list[str]) -> HttpResponse:
    response = HttpResponseRedirect(location, status=status, headers={"Cache-Control": "no-store"})
    for cookie in cookies:
        response.cookies.load(cookie)
    return response
