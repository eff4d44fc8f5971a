"""Writing an export file incrementally."""

import gzip
import hashlib
import io
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import from_json, to_json

from bot.db.read_transaction import EntityExportRow, JournalExportRow
from bot.export.archive.limits import FORMAT, MAX_EXPANDED_BYTES, VERSION
from rules.errors import UserError

MIN_COMPRESSED_BYTES = 1 << 20  # a smaller export stays plain text


class ArchiveWriter:
    """Builds an export of at most `max_file_bytes`, keeping only the compressed output in memory."""

    def __init__(self, max_file_bytes: int) -> None:
        self._max_file_bytes = max_file_bytes
        self._output, self._checksum = io.BytesIO(), hashlib.sha256()
        self._compressor = gzip.GzipFile(fileobj=self._output, mode="wb", compresslevel=6, mtime=0)
        self._expanded_bytes = 0
        self._write_line({"format": FORMAT, "version": VERSION})

    def write_entities(self, rows: Iterable[EntityExportRow]) -> Iterator[None]:
        """Write a line for each of `rows`, yielding after each. Raises UserError past a size limit."""
        for row in rows:
            self._write_line({"thing": row.kind, "version": row.version, "body": from_json(row.body)})
            yield

    def write_log_entries(self, rows: Iterable[JournalExportRow]) -> Iterator[None]:
        """Write a line for each of `rows`, yielding after each. Raises UserError past a size limit."""
        for row in rows:
            line = {"title": row.title, "user": row.user_id, "time": row.time, "day": row.day, "undone": row.undone}
            self._write_line(line | {"facts": from_json(row.facts)})
            yield

    def finish(self) -> tuple[bytes, str]:
        """Return the file's content and its suffix."""
        self._write_line({"sha256": self._checksum.hexdigest()})
        self._compressor.close()
        self._check_size()
        content = self._output.getvalue()
        if self._expanded_bytes < min(MIN_COMPRESSED_BYTES, self._max_file_bytes):
            return gzip.decompress(content), ".jsonl"
        return content, ".jsonl.gz"

    def _write_line(self, line: dict[str, Any]) -> None:
        encoded = to_json(line)
        self._checksum.update(encoded)
        self._expanded_bytes += self._compressor.write(encoded + b"\n")
        self._check_size()

    def _check_size(self) -> None:
        advice = "Export it with log: False, or ask the host for a backup."
        if self._expanded_bytes > MAX_EXPANDED_BYTES:
            raise UserError(f"This campaign is over {MAX_EXPANDED_BYTES >> 20} MiB. {advice}")
        if self._output.tell() > self._max_file_bytes:
            raise UserError(
                f"The file would be over the upload limit of {self._max_file_bytes / 2**20:g} MiB. {advice}"
            )
