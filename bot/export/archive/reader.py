"""Parsing and validating an uploaded export. Nothing here touches the database."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from itertools import batched
from typing import Annotated, Any

from pydantic import Field, ValidationError
from pydantic_core import from_json, to_json

from bot.db.imports import ImportRows
from bot.db.records import EVENTS_ADAPTER
from bot.export.archive.limits import FORMAT, MAX_ENTITY_COUNT, MAX_STORED_BYTES, VERSION
from bot.export.archive.lines import TRUNCATED_MESSAGE, check_size_limits, read_lines
from bot.ui import truncate_text
from rules.entity import ENTITY_TYPES, EntityKey, SavedModel
from rules.errors import UserError
from rules.log_events import LogEvent
from rules.text import sanitize_line
from rules.validation import CampaignValidator, Violation

NEWER_RELEASE_MESSAGE = "A newer release of Voidfarer made that file. Ask whoever hosts the bot to upgrade it."
WRONG_FORMAT_MESSAGE = "That file is not a Voidfarer campaign. Use the one that /campaign export gives."

# The objects and lists, and the commas, of one line. Parsing allocates for each of them and holds the GIL meanwhile.
# An entity is validated in one call, so its limits are lower; a large star system has 400 and 1,700.
_MAX_ENTITY_TOKENS, _MAX_LOG_ENTRY_TOKENS = (50_000, 250_000), (250_000, 1_000_000)
_EVENTS_PER_STEP, _MAX_EVENT_BATCH_TOKENS = 100, (50_000, 100_000)
_MAX_LISTED_ERRORS = 1_000  # listing pydantic's errors takes about 1 kB for each
_ENTITY_ID = re.compile(r"[\w.:-]{1,40}", re.ASCII)


class _EntityLine(SavedModel):
    thing: str
    version: int = Field(ge=1)
    body: dict[str, Any]


class _LogLine(SavedModel):
    title: str
    user: Annotated[int, Field(gt=0, lt=2**63)] | None
    time: int = Field(ge=0, lt=2**40)
    day: int = Field(ge=0, lt=2**31)
    undone: bool
    facts: list[Any]


class ArchiveReader:
    """The parser of one export file. Exhaust `read`, then use `rows` and `repairable_count`."""

    def __init__(self) -> None:
        self.rows = ImportRows()
        self.repairable_count = 0
        self._validator = CampaignValidator()
        self._line_numbers: dict[EntityKey, int] = {}

    def read(self, content: bytes) -> Iterator[None]:
        """Parse `content`, yielding after each step. Raises UserError, with a line number, at the first fatal error."""
        yield from check_size_limits(content)
        checksum, has_header, is_verified = hashlib.sha256(), False, False
        for line_number, encoded in read_lines(content):
            yield
            if not encoded.strip():
                continue
            line = _parse_line(line_number, encoded, has_header=has_header)
            if is_verified or (has_header and "sha256" in line):
                if is_verified or line["sha256"] != checksum.hexdigest():
                    raise UserError("That file has been changed since it was exported: its checksum does not match.")
                is_verified = True
                continue
            checksum.update(to_json(line))
            if has_header:
                yield from self._add_line(line_number, line)
            else:
                _check_header(line)
                has_header = True
        if not is_verified:
            raise UserError(TRUNCATED_MESSAGE if has_header else WRONG_FORMAT_MESSAGE)
        self._check_violations(self._validator.finish())

    def _add_line(self, line_number: int, line: dict[str, Any]) -> Iterator[None]:
        try:
            if "thing" in line:
                self._add_entity(line_number, _EntityLine.model_validate(line))
            else:
                yield from self._add_log_entry(line_number, _LogLine.model_validate(line))
        except ValidationError as error:
            raise _build_import_error(line_number, _describe_validation_error(error)) from None
        except (LookupError, ValueError, TypeError, ArithmeticError) as error:
            raise _build_import_error(line_number, "It holds a value that this release cannot read.") from error
        if self.rows.entity_count > MAX_ENTITY_COUNT:
            raise _build_import_error(line_number, f"The file has more than {MAX_ENTITY_COUNT:,} records.")
        if self.rows.byte_count > MAX_STORED_BYTES:
            raise _build_import_error(
                line_number, f"The campaign would take over {MAX_STORED_BYTES >> 20} MiB to store."
            )

    def _add_entity(self, line_number: int, line: _EntityLine) -> None:
        if line.thing not in ENTITY_TYPES or line.version > ENTITY_TYPES[line.thing].version:
            raise _build_import_error(line_number, NEWER_RELEASE_MESSAGE)
        entity = ENTITY_TYPES[line.thing].deserialize(to_json(line.body).decode(), line.version)
        if not _ENTITY_ID.fullmatch(entity.id):
            raise _build_import_error(line_number, "Its id must be 1 to 40 letters, digits or the signs _ . : -")
        for added_entity in (*entity.extract_entities(), entity):
            self._check_violations(self._validator.add_entity(added_entity), line_number)
            self._line_numbers[added_entity.key] = line_number
            self.rows.add_entity(added_entity)

    def _add_log_entry(self, line_number: int, line: _LogLine) -> Iterator[None]:
        encoded_batches: list[bytes] = []
        is_public = False
        # Validated in batches, because one entry can hold tens of thousands of log events.
        for batch in list(batched(line.facts, _EVENTS_PER_STEP, strict=False)) or [()]:
            encoded = to_json(batch)
            _check_token_counts(line_number, _count_tokens(encoded), _MAX_EVENT_BATCH_TOKENS)
            events: list[LogEvent] = EVENTS_ADAPTER.validate_json(encoded)
            self._check_violations(self._validator.validate_log_entry(line.title, events), line_number)
            is_public = is_public or any(not event.secret for event in events)
            encoded_batches.append(EVENTS_ADAPTER.dump_json(events)[1:-1])
            yield
        self.rows.add_log_entry({
            "title": line.title,
            "user_id": line.user,
            "time": line.time,
            "day": line.day,
            "undone": line.undone,
            "public": is_public,
            "facts": f"[{b','.join(encoded_batches).decode()}]",
        })  # fmt: skip

    def _check_violations(self, violations: Iterable[Violation], line_number: int | None = None) -> None:
        for violation in violations:
            if violation.is_fatal:
                entity_line_number = self._line_numbers.get(violation.key) if violation.key else None
                raise _build_import_error(line_number or entity_line_number, violation.message)
            self.repairable_count += 1


def _build_import_error(line_number: int | None, reason: str) -> UserError:
    subject = f"Line {line_number:,} of that file" if line_number else "That file"
    return UserError(f"{subject} cannot be imported. {sanitize_line(truncate_text(reason, 500))} Nothing was changed.")


def _describe_validation_error(error: ValidationError) -> str:
    if error.error_count() > _MAX_LISTED_ERRORS:
        return f"It has {error.error_count():,} invalid values."
    field_path = ".".join(map(str, error.errors(include_input=False, include_url=False)[0]["loc"]))
    return (
        f"The field {truncate_text(field_path, 100)} is missing or invalid."
        if field_path
        else "Its content is invalid."
    )


def _parse_line(line_number: int, encoded: bytes, *, has_header: bool) -> dict[str, Any]:
    token_counts = _count_tokens(encoded)
    _check_token_counts(line_number, token_counts, _MAX_LOG_ENTRY_TOKENS)
    try:
        line = from_json(encoded.decode())
    except UnicodeDecodeError:
        raise UserError(f"{WRONG_FORMAT_MESSAGE} It must be UTF-8 text, as it was saved.") from None
    except ValueError:  # also raised for nesting deeper than 200 levels
        line = None
    if not isinstance(line, dict):
        raise UserError(f"Line {line_number:,} is broken. {TRUNCATED_MESSAGE}" if has_header else WRONG_FORMAT_MESSAGE)
    if "thing" in line or len(line) > len(_LogLine.model_fields):
        _check_token_counts(line_number, token_counts, _MAX_ENTITY_TOKENS)
    return line


def _count_tokens(encoded: bytes) -> tuple[int, int]:
    """Return upper bounds for the number of objects and lists, and of values, in the JSON `encoded`."""
    return encoded.count(b"{") + encoded.count(b"["), encoded.count(b",")


def _check_token_counts(line_number: int, token_counts: tuple[int, int], limits: tuple[int, int]) -> None:
    for count, limit, noun in zip(token_counts, limits, ("objects and lists", "values"), strict=True):
        if count > limit:
            raise _build_import_error(line_number, f"It has more than {limit:,} {noun}.")


def _check_header(header: dict[str, Any]) -> None:
    if header.get("format") != FORMAT or not isinstance(header.get("version"), int):
        raise UserError(WRONG_FORMAT_MESSAGE)
    if header["version"] > VERSION:
        raise UserError(NEWER_RELEASE_MESSAGE)
