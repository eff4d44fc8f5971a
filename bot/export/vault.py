"""The `vault` format: a zipped Obsidian vault with a note for each section."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby
from math import dist

from bot.export.document import Document, DocumentSection, Figure, OutlineEntry, PropertyValue, Span
from bot.export.markdown_blocks import MarkdownFormatter, escape_markdown
from bot.export.rendering import RenderOptions, RenderSteps, encode_jpeg
from bot.export.zip_parts import FileNameAllocator, pack_zip_parts, sanitize_file_name
from bot.ui import FileAttachment

_IMAGE_DIRECTORY = "Images"
_NODE_WIDTH, _NODE_HEIGHT, _NODE_SPACING = 300, 200, 520  # on a Canvas, in pixels
_SECRET_COLOUR = "1"  # the Canvas preset for red
# A wikilink's label has no escape sequences, so its delimiters are replaced with similar characters.
_LABEL_REPLACEMENTS = str.maketrans("[]|<>\\`*$%", "()¦‹›/'∗＄％")
_YAML_UNPRINTABLE_PATTERN = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def render_vault_files(document: Document, options: RenderOptions) -> RenderSteps:
    """Render `document` as ZIP files that unpack into one directory, named `options.file_stem`."""
    members = _VaultWriter(document).iter_files()
    return pack_zip_parts(
        (FileAttachment(f"{options.file_stem}/{member.name}", member.content) for member in members), options
    )


class _VaultWriter:
    """Every note and image has a name that is unique in the vault, so a link needs no path."""

    def __init__(self, document: Document) -> None:
        self._document, self._allocator = document, FileNameAllocator()
        self._index_name = "" if document.is_handout else self._allocator.allocate_name("Contents")
        self._names: dict[str, str] = {}
        self._paths: dict[str, str] = {}
        self._children: defaultdict[str, list[OutlineEntry]] = defaultdict(list)
        # Shallow sections are named first, so that a system keeps its name when a species shares it.
        for entry in sorted(document.outline.values(), key=lambda entry: entry.depth):
            qualifier = document.outline[entry.parent_id].title if entry.parent_id else entry.kind
            self._names[entry.id] = self._allocator.allocate_name(entry.title, qualifier)
            self._children[entry.parent_id].append(entry)
        directory = ""
        for entry in document.outline.values():
            if not (entry.depth or document.is_handout):
                directory = f"{sanitize_file_name(entry.chapter_title)}/"
                directory += f"{self._names[entry.id]}/" * (entry.id in self._children)
            self._paths[entry.id] = f"{directory}{self._names[entry.id]}.md"

    def iter_files(self) -> Iterator[FileAttachment]:
        """Yield each file, named by its path in the vault."""
        if self._index_name:
            yield FileAttachment(f"{self._index_name}.md", self._format_index().encode())
        for chapter in self._document.iter_chapters():
            for section in chapter.sections:
                yield from self._iter_section_files(section)

    def _format_index(self) -> str:
        document = self._document
        paragraphs = [f"# {escape_markdown(document.title)}", document.notice, escape_markdown(document.subtitle)]
        for chapter_title, entries in groupby(self._children[""], key=lambda entry: entry.chapter_title):
            paragraphs += [f"## {escape_markdown(chapter_title)}", "\n".join(map(self._format_list_item, entries))]
        return "\n\n".join(filter(None, paragraphs)) + "\n"

    def _format_list_item(self, entry: OutlineEntry) -> str:
        return f"- {self._format_link(Span(entry.title, target_id=entry.id))}"

    def _format_link(self, span: Span, *, is_in_table: bool = False) -> str:
        name, separator = self._names[span.target_id], "\\|" if is_in_table else "|"
        label = span.text.translate(_LABEL_REPLACEMENTS)
        return f"[[{name}]]" if label == name else f"[[{name}{separator}{label}]]"

    def _iter_section_files(self, section: DocumentSection) -> Iterator[FileAttachment]:
        figures: dict[str, Figure] = {}
        linked_ids: set[str] = set()

        def format_link(span: Span, is_in_table: bool) -> str:
            linked_ids.add(span.target_id)
            return self._format_link(span, is_in_table=is_in_table)

        def format_figure(figure: Figure) -> str:
            name = self._allocator.allocate_name(section.title, figure.kind)
            figures[name] = figure
            embed = f"![[{name}.jpg|{' '.join(figure.alt_text.translate(_LABEL_REPLACEMENTS).split())}]]"
            return embed + f"\n\n[[{name}.canvas|Open the map as a Canvas]]" * bool(figure.nodes)

        formatter = MarkdownFormatter(format_link, format_figure)
        is_handout_root = self._document.is_handout and not section.parent_id
        paragraphs = [self._format_properties(section), self._document.notice * is_handout_root]
        paragraphs += [formatter.format_block(block, 2) for block in section.blocks]
        if unlinked := [child for child in self._children.get(section.id, ()) if child.id not in linked_ids]:
            paragraphs += ["## See also", "\n".join(map(self._format_list_item, unlinked))]
        yield FileAttachment(self._paths[section.id], ("\n\n".join(filter(None, paragraphs)) + "\n").encode())
        for name, figure in figures.items():
            yield FileAttachment(f"{_IMAGE_DIRECTORY}/{name}.jpg", encode_jpeg(figure))
            if figure.nodes:
                yield FileAttachment(f"{name}.canvas", json.dumps(self._build_canvas(figure), indent=1).encode())

    def _format_properties(self, section: DocumentSection) -> str:
        """Return the YAML front matter. JSON values are valid YAML, and quote whatever YAML would interpret."""
        properties: dict[str, object] = {"kind": section.kind, "tags": [section.kind.replace(" ", "-")]}
        if section.title != self._names[section.id]:
            properties["aliases"] = [section.title]
        if section.parent_id:
            properties["parent"] = f"[[{self._names[section.parent_id]}]]"
        if self._document.has_secrets:
            properties["secret"] = section.is_secret
        properties |= {name: self._encode_property(value) for name, value in section.properties.items() if value != ""}
        lines = (f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in properties.items())
        return _YAML_UNPRINTABLE_PATTERN.sub(" ", "\n".join(["---", *lines, "---"]))

    def _encode_property(self, value: PropertyValue) -> str | int:
        if isinstance(value, Span):
            return self._format_link(value) if value.target_id else self._encode_property(value.text)
        return value.replace("[[", "[ [") if isinstance(value, str) else value

    def _build_canvas(self, figure: Figure) -> dict[str, object]:
        """Return the JSON Canvas of `figure`, scaled so that the two closest nodes do not overlap."""
        positions = {node.section_id: (node.x, node.y) for node in figure.nodes}
        distances = (dist(*pair) for pair in combinations(positions.values(), 2))
        scale = _NODE_SPACING / min(filter(None, distances), default=1)
        nodes = [
            {"id": section_id, "type": "file", "file": self._paths[section_id]}
            | {"x": round(x * scale), "y": round(y * scale), "width": _NODE_WIDTH, "height": _NODE_HEIGHT}
            | ({"color": _SECRET_COLOUR} if self._document.outline[section_id].is_secret else {})
            for section_id, (x, y) in positions.items()
        ]
        edges = [
            {"id": f"{edge.source_id}-{edge.target_id}", "fromNode": edge.source_id, "toNode": edge.target_id}
            | {"toEnd": "none", "label": edge.label}
            for edge in figure.edges
        ]
        return {"nodes": nodes, "edges": edges}
