"""The print variant of images."""

import pytest
from PIL import Image

from bot.imaging import BONE, INK, create_starfield
from bot.imaging.printing import draw_print_negative, invert_for_print, preserve_print_colours


def draw_sample(colour):
    image = create_starfield(200, 100)
    image.paste(BONE, (10, 10, 20, 20))
    image.paste(preserve_print_colours(Image.new("RGB", (10, 10), colour)), (100, 50))
    return image


@pytest.mark.parametrize("colour", [(90, 130, 190), (180, 110, 70), (128, 128, 128)])
def test_the_background_prints_white_and_text_dark_and_a_globe_in_its_own_colours(colour):
    image = invert_for_print(draw_print_negative(lambda: draw_sample(colour)))
    assert image.size == (100, 50)  # cropped to the two squares
    assert image.getpixel((50, 25)) == (255, 255, 255)
    assert max(image.getpixel((0, 0))) < 64
    assert image.getpixel((99, 49)) == pytest.approx(colour, abs=2)


def test_print_mode_ends_with_the_image():
    draw_print_negative(lambda: draw_sample(INK))
    assert draw_sample((1, 2, 3)).getpixel((100, 50)) == (1, 2, 3)
    assert len(create_starfield(200, 100).getcolors()) > 1
