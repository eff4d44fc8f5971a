"""Revealing parts to players: GM overrides, long range scans, surveys and ruin identification (pages 18, 31)."""

from collections.abc import Iterator
from typing import Literal

from rules.crew import Explorer
from rules.decisions import SkillCheck
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.formatting import join_with_commas
from rules.game import Game
from rules.log_events import SkillTestEvent
from rules.models import Surroundings
from rules.operations import Operation
from rules.references import SystemId
from rules.ships.models import get_flagship
from rules.ships.stats import ShipTestTag
from rules.skill_tests import SkillTestRequest, roll_test
from rules.skills import Modifier
from rules.worlds import tables
from rules.worlds.deposits import get_known_name
from rules.worlds.models import ROCKY_KINDS, WORLD_KINDS, Deposit, Inhabitants, LonePlanet, Place, StarSystem, WorldPart
from rules.worlds.repository import save_world_entity
from rules.worlds.tree import SolarZone, WorldNode, find_node

type VisibilityLevel = Literal["hidden", "known", "surveyed", "all"]
_VISIBILITY_LEVELS: tuple[VisibilityLevel, ...] = ("hidden", "known", "surveyed", "all")
RUIN_SKILL_MODIFIERS = {"Forbidden Lore (Xenos)": 0, "Trade (Archeology)": -20}


def parse_visibility_level(name: str) -> VisibilityLevel:
    return next(level for level in _VISIBILITY_LEVELS if level == name)


def reveal_node(node: WorldNode) -> None:
    """Mark the part at `node` and all its ancestors as revealed."""
    for ancestor in node.get_path():
        if not isinstance(ancestor.part, SolarZone):
            ancestor.part.revealed = True


def set_visibility(game: Game, node: WorldNode, level: VisibilityLevel, *, hide_descendants: bool = False) -> None:
    """Set what players know of `node` to `level`, as a GM override.

    "surveyed" reveals what a survey, or a scan without its test, would. `hide_descendants` first hides the whole
    subtree.
    """
    part = node.part
    if hide_descendants or level in ("hidden", "all"):
        for descendant in node.iter_subtree():
            _set_visibility_flags(descendant, visible=level == "all")
    if level != "hidden":
        reveal_node(node)
    if level == "surveyed" and isinstance(part, Place):
        _mark_surveyed(part)
    elif level == "surveyed" and isinstance(part, StarSystem):
        _mark_scanned(part)
    save_world_entity(game, node.entity)
    # The log entry is secret because `node.name` can be hidden data, such as the true name of ruins.
    game.log_note(f"{'Hidden' if level == 'hidden' else 'Revealed'}: {node.name}", secret=True)


def _set_visibility_flags(node: WorldNode, *, visible: bool) -> None:
    match part := node.part:
        case SolarZone():
            return
        case StarSystem():
            part.scanned = visible
        case Place():
            part.surveyed, part.life_known = visible, visible and part.kind in ROCKY_KINDS
        case Inhabitants():
            part.heard = visible
    part.revealed = visible


def reveal_for_posting(game: Game, node: WorldNode) -> None:
    """Reveal the minimum needed to post a hidden `node`: its existence, plus the survey data of a lone planet."""
    if not node.is_revealed:
        reveal_node(node)
        if isinstance(node.entity, LonePlanet) and not node.parent:
            node.entity.world.surveyed = True
        save_world_entity(game, node.entity)
        game.log_note(f"Revealed: {node.name}", secret=True)


def survey_place(game: Game, node: WorldNode) -> None:
    place = node.get_place()
    if not game.is_gm:
        _require_working_augurs(game)
        surroundings = game.surroundings
        nearby_ids = {
            place.id,
            *(ancestor.part.id for ancestor in node.get_path()),
            *(moon.id for moon in place.satellites),
        }
        if node.system and not (surroundings.system == node.entity.id and surroundings.place in nearby_ids):
            raise UserError(
                t"The ship is not at {place.name}. The Captain sets a course with {Operation.TRAVEL_IN_SYSTEM}."
            )
        if not node.system:
            raise UserError("Only a GM can survey a planet that is in no charted system.")
    reveal_node(node)
    _mark_surveyed(place)
    save_world_entity(game, node.entity)
    game.log_note(f"Surveyed: {place.name}")


def _mark_surveyed(place: Place) -> None:
    place.surveyed = True
    for part in _list_parts_visible_from_orbit(place):
        part.revealed = True


def _list_parts_visible_from_orbit(place: Place) -> list[WorldPart]:
    """Return the parts that a survey reveals. Caches, compounds and creatures are found only by landing."""
    visible_deposits = [deposit for deposit in place.deposits if deposit.category in ("mineral", "ruins")]
    return [*place.satellites, *place.territories, *visible_deposits, *filter(None, [place.inhabitants])]


def is_fully_surveyed(place: Place) -> bool:
    return place.surveyed and all(part.revealed for part in _list_parts_visible_from_orbit(place))


def _require_working_augurs(game: Game) -> None:
    if not get_flagship(game).has_working_augurs:
        raise UserError(t"The ship's augurs are out of action. Repair them with {Operation.REPAIR_SHIP}.")


def _mark_scanned(system: StarSystem) -> None:
    system.revealed = system.scanned = True
    for place in system.places:
        for body in (place, *place.satellites) if place.kind in WORLD_KINDS else ():
            body.revealed |= body.kind in WORLD_KINDS


def start_scan(game: Game, system: StarSystem) -> Effect:
    """Return the effect of a long range scan of `system`.

    For a player, raises UserError if the augurs are out of action, the ship is elsewhere, or it has already scanned on
    this visit.
    """
    surroundings = game.surroundings
    if not game.is_gm:
        _require_working_augurs(game)
        if surroundings.system != system.id:
            raise UserError(
                t"The ship is not in {system.name}. A GM brings it there with {Operation.TRAVEL_IN_SYSTEM}."
            )
        if surroundings.swept:
            raise UserError(f"{system.name} has been scanned on this visit. Only a GM can scan it again.")
    if surroundings.system == system.id:
        game.entities.get_singleton(Surroundings).swept = True
    return ScanSystem(system=system.id)


class ScanSystem(Effect):
    """Effect that reveals the star, zones and worlds of `system`, then asks for a Scrutiny test."""

    do: str = "worlds.sweep"

    system: SystemId

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        if system := game.entities.get(StarSystem, self.system):
            game.roll_and_log(f"Hours to scan {system.name}", "1d5")
            _mark_scanned(system)
            game.queue_post(save_world_entity(game, system))
            yield SkillCheck(
                prompt="Read the scan: each degree of success reveals one more fact",
                skills=["Scrutiny"],
                aboard=True,
                tags=[ShipTestTag.DETECTION],
                passed=[RefineScan(system=self.system)],
            )


class RefineScan(Effect):
    do: str = "worlds.refine"

    system: SystemId

    def apply(self, game: Game, flow: Flow) -> None:
        if not (flow.last and (system := game.entities.get(StarSystem, self.system)) and system.scanned):
            return
        scan_results = [
            scan_result for _ in range(flow.last.degrees) if (scan_result := _reveal_scan_result(game, system))
        ]
        for scan_result in scan_results or ["The scan finds nothing more"]:
            game.log_note(scan_result)
        save_world_entity(game, system)


def _reveal_scan_result(game: Game, system: StarSystem) -> str:
    """Reveal one uniformly chosen scan result, and return its description, or "" if none remains.

    Gravity riptides are revealed only after everything else.
    """
    places = system.list_all_places()
    hidden_places = [place for place in system.places if not place.revealed]
    worlds = [place for place in places if place.kind in ROCKY_KINDS and place.revealed and not place.life_known]
    vox_sources = [p for p in places if p.inhabitants and p.inhabitants.has_vox_traffic and not p.inhabitants.heard]
    candidates: list[Place | str] = [place for place in hidden_places if place.kind != "gravity-riptide"]
    candidates += ["life"] * bool(worlds) + ["vox"] * bool(vox_sources)
    if not (candidates or hidden_places):
        return ""
    candidate = game.dice.pick_one(candidates or hidden_places)
    if isinstance(candidate, Place):
        candidate.revealed = True
        kind = tables.load_system_tables().kinds[candidate.kind].name
        zone = tables.load_system_tables().zones[candidate.zone].name
        return f"{kind} in the {zone}" + f": {candidate.name}" * (candidate.name != kind)
    if candidate == "life":
        for world in worlds:
            world.life_known = True
        living_world_names = [world.name for world in worlds if world.has_ecosystem]
        return (
            f"Life on {', '.join(living_world_names)}"
            if living_world_names
            else "No further sign of life on the known worlds"
        )
    for place in vox_sources:
        if place.inhabitants and (node := find_node(system, place.id)):
            place.inhabitants.heard = True
            reveal_node(node)
    return f"Vox traffic comes from {', '.join(place.name for place in vox_sources)}"


def identify_ruins(game: Game, node: WorldNode, skill: str, target: int, explorer: Explorer | None = None) -> None:
    """Roll a secret test of `skill` against `target` to identify the builders of the ruins at `node`.

    A failure gives a wrong answer that players cannot distinguish from a correct one.
    """
    ruins, table, explorer_id = node.part, tables.load_resource_tables().types["ruins"], explorer.id if explorer else ""
    if not (isinstance(ruins, Deposit) and ruins.category == "ruins" and node.is_revealed):
        raise UserError("The explorers know of no such ruins.")
    if ruins.believed and not game.is_gm:
        raise UserError(f"Those have been identified already: {get_known_name(ruins)}.")
    if explorer:
        explorer.set_target(skill, target)
    modifiers = [Modifier("difficulty", RUIN_SKILL_MODIFIERS[skill])]
    rolled = roll_test(game, SkillTestRequest(skill, explorer, None if explorer else target, modifiers))
    result = rolled.result
    ruins.believed = ruins.resource
    while not result.passed and ruins.believed == ruins.resource:
        ruins.believed = table.roll_row(game.dice).id
    reason = join_with_commas(f"truly {table[ruins.resource].name}", rolled.explanation)
    game.log_events(SkillTestEvent(result=result, who=explorer_id, why=reason, secret=True))
    game.log_note(f"Identified on {node.get_place().name}: {get_known_name(ruins)}", explorer_id=explorer_id)
