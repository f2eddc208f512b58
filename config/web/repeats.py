"""Makes forms idempotent: one that arrives twice runs once, and both get the same response.

Django masks the CSRF token differently on each page, so two POSTs with equal fields come from the
same form on the same page. A script that sends the plain cookie as its token has every POST carried
out.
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
"""If a claim is not renewed for this long, its process has died, and a repeat takes over."""
POLL_SECONDS = 0.1

_claimed: set[str] = set()


def answer_forms_once(get_response: Handler) -> Handler:
    """It must wrap all middleware that sets cookies, as the browser may read only the repeat."""

    def middleware(request: HttpRequest) -> HttpResponse:
        sender = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
        token = request.POST.get("csrfmiddlewaretoken", "")
        if (len(sender), len(token)) != (CSRF_SECRET_LENGTH, CSRF_TOKEN_LENGTH):
            return get_response(request)

        form, senders = _fingerprint(request), {"sender": sender, "sender_after": sender}
        # Only the latest form counts. After another, the same form is a new request: strike a
        # result, restore it, and strike it again.
        earlier = Receipt.objects.filter(Q(sender=sender) | Q(sender_after=sender))
        (lapsed() | earlier.exclude(form=form).filter(answer__isnull=False)).delete()
        while True:
            receipt, is_first = Receipt.objects.get_or_create(senders, form=form)
            if is_first:
                return _carry_out(receipt, get_response, request)
            # Otherwise another site could make a visitor repeat its sign-in, and get its cookies.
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
    """Stores the response if it is a redirect. Any other changed nothing, and may be retried."""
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
