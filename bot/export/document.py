"""The format-neutral document model. Features build it for one audience, and each export format renders it.

Every string is plain text, which a renderer escapes for its own format. Sections and images are built on demand, so a
renderer that does not retain them uses memory for the outline only.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from PIL.Image import Image

from bot.ui import ImageSpec
from bot.ui.image_rendering import draw_on_image_thread


@dataclass(frozen=True, slots=True)
class Span:
    """A run of text without line breaks. `target_id` is blank, or the id of a section in `Document.outline`."""

    text: str
    bold: bool = False
    italic: bool = False
    target_id: str = ""


type RichText = tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Heading:
    """A subheading inside a section. It is not in the outline."""

    text: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    """One paragraph. A "note" is small print, such as a rule's summary or a page reference."""

    spans: RichText
    style: Literal["body", "note", "quote"] = "body"


@dataclass(frozen=True, slots=True)
class BulletList:
    """An unordered list of one level."""

    items: Sequence[RichText]


@dataclass(frozen=True, slots=True)
class Table:
    """A table with a header row. A roll table also has a dice `formula` and each row's inclusive range of totals."""

    headers: Sequence[str]
    rows: Sequence[Sequence[RichText]]
    formula: str = ""
    roll_ranges: Sequence[tuple[int, int]] = ()


@dataclass(frozen=True, slots=True)
class Score:
    """One column of a stat block, such as `Score("T", "45", "8, ×2")`. `detail` can be blank."""

    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class StatBlock:
    """A row of up to nine `scores`, followed by `lines` such as Wounds, skills and weapons."""

    scores: Sequence[Score]
    lines: Sequence[RichText] = ()


@dataclass(frozen=True, slots=True)
class MapNode:
    """A system on the star map. `x` and `y` are in any unit, and increase rightwards and downwards."""

    section_id: str
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class MapEdge:
    """A route between the nodes of two sections."""

    source_id: str
    target_id: str
    label: str


@dataclass(frozen=True, slots=True)
class Figure:
    """An image that is drawn on demand. No fact is only in an image. The star map also has `nodes` and `edges`."""

    image: ImageSpec
    kind: Literal["star map", "chart", "portrait", "surface map", "schematic"]
    nodes: Sequence[MapNode] = ()
    edges: Sequence[MapEdge] = ()

    @property
    def alt_text(self) -> str:
        """The description of the image."""
        return self.image.alt_text

    def draw_image(self) -> Image:
        """Return the image, about 1200 pixels wide on a dark background. Blocks, so call it off the event loop."""
        return draw_on_image_thread(self.image)


type Block = Heading | Paragraph | BulletList | Table | StatBlock | Figure
type PropertyValue = str | int | bool | Span
"""A `Span` is a link to another section."""


@dataclass(frozen=True, slots=True)
class DocumentSection:
    """An entity, or a part of one such as a world. The sections of its parts follow it, depth first.

    `blocks` can be iterated once only. `properties` are metadata that repeat facts of the blocks, so a format for
    reading can omit them.
    """

    id: str  # unique in the document, and the same in every export
    kind: str  # such as "system", "world" or "ship"
    title: str
    blocks: Iterable[Block]
    parent_id: str = ""
    is_secret: bool = False  # players do not know of it; never set in the players' document
    properties: Mapping[str, PropertyValue] = field(default_factory=dict)
    build_record: Callable[[], Mapping[str, object]] | None = None  # for the JSON format


@dataclass(frozen=True, slots=True)
class OutlineEntry:
    """A section's position in the document. `depth` is 0 directly under a chapter, and at most 5."""

    id: str
    kind: str
    title: str
    chapter_title: str
    parent_id: str
    depth: int
    is_secret: bool


@dataclass(frozen=True, slots=True)
class Chapter:
    """A chapter with at least one section. `sections` can be iterated once only."""

    title: str
    sections: Iterator[DocumentSection]


@dataclass(frozen=True, slots=True)
class Document:
    """A campaign's gazetteer, or a handout of one entity."""

    title: str
    subtitle: str  # the in-game date, after the campaign's name in a handout
    has_secrets: bool
    is_handout: bool  # a handout needs no cover, contents list or chapter heading
    outline: Mapping[str, OutlineEntry]  # every section by id, in document order
    iter_chapters: Callable[[], Iterator[Chapter]]  # each call builds the content again

    @property
    def notice(self) -> str:
        """The warning that a renderer shows under the title; blank in the players' document."""
        return f"The GM's {'copy' if self.is_handout else 'gazetteer'}. It holds secrets." if self.has_secrets else ""


def get_plain_text(spans: RichText) -> str:
    """Return the text of `spans` without formatting."""
    return "".join(span.text for span in spans)
