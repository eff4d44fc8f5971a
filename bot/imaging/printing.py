"""The print variant of an image: dark lines and text on white.

An image is drawn as usual but without stars, and then its luma is inverted, which preserves hues. A part that must keep
its real colours, such as a globe, is inverted beforehand, so that the two inversions cancel.
"""

from collections.abc import Callable
from contextvars import ContextVar

from PIL import Image

type _Colour = tuple[int, int, int]

SCREEN_BACKGROUND: _Colour = (11, 13, 22)  # the screen colour that becomes white
_WHITE: _Colour = (255, 255, 255)
_LUMA_WEIGHTS = (0.299, 0.587, 0.114)

_IS_PRINTING = ContextVar("is_printing", default=False)


def is_printing() -> bool:
    """Return whether the current image is being drawn by `draw_print_negative`."""
    return _IS_PRINTING.get()


def draw_print_negative(draw: Callable[[], Image.Image]) -> Image.Image:
    """Return the RGB image of `draw` in print mode, cropped to its content. `invert_for_print` completes it."""
    with _IS_PRINTING.set(True):
        image = draw()
    background_luma = Image.new("RGB", (1, 1), SCREEN_BACKGROUND).convert("L").tobytes()[0]
    return image.crop(image.convert("L").point(lambda luma: luma != background_luma).getbbox())


def invert_for_print(negative: Image.Image) -> Image.Image:
    """Return the RGB image `negative` with its luma inverted, so that SCREEN_BACKGROUND is white."""
    return _invert_luma(negative, SCREEN_BACKGROUND, _WHITE)


def preserve_print_colours(image: Image.Image, opacity: float = 1) -> Image.Image:
    """Return the image that prints in the colours of `image`, at `opacity` over white. Outside print mode, `image`.

    A dark saturated colour loses some saturation, because its inverse is outside the RGB gamut.
    """
    if not is_printing():
        return image
    negative = _invert_luma(image.convert("RGB"), _WHITE, SCREEN_BACKGROUND, opacity)
    if image.mode == "RGBA":
        negative.putalpha(image.getchannel("A"))
    return negative


def to_print_negative(colour: _Colour) -> _Colour:
    """Return the colour that prints as `colour`."""
    red, green, blue = _invert_luma(Image.new("RGB", (1, 1), colour), _WHITE, SCREEN_BACKGROUND).tobytes()
    return red, green, blue


def _invert_luma(image: Image.Image, source: _Colour, target: _Colour, gain: float = 1) -> Image.Image:
    """Map `source` to `target`, and negate the luma of each pixel's difference from it."""
    matrix: list[float] = []
    for channel in range(3):
        row = [gain * ((channel == index) - 2 * weight) for index, weight in enumerate(_LUMA_WEIGHTS)]
        matrix += [*row, target[channel] - sum(factor * value for factor, value in zip(row, source, strict=True))]
    return image.convert("RGB", tuple(matrix))
