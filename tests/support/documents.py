"""Building and rendering export documents without the bot's worker thread."""

import io
import json
import re
import zipfile
from collections import Counter
from pathlib import PurePosixPath

from bot.cli.files import run_to_completion
from bot.export.document import Chapter, Document, Figure, OutlineEntry
from bot.export.formats import load_renderer
from bot.export.gazetteer import build_gazetteer
from bot.export.rendering import RenderOptions
from bot.ui import FileAttachment


def create_document(*sections, title="Test", has_secrets=False, is_handout=False):
    """Return a document whose one chapter holds `sections`, each after its parent."""
    outline = {}
    for section in sections:
        depth = outline[section.parent_id].depth + 1 if section.parent_id else 0
        outline[section.id] = OutlineEntry(
            section.id, section.kind, section.title, "Chapter", section.parent_id, depth, section.is_secret
        )
    return Document(
        title, "0.001.816.M41", has_secrets, is_handout, outline, lambda: iter([Chapter("Chapter", iter(sections))])
    )


def render_document(document, format_name, max_file_bytes=10 << 20):
    """Return the contents of the rendered files by name."""
    steps = load_renderer(format_name)(document, RenderOptions("test", max_file_bytes))
    return {file.name: file.content for file in steps if file}


def dump_document(document, options):
    """A renderer whose file has everything that a real one can read from `document`, except the images' pixels."""
    lines = [document.title, document.subtitle, *map(repr, document.outline.values())]
    for chapter in document.iter_chapters():
        for section in chapter.sections:
            lines += [repr(section.properties), repr(section.build_record and section.build_record())]
            lines += [
                repr((block.alt_text, block.nodes, block.edges) if isinstance(block, Figure) else block)
                for block in section.blocks
            ]
    yield FileAttachment(f"{options.file_stem}.txt", "\n".join(lines).encode())


def render_gazetteer(registry, index, *, include_secrets):
    """Return the gazetteer as Markdown."""
    document = run_to_completion(build_gazetteer(registry, index, include_secrets=include_secrets))
    return render_document(document, "markdown")["test.md"].decode()


def read_vault(files):
    """Return the members of the ZIP `files` by their path inside the vault's directory."""
    members = {}
    for content in files.values():
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members |= {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    return members


def list_broken_vault_links(members):
    """Return the target of each wikilink and Canvas node that does not name exactly one of `members`."""
    name_counts = Counter(PurePosixPath(path).name.removesuffix(".md") for path in members)
    notes = (content.decode() for path, content in members.items() if path.endswith(".md"))
    targets = [target for note in notes for target in re.findall(r"\[\[(.*?)(?:\\?\||\]\])", note)]
    canvases = (json.loads(content) for path, content in members.items() if path.endswith(".canvas"))
    node_paths = [node["file"] for canvas in canvases for node in canvas["nodes"]]
    assert targets
    return [name for name in targets if name_counts[name] != 1] + [path for path in node_paths if path not in members]
