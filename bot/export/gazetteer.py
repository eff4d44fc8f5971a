"""Builds a campaign's document for one audience. Each feature declares the chapter for its entities."""

from collections.abc import Callable, Container, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import batched, filterfalse
from typing import Any

from bot.core.registry import Declaration, Registry
from bot.export.document import (
    Block,
    BulletList,
    Chapter,
    Document,
    DocumentSection,
    Figure,
    Heading,
    OutlineEntry,
    Paragraph,
    RichText,
    Span,
    StatBlock,
    Table,
)
from bot.export.entity_index import EntityIndex
from bot.export.screen_blocks import convert_to_blocks
from bot.ui import ScreenPart, join_with_dots
from rules.entity import Entity
from rules.game import Game

# A game keeps every entity that it loads, and scans them all for each query and for the flagship. Replacing it often
# keeps memory bounded and time linear.
_ENTITIES_PER_GAME = 20
# The files of an export stay in memory until they are sent, and the images of a world take about 100 kB.
MAX_ILLUSTRATED_WORLDS = 600
_OMITTED_IMAGES_NOTE = "Too many worlds for portraits and surface maps; a system's own export has them"

type SectionBuilder[T] = Callable[[Game, T, bool], Iterable[DocumentSection]]
"""Returns an entity's sections, each after its parent. The third argument is whether to include secrets."""
type _Outline = Mapping[str, OutlineEntry]


@dataclass(frozen=True)
class GazetteerChapter[T: Entity](Declaration):
    """The result of `document_chapter`."""

    entity_type: type[T]
    title: str
    order: int
    build_sections: SectionBuilder[T]

    @property
    def key(self) -> int:
        """The chapter's `order`, which must be unique."""
        return self.order


def document_chapter[T: Entity](
    entity_type: type[T], title: str, order: int
) -> Callable[[SectionBuilder[T]], GazetteerChapter[T]]:
    """Declare the builder of the chapter `title`, for entities of `entity_type`. Chapters are sorted by `order`.

    The builder runs once for the outline and again for the content, so costly blocks should be a generator. It is
    never called for a non-public entity in the players' document. A link to a section that is absent becomes text.
    """
    return lambda builder: GazetteerChapter(entity_type, title, order, builder)


def gazetteer_chapter[T: Entity](
    entity_type: type[T], title: str, order: int
) -> Callable[[Callable[[Game, T, bool], ScreenPart]], GazetteerChapter[T]]:
    """Declare a chapter with one section for each entity, from screen text whose first heading is the title."""

    def declare_chapter(build_text: Callable[[Game, T, bool], ScreenPart]) -> GazetteerChapter[T]:
        def build_sections(game: Game, entity: T, include_secrets: bool) -> Iterator[DocumentSection]:
            if blocks := list(convert_to_blocks(build_text(game, entity, include_secrets))):
                section_title = title
                if isinstance(blocks[0], Heading):
                    section_title, blocks = blocks[0].text, blocks[1:]
                is_secret = not entity.get_index_fields().public
                yield DocumentSection(f"{order}-{entity.id}", entity.kind, section_title, blocks, is_secret=is_secret)

        return GazetteerChapter(entity_type, title, order, build_sections)

    return declare_chapter


def build_gazetteer(
    registry: Registry,
    index: EntityIndex,
    *,
    include_secrets: bool,
    selected_ids: Container[str] | None = None,
    limits_images: bool = True,
) -> Generator[None, None, Document]:
    """Return the document of the campaign, or of `selected_ids` only. Yields after each entity of its outline.

    With `limits_images`, a document of more than MAX_ILLUSTRATED_WORLDS worlds has no portraits and no surface maps.
    """
    outline: dict[str, OutlineEntry] = {}
    contents: list[tuple[GazetteerChapter[Any], list[str]]] = []

    def iter_entity_sections(
        chapter: GazetteerChapter[Any], entity_ids: Sequence[str]
    ) -> Iterator[tuple[str, Iterable[DocumentSection]]]:
        for batch in batched(entity_ids, _ENTITIES_PER_GAME, strict=False):
            game = index.create_game()
            for entity_id in batch:
                entity = game.entities.require(chapter.entity_type, entity_id)
                is_visible = include_secrets or entity.get_index_fields().public
                yield entity_id, chapter.build_sections(game, entity, include_secrets) if is_visible else ()

    def iter_sections(chapter: GazetteerChapter[Any], entity_ids: Sequence[str]) -> Iterator[DocumentSection]:
        for _, sections in iter_entity_sections(chapter, entity_ids):
            for section in sections:
                blocks = section.blocks if has_world_images else filterfalse(_is_world_image, section.blocks)
                yield _remove_dangling_links(replace(section, blocks=blocks), outline)

    for chapter in _list_chapters(registry):
        candidate_ids, included_ids = index.get_ids(chapter.entity_type.kind), []
        if selected_ids is not None:
            candidate_ids = [entity_id for entity_id in candidate_ids if entity_id in selected_ids]
        for entity_id, sections in iter_entity_sections(chapter, candidate_ids):
            if _extend_outline(outline, chapter.title, sections):
                included_ids.append(entity_id)
            yield
        if included_ids:
            contents.append((chapter, included_ids))
    world_count = sum(entry.kind == "world" for entry in outline.values())
    has_world_images = not limits_images or world_count <= MAX_ILLUSTRATED_WORLDS
    game = index.create_game()
    return Document(
        game.campaign.name,
        join_with_dots(game.calendar.format_date(), None if has_world_images else _OMITTED_IMAGES_NOTE),
        has_secrets=include_secrets,
        is_handout=False,
        outline=outline,
        iter_chapters=lambda: (Chapter(chapter.title, iter_sections(chapter, ids)) for chapter, ids in contents),
    )


def build_handout(
    registry: Registry, game: Game, entity: Entity, part_id: str = "", *, include_secrets: bool
) -> Document | None:
    """Return the document of `entity` or its part `part_id`, or None if the audience knows nothing of it.

    The sections are those of the entity's first chapter. They are built at once, so rendering does not use `game`.
    """
    chapter = next((chapter for chapter in _list_chapters(registry) if chapter.entity_type is type(entity)), None)
    if chapter is None or not (include_secrets or entity.get_index_fields().public):
        return None
    root_id = f"{entity.id}.{part_id}" if part_id else ""
    sections = _load_subtree(chapter.build_sections(game, entity, include_secrets), root_id, game.checkpoint)
    subtitle = join_with_dots(game.campaign.name, game.calendar.format_date())
    return _create_handout(sections, chapter.title, subtitle, has_secrets=include_secrets) if sections else None


def extract_handout(document: Document, section_id: str) -> Document:
    """Return the handout of the section `section_id` of `document`, with its parts."""
    chapter_title = document.outline[section_id].chapter_title
    chapter = next(chapter for chapter in document.iter_chapters() if chapter.title == chapter_title)
    sections, subtitle = _load_subtree(chapter.sections, section_id), join_with_dots(document.title, document.subtitle)
    return _create_handout(sections, chapter_title, subtitle, has_secrets=document.has_secrets)


def _load_subtree(
    sections: Iterable[DocumentSection], root_id: str, checkpoint: Callable[[], None] = lambda: None
) -> list[DocumentSection]:
    """Return the section `root_id` and its descendants, or all `sections` if it is blank, with their blocks built."""
    subtree: dict[str, DocumentSection] = {}
    for section in sections:
        if not root_id or section.id == root_id or section.parent_id in subtree:
            subtree[section.id] = replace(section, blocks=list(section.blocks))
        checkpoint()
    return list(subtree.values())


def _create_handout(
    sections: list[DocumentSection], chapter_title: str, subtitle: str, *, has_secrets: bool
) -> Document:
    outline: dict[str, OutlineEntry] = {}
    _extend_outline(outline, chapter_title, sections)

    def iter_chapters() -> Iterator[Chapter]:
        yield Chapter(chapter_title, (_remove_dangling_links(section, outline) for section in sections))

    return Document(
        sections[0].title, subtitle, has_secrets, is_handout=True, outline=outline, iter_chapters=iter_chapters
    )


def _list_chapters(registry: Registry) -> list[GazetteerChapter[Any]]:
    return sorted(registry.list_declarations(GazetteerChapter), key=lambda chapter: chapter.order)


def _is_world_image(block: Block) -> bool:
    return isinstance(block, Figure) and block.kind in {"portrait", "surface map"}


def _extend_outline(outline: dict[str, OutlineEntry], chapter_title: str, sections: Iterable[DocumentSection]) -> int:
    """Add `sections` to `outline`, and return their count."""
    previous_count = len(outline)
    for section in sections:
        parent = outline.get(section.parent_id)
        parent_id, depth = (parent.id, parent.depth + 1) if parent else ("", 0)
        outline[section.id] = OutlineEntry(
            section.id, section.kind, section.title, chapter_title, parent_id, depth, section.is_secret
        )
    return len(outline) - previous_count


def _remove_dangling_links(section: DocumentSection, outline: _Outline) -> DocumentSection:
    """Return `section` with no reference to a section that `outline` lacks."""

    def clean_spans(spans: RichText) -> RichText:
        return tuple(
            replace(span, target_id="") if span.target_id and span.target_id not in outline else span for span in spans
        )

    def clean_block(block: Block) -> Block:
        match block:
            case Paragraph():
                return replace(block, spans=clean_spans(block.spans))
            case BulletList():
                return BulletList([clean_spans(item) for item in block.items])
            case StatBlock():
                return replace(block, lines=[clean_spans(line) for line in block.lines])
            case Table():
                return replace(block, rows=[[clean_spans(cell) for cell in row] for row in block.rows])
            case Figure():
                nodes = [node for node in block.nodes if node.section_id in outline]
                edges = [edge for edge in block.edges if edge.source_id in outline and edge.target_id in outline]
                return replace(block, nodes=nodes, edges=edges)
        return block

    properties = {
        name: clean_spans((value,))[0] if isinstance(value, Span) else value
        for name, value in section.properties.items()
    }
    parent_id = outline[section.id].parent_id
    return replace(section, blocks=map(clean_block, section.blocks), properties=properties, parent_id=parent_id)
