"""Fitting a long text document into files of a limited size."""

import io
import zipfile
from collections.abc import Generator, Iterable, Iterator
from itertools import chain
from typing import IO

from bot.ui import FileAttachment

_RESERVED_BYTES = 128 << 10  # for the compressor's unflushed output and the ZIP directory


class DocumentWriter:
    """Produces one Markdown file, or one ZIP file if that is too large, or else several ZIP files."""

    def __init__(self, file_stem: str, max_file_bytes: int) -> None:
        self._file_stem, self._max_file_bytes = file_stem, max_file_bytes
        self.files: list[FileAttachment] = []

    def write(self, sections: Iterable[str]) -> Iterator[None]:
        """Fill `files`, yielding after each section. A file ends only between two sections."""
        remaining = (section.encode() for section in sections)
        buffered: list[bytes] = []
        buffered_bytes = 0
        for section in remaining:
            buffered.append(section)
            if (buffered_bytes := buffered_bytes + len(section)) > self._max_file_bytes:
                yield from self._write_archives(chain(buffered, remaining))
                return
            yield
        self.files = [FileAttachment(f"{self._file_stem}.md", b"".join(buffered))]

    def _write_archives(self, sections: Iterator[bytes]) -> Iterator[None]:
        parts: list[bytes] = []
        section = next(sections, None)
        while section is not None:
            output = io.BytesIO()
            name = f"{self._file_stem}-part-{len(parts) + 1}.md" if parts else f"{self._file_stem}.md"
            with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive, archive.open(name, "w") as member:
                section = yield from self._fill_part(member, output, section, sections)
            parts.append(output.getvalue())
        suffixes = [f"-part-{number}" for number in range(1, len(parts) + 1)] if len(parts) > 1 else [""]
        self.files = [
            FileAttachment(f"{self._file_stem}{suffix}.zip", part) for suffix, part in zip(suffixes, parts, strict=True)
        ]

    def _fill_part(
        self, member: IO[bytes], output: io.BytesIO, first_section: bytes, sections: Iterator[bytes]
    ) -> Generator[None, None, bytes | None]:
        """Write sections to `member` until `output` is full. Return the first that did not fit, if any."""
        member.write(first_section)
        for section in sections:
            if output.tell() + len(section) + _RESERVED_BYTES > self._max_file_bytes:
                return section
            member.write(section)
            yield
        return None
