"""The export formats. A renderer's module is imported on first use, since some need large libraries."""

import pkgutil
from typing import NamedTuple, cast

from bot.export.rendering import Renderer


class ExportFormat(NamedTuple):
    """A format's label in Discord, the `module:function` of its renderer, and how to use its files."""

    label: str
    renderer_path: str
    instructions: str = ""


DOCUMENT_FORMATS = {
    "markdown": ExportFormat("Markdown: one text file", "bot.export.markdown:render_markdown_files"),
    "pdf": ExportFormat("PDF: pages to print", "bot.export.pdf.volumes:render_pdf_files"),
    "vault": ExportFormat(
        "Obsidian vault: linked notes and images",
        "bot.export.vault:render_vault_files",
        "Unzip every part into one place. In Obsidian, choose Open folder as vault.",
    ),
    "foundry": ExportFormat(
        "Foundry VTT: a journal and roll tables",
        "bot.export.foundry:render_foundry_files",
        "In Foundry, create an empty journal entry for each JSON file, right-click it and choose Import Data.",
    ),
    "json": ExportFormat("JSON: worlds, ships and characters", "bot.export.json_records:render_json_files"),
}
DEFAULT_FORMAT = "markdown"
HANDOUT_FORMAT = "pdf"  # what an Export button gives first
PAPER_SIZE_LABELS = {"a4": "A4", "letter": "Letter"}


def load_renderer(format_name: str) -> Renderer:
    """Return the renderer of `format_name`, which is a key of DOCUMENT_FORMATS."""
    return cast("Renderer", pkgutil.resolve_name(DOCUMENT_FORMATS[format_name].renderer_path))
