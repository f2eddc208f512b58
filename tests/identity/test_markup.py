import pytest

from identity.markup import as_html
from identity.models import LONG_TEXT

pytestmark = pytest.mark.once


def test_markdown_keeps_its_lines_and_leaves_the_first_rank_to_the_page():
    assert as_html("# A\n**b**\nc\n### D") == (
        "<h2>A</h2>\n<p><strong>b</strong><br />\nc</p>\n<h3>D</h3>\n"
    )


@pytest.mark.parametrize("to", ["https://example.org/a", "mailto:a@example.org", "../a:b", "tel:1"])
def test_links(to):
    assert as_html(f"[a]({to})") == f'<p><a href="{to}">a</a></p>\n'


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<b style="color: red" onclick="a()">b</b>',
        "[a](javascript:alert(1))",
        "[a]( JaVaScRiPt:alert(1))",
        "[a](javascript&colon;alert(1))",
        "[a](java&#9;script:alert(1))",
        "<javascript:alert(1)>",
        "[a](data:image/png;base64,AAAA)",
        "| a |\n|--:|\n| b |",
    ],
)
def test_the_rest_stays_text(text):
    inside = as_html(text).removeprefix("<p>").removesuffix("</p>\n")
    assert "<" not in inside.replace("<br />", "")


def test_no_image_is_loaded():
    assert "<img" not in as_html("![a](https://example.org/a.png)")


def test_a_text_makes_a_page_of_bounded_size():
    half = LONG_TEXT // 2
    for text in (f"[a]: /{'b' * half}\n\n" + "[a]" * (half // 3), ">" * LONG_TEXT):
        assert len(as_html(text)) < 5 * LONG_TEXT


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("www.example.org", "https://www.example.org"),
        ("example.org:8443/a?b", "https://example.org:8443/a?b"),
        ("ada@example.org", "mailto:ada@example.org"),
        ("/terms/", "/terms/"),
    ],
)
def test_a_link_without_a_scheme_leads_where_it_was_meant_to(typed, meant):
    assert as_html(f"[a]({typed})") == f'<p><a href="{meant}">a</a></p>\n'


@pytest.mark.parametrize(("before", "bold"), [("", "注意\uff1a"), ("これは", "「大事」")])
def test_emphasis_needs_no_spaces_in_japanese(before, bold):
    assert as_html(f"{before}**{bold}**ここ") == f"<p>{before}<strong>{bold}</strong>ここ</p>\n"
