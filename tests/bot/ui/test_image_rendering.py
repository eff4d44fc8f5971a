from functools import partial

from PIL import Image

from bot.ui import ImageSpec
from bot.ui.image_rendering import MAX_CACHED_IMAGES, get_jpeg

drawn_widths = []


def draw_strip(width):
    drawn_widths.append(width)
    return Image.new("RGB", (width, 1))


async def test_image_is_drawn_again_only_if_its_arguments_differ_or_it_was_evicted():
    widths = list(range(1, MAX_CACHED_IMAGES + 2))
    jpegs = [await get_jpeg(ImageSpec(partial(draw_strip, width), "")) for width in [1, *widths, 1]]
    assert drawn_widths == [*widths, 1]
    assert jpegs[0] == jpegs[1] == jpegs[-1] != jpegs[2]
