"""The result types of validation, and the formatting of their messages."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from rules.entity import EntityKey
from rules.references import FieldPath, FoundReference
from rules.text import sanitize_line

MAX_QUOTED_LENGTH = 60


class Severity(Enum):
    FATAL = auto()  # no release produces it in play, so import rejects it
    REPAIRABLE = auto()  # a release can produce it in play, so import accepts it


class _Sentinel(Enum):
    DELETE = auto()


DELETE: Final = _Sentinel.DELETE
"""As an edit's value: delete the list element or dict entry, or reset the model field to its default."""


@dataclass(frozen=True, slots=True)
class Edit:
    """Sets one value in an entity's JSON document."""

    path: FieldPath
    value: object


@dataclass(frozen=True, slots=True)
class Repair:
    """Edits to the entity that the violation names. No repair deletes an entity."""

    description: str  # an imperative sentence for a GM
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Violation:
    """`key` is None for a log entry, or for a violation of the campaign as a whole."""

    key: EntityKey | None
    message: str  # plain text for a GM, which names the field and its value
    severity: Severity
    repair: Repair | None = None
    dangling_reference: FoundReference | None = None

    @property
    def is_fatal(self) -> bool:
        return self.severity is Severity.FATAL


@dataclass(frozen=True, slots=True)
class FieldProblem:
    """A violation within one entity, before the entity's key and label are attached."""

    path: FieldPath
    problem: str  # continues a sentence that begins with the field's path
    repair: Repair | None = None
    severity: Severity = Severity.FATAL

    def to_violation(self, key: EntityKey | None, label: str) -> Violation:
        """Return this finding as a violation of the entity `key`, whose message starts with `label`."""
        subject = f"{label}: {format_path(self.path)}" if self.path else label
        return Violation(key, f"{subject} {self.problem}.", self.severity, self.repair)


def build_repair(description: str, path: FieldPath, value: object) -> Repair:
    """Return a repair that sets the field at `path` to `value`."""
    return Repair(description, (Edit(path, value),))


def format_path(path: FieldPath) -> str:
    """Format `path` like `components[2].base`, omitting the middle of a long path."""
    segments = [
        f"[{segment}]" if isinstance(segment, int) else f".{sanitize_line(segment[:MAX_QUOTED_LENGTH])}"
        for segment in path
    ]
    return "".join(segments if len(segments) <= 8 else [*segments[:4], "…", *segments[-4:]]).removeprefix(".")


def quote_text(text: str) -> str:
    """Return `text` in quotation marks, truncated and without control characters."""
    return f"“{sanitize_line(text[:MAX_QUOTED_LENGTH])}{'…' * (len(text) > MAX_QUOTED_LENGTH)}”"


def format_kind(kind: str) -> str:
    """Return the entity kind `kind` with spaces for underscores."""
    return kind.replace("_", " ")
