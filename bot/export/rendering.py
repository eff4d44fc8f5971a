"""The interface of an export format's renderer."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bot.export.document import Document, Figure
from bot.ui import FileAttachment
from bot.ui.image_rendering import encode_image

DEFAULT_PAPER_SIZE = "a4"


@dataclass(frozen=True, slots=True)
class RenderOptions:
    """The settings of one export."""

    file_stem: str  # ASCII letters, digits and hyphens
    max_file_bytes: int
    paper_size: str = DEFAULT_PAPER_SIZE  # for the PDF format


type RenderSteps = Iterator[FileAttachment | None]
type Renderer = Callable[[Document, RenderOptions], RenderSteps]
"""A generator that runs on the file jobs' worker thread, or in the shell.

It yields each finished file, of at most `max_file_bytes`, and splits a document that is larger. It also yields None
after each section and each image, so that other jobs can run.
"""


def format_part_name(file_stem: str, suffix: str, part_number: int, *, is_last: bool) -> str:
    """Return the file name of part `part_number`, counted from 1. A sole part is not numbered."""
    return f"{file_stem}{suffix}" if is_last and part_number == 1 else f"{file_stem}-part-{part_number}{suffix}"


def encode_jpeg(figure: Figure, quality: int = 80) -> bytes:
    """Draw `figure` and return it as a JPEG file without metadata."""
    return encode_image(figure.draw_image(), quality=quality)


def make_file_stem(name: str, default: str) -> str:
    """Return the ASCII words of `name` joined by hyphens, or `default` if it has none."""
    ascii_name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", ascii_name.lower().replace("'", ""))) or default
