"""Finds every address of the site and every form on its pages, so that no test lists them."""

import re
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urljoin, urlsplit

from django.apps import apps
from django.db import transaction
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from tests.support.sites import ROOT

READ_IN_A_VIEW = re.compile(r"""(?:GET|POST|\bform)(?:\.get(?:list)?\(|\[)"(\w+)\"""")


@dataclass
class Route:
    template: str
    """Such as /rounds/%(round_id)s/."""
    values: dict[str, str]
    """Those that lead to something real."""
    method: str = "GET"
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def path(self):
        return self.template % self.values


def routes(values, patterns=None, prefix="/"):
    for entry in patterns or get_resolver().url_patterns:
        template = prefix + normalize(entry.pattern.regex.pattern)[0][0]
        if isinstance(entry, URLResolver):
            yield from routes(values, entry.url_patterns, template)
        else:
            real = values | _admin_object(template)
            yield Route(template, {n: real.get(n, "1") for n in re.findall(r"%\((\w+)", template)})


def _admin_object(template):
    if "%(object_id)s" not in template or not (found := re.match(r"/admin/(\w+)/(\w+)/", template)):
        return {}
    first = apps.get_model(*found.groups())._default_manager.first()
    return {"object_id": str(first.pk)} if first else {}


@contextmanager
def undone(client):
    """Whatever Django's test client does in here is taken back."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies = cookies


def names_read_by_views():
    files = (
        file for app in ("accounts", "games", "leaderboards") for file in (ROOT / app).rglob("*.py")
    )
    return {name for file in files for name in READ_IN_A_VIEW.findall(file.read_text())}


class Page(HTMLParser):
    """`forms` has its forms, and its links with a query. `inline` has what the CSP would block."""

    def __init__(self, path, html):
        super().__init__()
        self.path, self.forms, self.inline, self._fields = path, [], [], {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        has = {name: value or "" for name, value in attributes}
        runs = tag == "script" and "src" not in has and "json" not in has.get("type", "")
        if runs or tag == "style" or any(re.match("style$|on[a-z]|hx-on", name) for name in has):
            self.inline.append(self.get_starttag_text())

        if tag == "form":
            self._fields = {}
            self._add(has.get("method", "GET"), has.get("action", ""), self._fields)
        elif tag in ("input", "select", "textarea", "button") and "name" in has:
            self._select = has["name"]
            self._fields.setdefault(has["name"], has.get("value", ""))
        elif tag == "option":
            self._fields[self._select] = self._fields.get(self._select) or has.get("value", "")
        for name, method in (("hx-post", "POST"), ("formaction", "POST"), ("hx-get", "GET")):
            if name in has:
                self._add(method, has[name], self._fields)
        if query := urlsplit(has.get("href", "")).query:
            self._add("GET", has["href"], dict(parse_qsl(query)))

    def handle_endtag(self, tag):
        if tag == "form":
            self._fields = {}

    def _add(self, method, address, fields):
        if method.upper() in ("GET", "POST"):
            path = urlsplit(urljoin(self.path, address)).path
            self.forms.append(Route(path.replace("%", "%%"), {}, method.upper(), fields))
