"""Validates a campaign one entity at a time, keeping only a small index."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, islice

from pydantic import ValidationError

from rules.crew import MAX_CREW_SIZE
from rules.entity import ENTITY_TYPES, Entity, EntityKey
from rules.errors import UserError
from rules.flows import import_rule_modules
from rules.game import Game
from rules.log_events import LogEvent
from rules.operations import DEFAULT_OPERATION_NAMES, OperationNames
from rules.validation import limits
from rules.validation.campaign_index import CampaignIndex
from rules.validation.entities import check_entity, format_entity_label
from rules.validation.fields import check_fields
from rules.validation.violations import FieldProblem, Severity, Violation, format_kind, format_path, quote_text

MAX_FINDINGS_PER_SEVERITY = 100  # reported for one entity; the rest are reported once these are repaired
LOAD_BATCH_SIZE = 50


class CampaignValidator:
    """Call `add_entity` for each entity in any order, then `finish` once."""

    def __init__(self, operation_names: OperationNames = DEFAULT_OPERATION_NAMES) -> None:
        self._index = CampaignIndex(operation_names)
        self._entity_counts = Counter[str]()

    def add_entity(self, entity: Entity) -> list[Violation]:
        """Run the checks that need only this entity and the running counts."""
        index, label = self._index, format_entity_label(entity)
        if entity.key in index.keys:
            return [Violation(entity.key, f"{label}: id {quote_text(entity.id)} is used twice.", Severity.FATAL)]
        index.keys.add(entity.key)
        findings = _collect_findings(check_entity(entity))
        crew_count, reference_count = len(index.crew_ids), len(index.references)
        if reference_count <= limits.MAX_REFERENCE_COUNT:
            within_limits = all(finding.severity is not Severity.FATAL for finding in findings)
            index.add_entity(entity, label, within_limits=within_limits)
        else:
            index.unreadable_keys.add(entity.key)

        # Each count is reported once, by the entity that exceeds it.
        self._entity_counts[entity.kind] += 1
        max_count = limits.MAX_ENTITY_COUNTS.get(entity.kind, limits.DEFAULT_MAX_ENTITY_COUNT)
        if self._entity_counts[entity.kind] == max_count + 1:
            findings.append(FieldProblem((), f"is past the limit of {max_count:,} {format_kind(entity.kind)} records"))
        if crew_count <= MAX_CREW_SIZE < len(index.crew_ids):
            findings.append(FieldProblem((), f"is past the limit of {MAX_CREW_SIZE} explorers aboard"))
        if reference_count <= limits.MAX_REFERENCE_COUNT < len(index.references):
            findings.append(FieldProblem((), f"is past the limit of {limits.MAX_REFERENCE_COUNT:,} references"))
        return [finding.to_violation(entity.key, label) for finding in findings]

    def add_unreadable_entity(self, key: EntityKey, error: Exception) -> list[Violation]:
        """Record a stored row that raised `error` when it was parsed. References to it are not dangling."""
        self._index.keys.add(key)
        self._index.unreadable_keys.add(key)
        reason = str(error)[:200]
        if isinstance(error, ValidationError):
            first_error = error.errors(include_url=False, include_input=False)[0]
            reason = f"{format_path(first_error['loc']) or 'JSON'}: {first_error['msg'][:200]}"
        message = f"{format_kind(key[0]).capitalize()} {quote_text(key[1])} cannot be read ({reason.rstrip('.')})."
        return [Violation(key, message, Severity.FATAL)]

    def validate_log_entry(self, title: str, events: Sequence[LogEvent]) -> list[Violation]:
        """Return the fatal violations of a log entry. The log is never edited, so the others are omitted."""
        return validate_log_entry(title, events)

    def finish(self) -> list[Violation]:
        """Run the checks that span entities."""
        return list(self._index.check_campaign())


def _collect_findings(findings: Iterable[FieldProblem]) -> list[FieldProblem]:
    """Return the fatal findings, then the repairable ones, each up to `MAX_FINDINGS_PER_SEVERITY`."""
    fatal_findings: list[FieldProblem] = []
    repairable_findings: list[FieldProblem] = []
    for finding in findings:
        if finding.severity is Severity.FATAL:
            fatal_findings.append(finding)
            if len(fatal_findings) == MAX_FINDINGS_PER_SEVERITY:
                break
        elif len(repairable_findings) < MAX_FINDINGS_PER_SEVERITY:
            repairable_findings.append(finding)
    return fatal_findings + repairable_findings


def validate_log_entry(title: str, events: Sequence[LogEvent]) -> list[Violation]:
    """Return the fatal violations of a log entry. The log is never edited, so the others are omitted."""
    findings = islice(_check_log_entry(title, events), MAX_FINDINGS_PER_SEVERITY)
    return [FieldProblem(finding.path, finding.problem).to_violation(None, "Log entry") for finding in findings]


def _check_log_entry(title: str, events: Sequence[LogEvent]) -> Iterator[FieldProblem]:
    if len(title) > limits.MAX_LOG_TITLE_LENGTH:
        yield FieldProblem(
            ("title",), f"has {len(title):,} characters, over the limit of {limits.MAX_LOG_TITLE_LENGTH:,}"
        )
    elif "\0" in title:
        yield FieldProblem(("title",), f"contains a NUL character: {quote_text(title)}")
    if len(events) > limits.MAX_LOG_EVENT_COUNT:
        yield FieldProblem(("facts",), f"has {len(events):,} entries, over the limit of {limits.MAX_LOG_EVENT_COUNT:,}")
        return
    for index, event in enumerate(events):
        findings = check_fields(event, ("facts", index))
        yield from (finding for finding in findings if finding.severity is Severity.FATAL)


def validate_campaign(game: Game) -> list[Violation]:
    """Validate every entity, including this action's changes. Fatal violations come first."""
    validator = CampaignValidator(game.operation_names)
    loaded_entities = {entity.key: entity for entity in game.entities.list_loaded()}
    violations = [violation for entity in loaded_entities.values() for violation in validator.add_entity(entity)]
    unloaded_keys = (key for key in _list_stored_keys(game) if key not in loaded_entities)
    for batch in batched(unloaded_keys, LOAD_BATCH_SIZE, strict=False):
        temporary_keys = [key for key in batch if key not in game.entities.snapshot.rows]
        game.entities.prefetch_keys(batch)
        for key in batch:
            game.checkpoint()
            # Parsed apart from `game`, which would keep every entity in memory and serialise it at the commit.
            if (row := game.entities.snapshot.rows.get(key)) and row.body:
                try:
                    entity = ENTITY_TYPES[key[0]].deserialize(row.body, row.version)
                except (ValueError, LookupError, UserError) as error:
                    violations += validator.add_unreadable_entity(key, error)
                else:
                    violations += validator.add_entity(entity)
        for key in temporary_keys:
            game.entities.snapshot.rows.pop(key, None)
    violations += validator.finish()
    return sorted(violations, key=lambda violation: (not violation.is_fatal, violation.key or ("", "")))


def _list_stored_keys(game: Game) -> list[EntityKey]:
    """Return the stored keys that this action has not removed. No row is parsed, since one may be unreadable."""
    import_rule_modules()
    if not game.entities.snapshot.is_complete:
        return [
            (kind, entity_id)
            for kind, entity_type in ENTITY_TYPES.items()
            for entity_id in game.entities.get_names(entity_type)
        ]
    removed_keys = {key for key, entity, _ in game.entities.iter_changes() if entity is None}
    return [key for key in game.entities.snapshot.rows if key not in removed_keys]
