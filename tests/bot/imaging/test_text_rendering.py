import numpy as np
import pytest
from hypothesis import example, given, settings, strategies
from PIL import Image, ImageDraw

from bot.imaging import BONE, INK, draw_text, labels
from bot.imaging.typefaces import load_font, resolve_text


@pytest.mark.parametrize("typeface", ["title", "label"])
@pytest.mark.parametrize("anchor", ["mm", "lm", "rm", "ls", "rs"])
@pytest.mark.parametrize("text", ["AVAST, Tycho's Wake", "fjord VII", " Çé–½ ", "7", " ", ""])
def test_text_rendering_matches_pillow(typeface, anchor, text):
    actual, expected = Image.new("RGB", (1000, 100), INK), Image.new("RGB", (1000, 100), INK)
    draw_text(actual, (500, 50), text, 30, typeface=typeface, anchor=anchor)
    ImageDraw.Draw(expected).text((500, 50), text, BONE, load_font(30, typeface), anchor)
    assert np.abs(np.asarray(actual, int) - np.asarray(expected, int)).max() <= 2


@pytest.mark.parametrize(
    ("text", "expected_text", "expected_typeface"),
    [
        ("Ångström’s  Fall", "Ångström’s  Fall", "title"),
        ("Гнев Императора", "Гнев Императора", "label"),
        ("Αργώ II", "Αργώ II", "label"),
        ("Nguye\u0302\u0303n", "Nguyễn", "label"),
        ("🚀 Kade ❤\ufe0f 👩\u200d🚀 Reach", "Kade Reach", "title"),
        ("\uff2b\U0001d41ade", "Kade", "title"),
        ("Kade\n\tReach", "Kade Reach", "title"),
        ("星の海 IV", "[…] IV", "title"),
        ("نجم الشمال", "[…]", "title"),
        ("🚀", "[…]", "title"),
    ],
)
def test_title_is_drawn_and_measured_in_its_drawable_form(text, expected_text, expected_typeface):
    actual, expected = Image.new("RGB", (600, 100), INK), Image.new("RGB", (600, 100), INK)
    font = load_font(30, expected_typeface)
    draw_text(actual, (300, 50), text, 30, typeface="title")
    ImageDraw.Draw(expected).text((300, 50), expected_text, BONE, font, "mm")
    assert np.abs(np.asarray(actual, int) - np.asarray(expected, int)).max() <= 2
    assert labels.measure_text_width(text, 30, "title") == font.getlength(expected_text)


@pytest.mark.parametrize("typeface", ["title", "label"])
@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(text=strategies.text(max_size=12))
@example(text="".join(map(chr, range(32, 127))))
def test_resolved_text_has_no_missing_glyph_and_is_stable(typeface, text):
    drawable_text, resolved_typeface = resolve_text(text, typeface)
    font = load_font(30, resolved_typeface)
    assert bytes(font.getmask("星")) not in [bytes(font.getmask(character)) for character in drawable_text]
    assert resolve_text(drawable_text, resolved_typeface) == (drawable_text, resolved_typeface)


def test_label_is_resolved_before_it_is_split_into_words():
    actual, expected = Image.new("RGB", (400, 60), INK), Image.new("RGB", (400, 60), INK)
    labels.draw_centred_label(actual, (200, 30), "Kade 🚀 星 海")
    labels.draw_centred_label(expected, (200, 30), "Kade […]")
    assert actual.tobytes() == expected.tobytes()
    assert labels.wrap_text("🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀 Kade Reach", 80) == ("Kade", "Reach")


def test_truncated_title_keeps_its_fallback_typeface_and_fits():
    image = Image.new("RGB", (600, 100))
    draw_text(image, (0, 50), "Wide " * 20 + "Ж", 30, typeface="title", anchor="lm", max_width=300)
    assert 250 < image.getbbox()[2] <= 300
