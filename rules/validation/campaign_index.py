"""A small index of a campaign's entities, and the checks that span entities."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.battle.models import Battle
from rules.colony.models import Colony
from rules.colony.profile import compute_income, compute_profile
from rules.crew import Explorer
from rules.decisions import SkillCheck, get_assignee_ids
from rules.entity import Entity, EntityKey
from rules.flows import Flow
from rules.models import Calendar, Campaign, Dynasty, Holding, Surroundings
from rules.operations import Operation, OperationNames, render_message
from rules.references import FieldPath, FoundReference, find_references
from rules.ships.models import Ship
from rules.unit_of_work import SINGLETON_ID
from rules.validation.entities import format_entity_label
from rules.validation.team_index import TeamIndex
from rules.validation.violations import (
    DELETE,
    Edit,
    FieldProblem,
    Repair,
    Severity,
    Violation,
    build_repair,
    format_kind,
    quote_text,
)
from rules.warp.models import Voyage
from rules.worlds.models import PlaceContainer
from rules.worlds.surroundings import compute_location

_LOCATION_RESET = tuple(Edit((name,), DELETE) for name in Surroundings.model_fields if name != "id")

# Where clearing a dangling reference has a consequence or needs further edits, by entity kind and top-level field.
_REFERENCE_REPAIRS: dict[tuple[str, str | int], tuple[str, tuple[Edit, ...]]] = {
    ("item", "holder"): ("Move it to the hold.", (Edit(("installed",), DELETE), Edit(("packed",), DELETE))),
    ("ship", "battle"): ("Take the ship out of battle.", (Edit(("mutiny_owed",), DELETE),)),
    ("surroundings", "system"): ("Put the flagship in uncharted space.", _LOCATION_RESET),
    ("dynasty", "holdings"): ("Stop counting that holding in Profit Factor.", ()),
    ("colony", "world"): ("Keep the colony, on no charted world.", ()),
    ("colony", "upgrades"): ("Count that upgrade as built.", ()),
    ("colony_grant", "world"): ("Let the grant be used on any world.", ()),
    ("expedition", "team"): ("Take them off the team.", (Edit(("team_chosen",), True),)),
    ("explorer", "landed_on"): ("Bring them back aboard.", ()),
    ("faction", "player"): ("Let the GM run the faction.", ()),
}


@dataclass(frozen=True, slots=True)
class _PendingDecision:
    key: EntityKey
    label: str
    path: FieldPath
    prompt: str
    explorer_ids: tuple[str, ...]
    is_check: bool


class CampaignIndex:
    """Keeps keys, references and a few values, never the large entities themselves."""

    def __init__(self, operation_names: OperationNames) -> None:
        self._operation_names = operation_names
        self.keys: set[EntityKey] = set()
        self.unreadable_keys: set[EntityKey] = set()  # they exist, so nothing that depends on their content is inferred
        self.references: list[tuple[EntityKey, str, FoundReference]] = []
        self.crew_ids: set[str] = set()
        self._part_ids: dict[str, str] = {}  # by system or planet: place and deposit ids, delimited by "\n"
        self._decisions: list[_PendingDecision] = []
        self._teams = TeamIndex()
        self._flagship_count = 0
        self._ships: list[tuple[EntityKey, str, bool, bool, str]] = []  # key, label, flagship, in_warp, battle
        self._open_battle_ships: set[tuple[str, str]] = set()
        self._open_voyage_count = 0
        self._location = Surroundings()
        self._holdings: dict[str, Holding] = {}
        self._expected_holdings: dict[str, Holding | None] = {}  # by colony; None if it pays nothing

    def add_entity(self, entity: Entity, label: str, *, within_limits: bool) -> None:
        """Index `entity`. A colony's income is computed only if its values are `within_limits`."""
        self.references += (
            (entity.key, label, reference)
            for reference in find_references(entity)
            if not (reference.weak or reference.is_relative)
        )
        self._teams.add_entity(entity, label)
        if isinstance(entity, Flow):
            self._decisions += (
                _PendingDecision(
                    entity.key,
                    label,
                    ("waiting", index),
                    quote_text(decision.prompt),
                    tuple(assignee_ids),
                    isinstance(decision, SkillCheck),
                )
                for index, decision in enumerate(entity.waiting)
                if (assignee_ids := get_assignee_ids(decision))
            )
        match entity:
            case PlaceContainer():
                places = entity.list_all_places()
                ids = [place.id for place in places]
                ids += (f"{place.id}/{deposit.id}" for place in places for deposit in place.list_all_deposits())
                self._part_ids[entity.id] = "\n".join(["", *ids, ""])
            case Explorer() if entity.aboard:
                self.crew_ids.add(entity.id)
            case Ship() if entity.flagship or entity.in_warp or entity.battle:
                self._flagship_count += entity.flagship
                self._ships.append((entity.key, label, entity.flagship, entity.in_warp, entity.battle))
            case Battle() if not entity.outcome:
                self._open_battle_ships.update((entity.id, unit.ship) for unit in entity.units)
            case Voyage() if not entity.ending:
                self._open_voyage_count += 1
            case Surroundings():
                self._location = entity
            case Dynasty():
                self._holdings = entity.holdings
            case Colony() if entity.stage != "active":
                self._expected_holdings[entity.id] = None
            case Colony() if within_limits:
                value = compute_income(entity, compute_profile(entity).value)
                self._expected_holdings[entity.id] = Holding(name=entity.name, value=value)

    def check_campaign(self) -> Iterator[Violation]:
        """Yield the violations that span the indexed entities."""
        yield from self._check_required_entities()
        yield from self._check_references()
        yield from self._check_battles()
        if not self._has_unreadable(Voyage):
            yield from self._check_location()
        yield from self._teams.check_locations()
        yield from self._check_decisions()
        if not self._has_unreadable(Dynasty):
            yield from self._check_holdings()

    def _has_unreadable(self, entity_type: type[Entity]) -> bool:
        return any(key[0] == entity_type.kind for key in self.unreadable_keys)

    def _has_part(self, container_id: str, part_id: str) -> bool:
        return container_id not in self._part_ids or f"\n{part_id}\n" in self._part_ids[container_id]

    def _check_required_entities(self) -> Iterator[Violation]:
        for kind in Campaign.kind, Calendar.kind, Dynasty.kind:
            if (kind, SINGLETON_ID) not in self.keys:
                yield Violation((kind, SINGLETON_ID), f"The {kind} record is missing.", Severity.FATAL)
        if self._flagship_count > 1 or not (self._flagship_count or self._has_unreadable(Ship)):
            yield Violation(None, f"The campaign has {self._flagship_count} flagships. It needs one.", Severity.FATAL)

    def _check_references(self) -> Iterator[Violation]:
        for key, label, reference in self.references:
            if not any((kind, reference.target_id) in self.keys for kind in reference.kinds):
                target = " or ".join(format_kind(kind[:40]) for kind in reference.kinds)
            elif reference.part_ids and not self._has_part(reference.target_id, "/".join(reference.part_ids)):
                target = "place" if len(reference.part_ids) == 1 else "deposit"
            else:
                continue
            default_repair = "Remove that reference, and keep everything else.", ()
            description, edits = _REFERENCE_REPAIRS.get((key[0], reference.path[0]), default_repair)
            # A battle is only ever removed by the undo that also restores its ships.
            severity = Severity.FATAL if reference.kinds == (Battle.kind,) else Severity.REPAIRABLE
            value = quote_text(".".join([reference.target_id, *reference.part_ids]))
            problem = f"is {value}, but the campaign has no such {target}"
            repair = Repair(description, (Edit(reference.path, DELETE), *edits))
            violation = FieldProblem(reference.path, problem, repair, severity).to_violation(key, label)
            yield replace(violation, dangling_reference=reference)

    def _check_battles(self) -> Iterator[Violation]:
        for key, label, _, _, battle_id in self._ships:
            battle_key = (Battle.kind, battle_id)
            is_readable = battle_key in self.keys and battle_key not in self.unreadable_keys
            if is_readable and (battle_id, key[1]) not in self._open_battle_ships:
                repair = build_repair("Take the ship out of battle.", ("battle",), DELETE)
                problem = f"is {quote_text(battle_id)}, but that battle is over or does not include the ship"
                yield FieldProblem(("battle",), problem, repair, Severity.REPAIRABLE).to_violation(key, label)

    def _check_location(self) -> Iterator[Violation]:
        """An open voyage decides where the flagship is, because it holds the most state."""
        if self._open_voyage_count > 1:
            message = (
                t"{self._open_voyage_count} voyages are under way. Abort all but one from {Operation.SHOW_VOYAGE}."
            )
            yield Violation(None, render_message(message, self._operation_names), Severity.REPAIRABLE)
        for key, label, is_flagship, in_warp, _ in self._ships:
            if in_warp != (expected := is_flagship and self._open_voyage_count > 0):
                problem = f"is {str(in_warp).lower()}, but the ship is on {'a' if expected else 'no'} voyage"
                repair = build_repair(
                    f"Mark it as in {'the warp' if expected else 'realspace'}.", ("in_warp",), expected
                )
                yield FieldProblem(("in_warp",), problem, repair, Severity.REPAIRABLE).to_violation(key, label)
        location = self._location
        if location.system != compute_location(location, in_warp=self._open_voyage_count > 0).system_id:
            problem = f"is {quote_text(location.system)}, but the flagship is on a warp voyage"
            repair = Repair("Take the flagship out of that system. The voyage continues.", _LOCATION_RESET)
            finding = FieldProblem(("system",), problem, repair, Severity.REPAIRABLE)
        elif location.place and not self._has_part(location.system, location.place):
            problem = f"is {quote_text(location.place)}, but the flagship's system has no such place"
            repair = build_repair("Keep the flagship in that zone, at no particular place.", ("place",), DELETE)
            finding = FieldProblem(("place",), problem, repair, Severity.REPAIRABLE)
        else:
            return
        yield finding.to_violation(location.key, format_entity_label(location))

    def _check_decisions(self) -> Iterator[Violation]:
        possible_ids = self.crew_ids | {key[1] for key in self.unreadable_keys if key[0] == Explorer.kind}
        for decision in self._decisions:
            if possible_ids.isdisjoint(decision.explorer_ids):
                values: dict[str, object] = {"only": [], "by": "gm"}
                if decision.is_check:
                    values |= {"setback": None, "against": None}
                edits = tuple(Edit((*decision.path, name), value) for name, value in values.items())
                repair = Repair("Pass the decision to the GM, who can answer it or skip it.", edits)
                problem = f"is {decision.prompt}, which waits on an explorer who is not aboard"
                finding = FieldProblem(decision.path, problem, repair, Severity.REPAIRABLE)
                yield finding.to_violation(decision.key, decision.label)

    def _check_holdings(self) -> Iterator[Violation]:
        for colony_id, expected in self._expected_holdings.items():
            actual = self._holdings.get(colony_id)
            actual_value, expected_value = actual.value if actual else 0, expected.value if expected else 0
            if actual_value != expected_value and (holding := expected or actual):
                path = ("holdings", colony_id)
                description = f"Count {expected_value}. Profit Factor changes by {expected_value - actual_value:+}."
                repair = build_repair(description, path, expected.model_dump() if expected else DELETE)
                problem = f"counts {actual_value} for {quote_text(holding.name)}, but that colony pays {expected_value}"
                finding = FieldProblem(path, problem, repair, Severity.REPAIRABLE)
                yield finding.to_violation((Dynasty.kind, SINGLETON_ID), "Dynasty")
