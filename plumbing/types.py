"""Aliases that every layer uses."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:  # The search workers import this module, and have no use for Django's.
    from django.http import HttpRequest, HttpResponse, HttpResponseBase
    from django.utils.functional import _StrOrPromise

Text: TypeAlias = "_StrOrPromise"
"""Words, which may be translated only when they are shown."""

View = Callable[..., "HttpResponseBase"]
Handler = Callable[["HttpRequest"], "HttpResponse"]
"""What a middleware wraps."""
AsyncHandler = Callable[["HttpRequest"], Awaitable["HttpResponse"]]
