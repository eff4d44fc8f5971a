"""Decompressing an uploaded export and splitting it into lines, within the size limits."""

import codecs
import zlib
from collections.abc import Iterator

from bot.export.archive.limits import MAX_ENTITY_COUNT, MAX_EXPANDED_BYTES, MAX_LINE_BYTES, MAX_LINE_COUNT
from rules.errors import UserError

TRUNCATED_MESSAGE = "That file is cut short or damaged. Download it again, or export it anew."
_INPUT_CHUNK_BYTES, _OUTPUT_CHUNK_BYTES = 64 << 10, 512 << 10
_ENTITY_PREFIX = b'{"thing":'
_GZIP_MAGIC, _GZIP_WINDOW_BITS = b"\x1f\x8b", 31


def check_size_limits(content: bytes) -> Iterator[None]:
    """Raise UserError if `content` expands past a limit. Nothing is parsed, so this takes under a second."""
    byte_count = line_count = entity_count = partial_line_bytes = 0
    overlap = b""
    for chunk in _read_chunks(content):
        newline_index = chunk.find(b"\n")
        if partial_line_bytes + (len(chunk) if newline_index < 0 else newline_index) > MAX_LINE_BYTES:
            raise UserError(
                f"Line {line_count + 1:,} of that file expands past the limit of {MAX_LINE_BYTES >> 20} MiB."
            )
        partial_line_bytes = (
            partial_line_bytes + len(chunk) if newline_index < 0 else len(chunk) - chunk.rfind(b"\n") - 1
        )
        line_count += chunk.count(b"\n")
        entity_count += (overlap + chunk).count(_ENTITY_PREFIX)
        overlap = chunk[1 - len(_ENTITY_PREFIX) :]  # the prefix can span two chunks
        byte_count += len(chunk)
        # One byte a line is not counted, for a file that was saved again with Windows line endings.
        if byte_count - line_count > MAX_EXPANDED_BYTES:
            raise UserError(f"That file expands past the limit of {MAX_EXPANDED_BYTES >> 20} MiB.")
        if line_count > MAX_LINE_COUNT:
            raise UserError(f"That file expands past the limit of {MAX_LINE_COUNT:,} lines.")
        if entity_count > MAX_ENTITY_COUNT:
            raise UserError(f"That file expands past the limit of {MAX_ENTITY_COUNT:,} records.")
        yield


def read_lines(content: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield each line of `content` with its number from 1. Call `check_size_limits` first."""
    line_number, partial_line = 0, b""
    for index, chunk in enumerate(_read_chunks(content)):
        *lines, partial_line = (partial_line + (chunk if index else chunk.removeprefix(codecs.BOM_UTF8))).split(b"\n")
        yield from enumerate(lines, line_number + 1)
        line_number += len(lines)
    yield line_number + 1, partial_line


def _read_chunks(content: bytes) -> Iterator[bytes]:
    if not content.startswith(_GZIP_MAGIC):
        for start in range(0, len(content), _OUTPUT_CHUNK_BYTES):
            yield content[start : start + _OUTPUT_CHUNK_BYTES]
        return
    # Not `gzip.GzipFile`: one of its reads can spend many seconds on a long header or on empty members.
    decompressor = zlib.decompressobj(_GZIP_WINDOW_BITS)
    try:
        for start in range(0, len(content), _INPUT_CHUNK_BYTES):
            pending = content[start : start + _INPUT_CHUNK_BYTES]
            while chunk := decompressor.decompress(pending, _OUTPUT_CHUNK_BYTES):
                yield chunk
                pending = decompressor.unconsumed_tail
            if decompressor.eof:
                return
    except zlib.error:
        raise UserError(TRUNCATED_MESSAGE) from None
    raise UserError(TRUNCATED_MESSAGE)
