"""The three-way merge that keeps a prefilled modal from overwriting what changed while it was open.

The modal's custom id holds a checksum of each field's initial value, so the merge is stateless and survives a restart.
"""

from base64 import urlsafe_b64encode
from collections.abc import Mapping, Sequence
from hashlib import blake2s
from itertools import batched

from bot.ui.modals import SelectField, TextField
from rules.text import sanitize_text

CHECKSUM_SEPARATOR = "~"
_CHECKSUM_BYTES, _CHECKSUM_LENGTH = 3, 4

type Field = TextField | SelectField


class MergeConflictError(Exception):
    """The user and someone else have given the same fields different values."""

    def __init__(self, conflicts: list[Field], edits: list[Field]) -> None:
        super().__init__(", ".join(field.id for field in conflicts))
        self.conflicts, self.edits = conflicts, edits  # `edits` is every field that the user changed


def encode_checksums(fields: Sequence[Field]) -> str:
    """Return the concatenated checksums of the initial values of `fields`."""
    return "".join(_compute_checksum(field.id, _get_initial_values(field)) for field in fields)


def merge_fields(
    checksums: str, submitted: Mapping[str, list[str]], current_fields: Sequence[Field]
) -> dict[str, list[str]]:
    """Return `submitted`, with the value in `current_fields` for each field that the user left unchanged."""
    initial_checksums = {"".join(chunk) for chunk in batched(checksums, _CHECKSUM_LENGTH, strict=False)}
    merged, conflicts, edits = dict(submitted), [], []
    for field in current_fields:
        current_values = _get_initial_values(field)
        current_checksum = _compute_checksum(field.id, current_values)
        submitted_checksum = _compute_checksum(field.id, submitted.get(field.id, current_values))
        if field.id not in submitted or submitted_checksum in initial_checksums:
            merged[field.id] = current_values
            continue
        edits.append(field)
        if current_checksum not in initial_checksums and current_checksum != submitted_checksum:
            conflicts.append(field)
    if conflicts:
        raise MergeConflictError(conflicts, edits)
    return merged


def _get_initial_values(field: Field) -> list[str]:
    if isinstance(field, TextField):
        return ["" if field.value is None else str(field.value)]
    return [option.value for option in field.options if option.selected]


def _compute_checksum(field_id: str, values: list[str]) -> str:
    """Ignores what a round trip through Discord can change: order, outer whitespace and line endings."""
    normalized = sorted(filter(None, (sanitize_text(value).strip() for value in values)))
    digest = blake2s("\0".join([field_id, *normalized]).encode(), digest_size=_CHECKSUM_BYTES).digest()
    return urlsafe_b64encode(digest).decode()
