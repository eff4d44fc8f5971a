"""The `json` format: the records of `voidfarer generate`, in one list for each type."""

from pydantic_core import to_json

from bot.export.document import Document
from bot.export.rendering import RenderOptions, RenderSteps, format_part_name
from bot.ui import FileAttachment

_LIST_NAMES_BY_KIND = {
    "system": "systems", "world": "planets", "element": "planets", "species": "creatures", "ship": "ships",
    "explorer": "characters", "npc": "characters", "item": "treasure",
}  # fmt: skip


def render_json_files(document: Document, options: RenderOptions) -> RenderSteps:
    """Render the records of the top-level sections of `document`. Each part is a complete JSON object."""
    header = {"title": document.title, "audience": "gm" if document.has_secrets else "players"}

    def create_lists() -> dict[str, list[bytes]]:
        return {list_name: [] for list_name in _LIST_NAMES_BY_KIND.values()}

    def encode_part(records_by_list: dict[str, list[bytes]]) -> bytes:
        lists = (b'"%b":[%b]' % (name.encode(), b",\n".join(records)) for name, records in records_by_list.items())
        return b"%b,\n%b}\n" % (to_json(header).removesuffix(b"}"), b",\n".join(lists))

    records_by_list, part_number = create_lists(), 1
    byte_count = empty_byte_count = len(encode_part(records_by_list))
    for chapter in document.iter_chapters():
        for section in chapter.sections:
            if section.build_record and not section.parent_id:  # a parent's record contains those of its parts
                record = to_json(section.build_record())
                if byte_count > empty_byte_count and byte_count + len(record) + 2 > options.max_file_bytes:
                    name = format_part_name(options.file_stem, ".json", part_number, is_last=False)
                    yield FileAttachment(name, encode_part(records_by_list))
                    records_by_list, part_number, byte_count = create_lists(), part_number + 1, empty_byte_count
                records_by_list[_LIST_NAMES_BY_KIND[section.kind]].append(record)
                byte_count += len(record) + 2
            yield None
    name = format_part_name(options.file_stem, ".json", part_number, is_last=True)
    yield FileAttachment(name, encode_part(records_by_list))
