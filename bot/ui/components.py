"""Screens and their parts, as plain values. `bot.ui.renderer` converts them to Discord components."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import partial
from string.templatelib import Template
from typing import ClassVar

from discord import ButtonStyle
from PIL.Image import Image

from bot.ui.markdown import Text, get_utf16_length, render_markdown
from rules.entity import Entity

MAX_COMPONENTS, MAX_SELECT_OPTIONS, MAX_TEXT_LENGTH = 40, 25, 4000
PRIMARY, SECONDARY = ButtonStyle.primary, ButtonStyle.secondary
SUCCESS, DANGER = ButtonStyle.success, ButtonStyle.danger


class Accent(IntEnum):
    """The accent colour of a message's container."""

    GOLD = 0xC9A24B  # the dynasty, treasure
    WARP = 0x9B5DE5
    VOID = 0x4EA8DE  # systems, worlds, ships
    GOOD = 0x52B788
    BAD = 0xD1495B
    SECRET = 0x6C757D  # GM-only screens


@dataclass(frozen=True, slots=True)
class ControlTarget:
    """The control, entity and argument of a button, select or modal. Built by `bot.core.controls.Control`."""

    control_name: str
    entity: Entity
    argument: str
    revision: int | None = None  # overrides the entity's current revision


@dataclass(frozen=True, slots=True)
class Button:
    """A button that calls the control of `target`."""

    target: ControlTarget
    label: str
    style: ButtonStyle = SECONDARY
    emoji: str | None = None
    disabled: bool = False


@dataclass(frozen=True, slots=True)
class SelectOption:
    """One option of a select menu."""

    value: str
    label: str
    description: str = ""
    emoji: str | None = None
    selected: bool = False


@dataclass(frozen=True, slots=True)
class Select:
    """A select menu of up to 25 options. It is omitted if `options` is empty."""

    target: ControlTarget
    placeholder: str
    options: Sequence[SelectOption]
    min_values: int = 1
    max_values: int = 1


@dataclass(frozen=True, slots=True)
class ImageSpec:
    """An image to render. `draw` runs in a worker thread after the commit, so it must not access the game.

    Its function and arguments are pickled as a cache key, so they alone must determine the image.
    """

    draw: partial[Image]
    alt_text: str


@dataclass(frozen=True, slots=True)
class FileAttachment:
    """A file attached to a message."""

    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Section:
    """Text with a button or a thumbnail on its right."""

    text: Text
    accessory: Button | ImageSpec


class LayoutBreak(Enum):
    """A separator line, or the start of a new button row."""

    SEPARATOR = auto()
    NEW_ROW = auto()


SEPARATOR, NEW_ROW = LayoutBreak.SEPARATOR, LayoutBreak.NEW_ROW

type ScreenPart = (
    Text | Button | Select | ImageSpec | FileAttachment | Section | LayoutBreak | Iterable[ScreenPart] | None
)
type LayoutBlock = str | list[Button] | Select | ImageSpec | FileAttachment | Section | LayoutBreak
"""A part after layout: consecutive lines are merged into one string, and consecutive buttons into rows."""


class Screen:
    """The content of one message. Parts can be nested in iterables; None and blank text are omitted."""

    is_private: ClassVar[bool]

    def __init__(self, *parts: ScreenPart, accent: int = Accent.GOLD, force_new_message: bool = False) -> None:
        """Lay out `parts`. Raises ValueError if they exceed Discord's component limits or repeat a target.

        A response to a control replaces the control's message, unless their visibility differs or `force_new_message`
        is set.
        """
        self.blocks, self.accent, self.force_new_message = _build_blocks(parts), accent, force_new_message
        self.live_entity: Entity | None = None  # set if this is an entity's live screen
        self.live_dependencies = frozenset[str]()  # what a live screen read; see `bot.core.screen_dependencies`
        # A screen that Discord would reject raises here, before anything is saved.
        if (component_count := 1 + sum(map(_count_components, self.blocks))) > MAX_COMPONENTS:
            raise ValueError(f"screen has {component_count} components, more than MAX_COMPONENTS")
        targets = [(target.control_name, target.entity.id, target.argument) for target in _iter_targets(self.blocks)]
        if len(set(targets)) != len(targets):
            raise ValueError(f"screen has duplicate control targets: {targets}")

    @property
    def block_texts(self) -> list[str]:
        """The Markdown of each block, or "" for a block without text."""
        return [
            block if isinstance(block, str) else render_markdown(block.text) if isinstance(block, Section) else ""
            for block in self.blocks
        ]

    @property
    def is_within_text_limit(self) -> bool:
        """Whether the total text length is at most MAX_TEXT_LENGTH, so that nothing will be truncated."""
        return sum(map(get_utf16_length, self.block_texts)) <= MAX_TEXT_LENGTH


class PublicScreen(Screen):
    """A screen visible to the whole channel. It must contain only information that players may see."""

    is_private = False


class PrivateScreen(Screen):
    """An ephemeral screen, visible only to the current user."""

    is_private = True


def extract_markdown(*parts: ScreenPart) -> str:
    """Return the Markdown of `parts`, without their controls and images."""
    texts = (part.text if isinstance(part, Section) else part for part in _flatten_parts(parts))
    return "\n".join(render_markdown(text) for text in texts if isinstance(text, str | Template))


def sort_parts_by_type(*parts: ScreenPart) -> list[ScreenPart]:
    """Flatten `parts` and order them as text, then selects, then buttons. For parts from several features."""
    return sorted(_flatten_parts(parts), key=lambda part: isinstance(part, Select) + 2 * isinstance(part, Button))


def _flatten_parts(
    parts: Iterable[ScreenPart],
) -> Iterator[Text | Button | Select | ImageSpec | FileAttachment | Section | LayoutBreak]:
    for part in parts:
        if isinstance(part, str | Template | Button | Select | ImageSpec | FileAttachment | Section | LayoutBreak):
            yield part
        elif part is not None:
            yield from _flatten_parts(part)


def _build_blocks(parts: Iterable[ScreenPart]) -> list[LayoutBlock]:
    blocks: list[LayoutBlock] = []
    for part in _flatten_parts(parts):
        previous_block = blocks[-1] if blocks else SEPARATOR
        if isinstance(part, str | Template):
            if not (text := render_markdown(part)).strip():
                continue
            if isinstance(previous_block, str):
                blocks[-1] = f"{previous_block}\n{text}"
            else:
                blocks.append(text)
        elif isinstance(part, Button):
            if isinstance(previous_block, list) and len(previous_block) < 5:
                previous_block.append(part)
            else:
                blocks.append([part])
        elif isinstance(part, Select):
            if len(part.options) > MAX_SELECT_OPTIONS:
                raise ValueError(f"select has {len(part.options)} options, more than MAX_SELECT_OPTIONS")
            if part.options:
                blocks.append(part)
        elif not (part is SEPARATOR and previous_block is SEPARATOR):
            blocks.append(part)
    blocks = [block for block in blocks if block is not NEW_ROW]
    return blocks[:-1] if blocks and blocks[-1] is SEPARATOR else blocks


def _count_components(block: LayoutBlock) -> int:
    return 1 + (len(block) if isinstance(block, list) else {Select: 1, Section: 2}.get(type(block), 0))


def _iter_targets(blocks: list[LayoutBlock]) -> Iterator[ControlTarget]:
    for block in blocks:
        for part in block if isinstance(block, list) else [block.accessory if isinstance(block, Section) else block]:
            if isinstance(part, Button | Select):
                yield part.target
