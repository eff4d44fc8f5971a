"""Packing files into ZIP archives of a limited size, and naming them safely for any file system."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable

from bot.export.rendering import RenderOptions, RenderSteps, format_part_name
from bot.ui import FileAttachment

_MEMBER_OVERHEAD_BYTES = 256  # both headers of a member, without its name, and the archive's end record
_MAX_NAME_BYTES = 60  # so that a path of three names stays under Windows' 260 characters
# What Windows forbids, what breaks an Obsidian link, and what Markdown reads as markup inside one.
_UNSAFE_NAME_PATTERN = re.compile(r'[\\/:*?"<>|#^\[\]%`$~]')
_DEVICE_NAME_PATTERN = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(?=\.|$)", re.IGNORECASE)


def sanitize_file_name(title: str) -> str:
    """Return `title` as a name without a suffix that Windows, macOS, Linux and Obsidian all accept."""
    text = unicodedata.normalize("NFKC", title)
    text = "".join(character if character.isprintable() else " " for character in text)
    text = " ".join(_UNSAFE_NAME_PATTERN.sub(" ", text).split())
    text = text.encode()[:_MAX_NAME_BYTES].decode(errors="ignore").strip(". ") or "Untitled"
    return f"_{text}" if _DEVICE_NAME_PATTERN.match(text) else text


class FileNameAllocator:
    """Allocates names that stay distinct on a file system that ignores case and Unicode normalization."""

    def __init__(self) -> None:
        self._used_keys: set[str] = set()
        self._last_numbers: dict[str, int] = {}

    def allocate_name(self, title: str, qualifier: str = "") -> str:
        """Return an unused name for `title`. A duplicate gets `qualifier` in brackets, and then a number."""
        name = sanitize_file_name(title)
        if qualifier and _get_comparison_key(name) in self._used_keys:
            name = f"{name} ({sanitize_file_name(qualifier)})"
        base_name, base_key = name, _get_comparison_key(name)
        while (key := _get_comparison_key(name)) in self._used_keys:
            self._last_numbers[base_key] = self._last_numbers.get(base_key, 1) + 1
            name = f"{base_name} {self._last_numbers[base_key]}"
        self._used_keys.add(key)
        return name


def _get_comparison_key(name: str) -> str:
    return unicodedata.normalize("NFKD", name.upper().casefold())


def pack_zip_parts(members: Iterable[FileAttachment], options: RenderOptions) -> RenderSteps:
    """Yield ZIP files that together hold `members`, whose names are paths. Each is a complete archive."""
    remaining = iter(members)
    member, part_number = next(remaining, None), 0
    while member:
        output, directory_bytes = io.BytesIO(), 0
        with zipfile.ZipFile(output, "w") as archive:
            while member:
                directory_bytes += _MEMBER_OVERHEAD_BYTES + 2 * len(member.name.encode())
                max_member_bytes = len(member.content) * 1001 // 1000  # Deflate can enlarge its input
                if output.tell() and output.tell() + directory_bytes + max_member_bytes > options.max_file_bytes:
                    break
                info = zipfile.ZipInfo(member.name)  # with a fixed date, so that equal content gives equal files
                info.external_attr = 0o100644 << 16
                compression = zipfile.ZIP_STORED if member.name.endswith(".jpg") else zipfile.ZIP_DEFLATED
                archive.writestr(info, member.content, compression)
                yield None
                member = next(remaining, None)
        part_number += 1
        name = format_part_name(options.file_stem, ".zip", part_number, is_last=member is None)
        yield FileAttachment(name, output.getvalue())
