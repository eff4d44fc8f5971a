"""Writing a document to a directory from the shell, with progress on stderr."""

import importlib
import sys
import time
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from bot.core.registry import Registry
from bot.export.document import Chapter, Document, DocumentSection
from bot.export.formats import load_renderer
from bot.export.rendering import RenderOptions
from bot.ui import FileAttachment

UNLIMITED_FILE_BYTES = 1 << 40
PROGRESS_INTERVAL_SECONDS = 2


class ProgressReporter:
    """Prints a line to stderr at most once in PROGRESS_INTERVAL_SECONDS, so short work prints nothing."""

    def __init__(self, label: str, total_count: int) -> None:
        self._label, self._total_count, self._completed_count = label, total_count, 0
        self._last_report_time = time.monotonic()

    def advance(self) -> None:
        """Count one more completed unit."""
        self._completed_count += 1
        if (now := time.monotonic()) - self._last_report_time >= PROGRESS_INTERVAL_SECONDS:
            self._last_report_time = now
            print(f"{self._label}: {self._completed_count:,} of {self._total_count:,}", file=sys.stderr)


def load_registry() -> Registry:
    """Return the declarations of every feature, without a Discord client."""
    registry = Registry()
    for package_name in importlib.import_module("cogs").EXTENSION_NAMES:
        registry.add_package(package_name)
    return registry


def run_to_completion[T](steps: Generator[None, None, T]) -> T:
    """Exhaust `steps` and return its result."""
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        result: T = stop.value
        return result


def write_document(document: Document, format_name: str, options: RenderOptions, output_directory: Path) -> None:
    """Render `document` into `output_directory`, and print the path of each file."""
    progress = ProgressReporter("Sections written", len(document.outline))

    def iter_sections(chapter: Chapter) -> Iterator[DocumentSection]:
        for section in chapter.sections:
            yield section
            progress.advance()

    def iter_chapters() -> Iterator[Chapter]:
        return (replace(chapter, sections=iter_sections(chapter)) for chapter in document.iter_chapters())

    for file in load_renderer(format_name)(replace(document, iter_chapters=iter_chapters), options):
        if file:
            write_new_file(file, output_directory)


def prepare_directory(output_directory: Path) -> None:
    """Create `output_directory`, or exit with a message, before any long work starts."""
    try:
        output_directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        sys.exit(f"{output_directory} cannot be used as a directory: {error.strerror}.")


def write_new_file(file: FileAttachment, output_directory: Path) -> None:
    """Write `file` and print its path. An existing file is kept, and the new name gets a number."""
    stem, separator, suffix = file.name.partition(".")
    for number in count(1):
        path = output_directory / (file.name if number == 1 else f"{stem}-{number}{separator}{suffix}")
        try:
            with path.open("xb") as output:
                output.write(file.content)
        except FileExistsError:
            continue
        except OSError as error:
            sys.exit(f"{path} could not be written: {error.strerror}.")
        print(path)
        return
