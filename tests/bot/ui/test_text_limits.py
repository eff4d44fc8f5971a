"""The UI package escapes user input and keeps every message within Discord's limits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.ui import PublicScreen, parse_int, renderer, truncate_text
from bot.ui.markdown import get_utf16_length, render_markdown
from rules.errors import UserError


@given(st.text("ab1 *_~`[]()<>#-\\|@", min_size=1).filter(lambda text: text == text.strip() and text.strip("- ")))
def test_user_input_renders_literally(user_input):
    tokens = MarkdownIt("commonmark").parse(render_markdown(t"x {user_input} x"))
    assert "".join(child.content for child in tokens[1].children) == f"x {user_input} x"
    assert {child.type for child in tokens[1].children} == {"text"}


@pytest.mark.parametrize("user_input", ["# big", "-# small", "> quote", "- list", "<@1>", "||spoiler||"])
def test_block_mention_and_spoiler_syntax_is_escaped(user_input):
    assert render_markdown(user_input).startswith("\\")


@given(st.text("a 🚀"), st.integers(2, 20))
def test_truncated_text_fits_max_length(text, max_length):
    assert get_utf16_length(truncate_text(text, max_length)) <= max_length


async def test_oversized_text_ends_with_truncation_notice():
    view = (await renderer.render_screen(PublicScreen(f"line {n} 🚀" for n in range(2000)), str)).view
    text = view.children[0].children[0].content
    assert get_utf16_length(text) <= 4000
    assert text.endswith("🚀" + renderer.TRUNCATION_NOTICE)


@pytest.mark.parametrize(("user_input", "expected"), [(" +10 ", 10), ("–20", -20), ("1,200", 1200), ("４５%", 45)])
def test_integer_parser_accepts_common_formats(user_input, expected):
    assert parse_int(user_input, "It", -100, 2000) == expected


@pytest.mark.parametrize("user_input", ["", "1.5", "1,5", "ten", "9" * 5000, "2001"])
def test_integer_parser_rejects_invalid_or_out_of_range_input(user_input):
    with pytest.raises(UserError, match="It must be"):
        parse_int(user_input, "It", -100, 2000)
