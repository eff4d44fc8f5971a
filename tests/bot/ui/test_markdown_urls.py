"""A URL in a user's text stays a working link, and carries no Markdown."""

import re
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.ui.markdown import render_markdown


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/a_b",
        "https://example.org/wiki/Rogue_Trader_(game)?a_b=1&c=%20#x_y",
        "http://example.org/~user/a_b_c",
        "<https://example.org/a_b>",
    ],
)
def test_an_ordinary_url_is_unchanged_while_the_text_around_it_is_escaped(url):
    assert render_markdown(f"_see_ {url} *now*") == rf"\_see\_ {url} \*now\*"


@pytest.mark.parametrize(
    ("user_input", "expected"),
    [
        ("https://example.org/||a||", "https://example.org/%7C%7Ca%7C%7C"),
        ("https://example.org/~~a~~", "https://example.org/%7E%7Ea%7E%7E"),
        ("https://example.org/__a__", "https://example.org/%5F%5Fa_%5F"),
        ("https://example.org/<@1>", "https://example.org/%3C@1>"),
        ("https://example.org/\x1c<@1>", "https://example.org/\x1c%3C@1>"),
        ("[bank](https://example.org/a_b)", r"\[bank](https://example.org/a_b)"),
        ("https://example.org/[bank](https://example.com)", "https://example.org/%5Bbank](https://example.com)"),
    ],
)
def test_a_url_cannot_carry_a_span_a_mention_or_a_masked_link(user_input, expected):
    assert render_markdown(user_input) == expected


@given(st.text("ab1*_~`[]()<>#-\\|@/", min_size=1))
def test_any_url_keeps_its_target_and_leaves_the_surrounding_bold_intact(path):
    url = f"https://example.org/{path}"
    tokens = MarkdownIt("commonmark").enable("strikethrough").parse(render_markdown(t"**x {url} {url} x**"))
    children = [child for child in tokens[1].children if child.content or child.type != "text"]
    assert [child.type for child in children] == ["strong_open", "text", "strong_close"]
    assert unquote(children[1].content) == f"x {url} {url} x"
    assert not re.search(r"[\\|]", render_markdown(url))
