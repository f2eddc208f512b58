"""A form that arrives twice is carried out once, and both times get the same answer.

Django masks the CSRF token afresh for each page, so two posts with equal fields are one form of one
page: a double click, or a browser's second try after a lost answer. No form has to do anything for
this. A script that sends the bare cookie as its token has each of its posts carried out.
"""

import asyncio
import hashlib
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_SECRET_LENGTH, CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from config.models import Receipt
from config.server.origins import Application, Message, Receive, Send
from config.web.errors import unavailable
from config.web.middleware import PATIENCE_SECONDS, View

KEPT_FOR = timedelta(minutes=10)
POLL_SECONDS = 0.05


def answer_forms_once(get_response: View) -> View:
    """It stands outside all middleware that sets cookies, as a repeat may be all that is read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        sender = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
        token = request.POST.get("csrfmiddlewaretoken", "")
        if (len(sender), len(token)) != (CSRF_SECRET_LENGTH, CSRF_TOKEN_LENGTH):
            return get_response(request)

        form = _fingerprint(request)
        receipt = Receipt.objects.filter(form=form)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _claim(form, sender):
            first = receipt.first()
            # Or another site could have a visitor repeat its sign-in, and so take its cookies.
            if first and sender not in (first.sender, first.sender_after):
                return get_response(request)
            if first and first.answer:
                return _repeat(**first.answer)
            if time.monotonic() > deadline:
                return unavailable(_("That form is still being carried out."))
            time.sleep(POLL_SECONDS)

        try:
            response = get_response(request)
        except BaseException:
            receipt.delete()
            raise
        _keep(receipt, sender, response)
        return response

    return middleware


def _fingerprint(request: HttpRequest) -> str:
    files = [(name, list(map(_digest, uploads))) for name, uploads in request.FILES.lists()]
    fields = repr((request.get_full_path(), sorted(request.POST.lists()), sorted(files)))
    return salted_hmac(__name__, fields, algorithm="sha256").hexdigest()


def _digest(upload: UploadedFile) -> str:
    digest = hashlib.sha256(upload.read()).hexdigest()
    upload.seek(0)
    return digest


def _claim(form: str, sender: str) -> bool:
    """After another form, the same one is meant again: strike, restore, and strike once more."""
    superseded = (Q(sender=sender) | Q(sender_after=sender)) & ~Q(form=form)
    try:
        with transaction.atomic():
            Receipt.objects.filter(superseded | Q(sent_at__lt=timezone.now() - KEPT_FOR)).delete()
            Receipt.objects.create(form=form, sender=sender, sender_after=sender)
    except IntegrityError:
        return False
    return True


def _keep(receipt: QuerySet[Receipt], sender: str, response: HttpResponse) -> None:
    """A form that is carried out redirects. Any other changed nothing, and may be tried again."""
    if "Location" not in response:
        receipt.delete()
        return
    answer = {
        "status": response.status_code,
        "location": response["Location"],
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
    }
    renewed = response.cookies.get(settings.CSRF_COOKIE_NAME)
    receipt.update(answer=answer, sender_after=renewed.value if renewed else sender)


def _repeat(status: int, location: str, cookies: list[str]) -> HttpResponse:
    response = HttpResponseRedirect(location, status=status, headers={"Cache-Control": "no-store"})
    for cookie in cookies:
        response.cookies.load(cookie)
    return response


def finishing_posts(inner: Callable[..., Awaitable[None]]) -> Application:
    """A second click drops the first one's connection, and Django would cancel it half way."""

    def application(scope: Message, receive: Receive, send: Send) -> Awaitable[None]:
        if scope["method"] != "POST":
            return inner(scope, receive, send)
        answering, is_whole = asyncio.Event(), False

        async def receive_patiently() -> Message:
            nonlocal is_whole
            if is_whole:
                await answering.wait()
            message = await receive()
            is_whole = not message.get("more_body")
            return message

        async def answer(message: Message) -> None:
            answering.set()
            await send(message)

        return inner(scope, receive_patiently, answer)

    return application
