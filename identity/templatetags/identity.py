from django import template
from django.utils.safestring import SafeString

from identity import current, markup

register = template.Library()


@register.simple_tag(takes_context=True)
def known_identity(context: template.Context) -> object:
    """For a page that may be rendered with no request."""
    return context.get("identity") or current.last_known()


@register.filter
def markdown(text: str) -> SafeString:
    return markup.as_html(text)
