"""The report of everything that an import omits or truncates."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.text import sanitize_line
from rules.worlds.models import MAX_NOTES_LENGTH, MAX_PARTS
from rules.worlds.rtw.nodes import RtwNode
from rules.worlds.rtw.vocabulary import UnknownValueError, extract_text_lines

_MAX_OMISSION_COUNT, _MAX_REPORT_CHARACTERS = 2000, 1_000_000  # keeps the report within the attachment size limit


@dataclass(frozen=True, slots=True)
class ImportOmission:
    subject: str
    reason: str
    text: str = ""  # the full text that was omitted or truncated


def get_node_name(node: RtwNode) -> str:
    return (
        sanitize_line(node.node_name[: MAX_NAME_LENGTH * 10]).strip("\u200d ")
        or sanitize_line(node.type[:MAX_NAME_LENGTH]).title()
        or "?"
    )


def collect_node_notes(nodes: Iterable[RtwNode]) -> list[str]:
    """Return the note lines of `nodes`, each note prefixed with its node's name.

    Used for nodes that have no page of their own after the import.
    """
    notes = [(get_node_name(node), extract_text_lines(node.custom_description)) for node in nodes]
    return [line for name, lines in notes if lines for line in (f"{name}: {lines[0]}", *lines[1:])]


@dataclass(slots=True)
class ImportReport:
    omissions: list[ImportOmission] = field(default_factory=list)
    character_count: int = 0

    def add_omission(self, subject: str, reason: str, text: str = "") -> None:
        self.character_count += len(text)
        if len(self.omissions) >= _MAX_OMISSION_COUNT or self.character_count > _MAX_REPORT_CHARACTERS:
            raise UserError("Too much of that workspace would be left out. Nothing was imported.")
        self.omissions.append(ImportOmission(subject if len(subject) <= 150 else f"{subject[:149]}…", reason, text))

    def skip_node(self, node: RtwNode, reason: str, parent_name: str = "") -> None:
        """Record that `node` is omitted. Its notes and its descendants' go in the report, since the user wrote them."""
        text = "\n".join(collect_node_notes(_walk_nodes(node)))
        self.add_omission(f"{get_node_name(node)}{f' in {parent_name}' if parent_name else ''}", reason, text)

    def skip_misplaced_node(self, node: RtwNode, parent_name: str) -> None:
        self.skip_node(node, f"there is no place here for a “{sanitize_line(node.type[:40])}”", parent_name)

    @contextmanager
    def skip_on_unknown_value(self, subject: str | RtwNode, parent_name: str = "") -> Iterator[None]:
        """Context manager that suppresses UnknownValueError and records `subject` as omitted."""
        try:
            yield
        except UnknownValueError as error:
            if isinstance(subject, RtwNode):
                self.skip_node(subject, str(error), parent_name)
            else:
                self.add_omission(subject, str(error))

    def convert_name(self, node: RtwNode) -> str:
        return self.truncate_text(get_node_name(node), MAX_NAME_LENGTH, f"The end of the name {get_node_name(node)}")

    def convert_notes(self, node: RtwNode, extra_lines: Iterable[str] = ()) -> str:
        if "<img" in node.custom_description:
            self.add_omission(f"A picture in the notes on {get_node_name(node)}", "notes are text")
        text = "\n".join([*extract_text_lines(node.custom_description), *extra_lines])
        return self.truncate_text(text, MAX_NOTES_LENGTH, f"The end of the notes on {get_node_name(node)}")

    def omit_notes(self, node: RtwNode, reason: str) -> None:
        """Put the notes of `node`, if it has any, in the report."""
        if lines := extract_text_lines(node.custom_description):
            self.add_omission(f"The notes on {get_node_name(node)}", reason, "\n".join(lines))

    def truncate_text(self, text: str, max_length: int, subject: str) -> str:
        if len(text) <= max_length:
            return text
        self.add_omission(subject, f"the most is {max_length:,} characters", text)
        return text[: max_length - 1].rstrip() + "…"

    def truncate_list[T](self, items: Sequence[T], subject: str, max_count: int = MAX_PARTS) -> list[T]:
        if len(items) > max_count:
            self.add_omission(f"{len(items) - max_count:,} of the {subject}", f"the most is {max_count}")
        return list(items[:max_count])

    def clamp_number(self, number: int, max_value: int, subject: str) -> int:
        if number > max_value:
            self.add_omission(f"{subject} above {max_value}", f"the file has {number:,}")
        return max(0, min(number, max_value))


def _walk_nodes(node: RtwNode) -> Iterator[RtwNode]:
    yield node
    for child in node.children:
        yield from _walk_nodes(child)
