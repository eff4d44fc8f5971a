"""State changes of a trek: starting, its team, its next action and ending. The caller runs the returned effects."""

import math
from collections.abc import Collection

from rules import teams
from rules.crew import Explorer
from rules.discovery.models import DiscoverySite
from rules.effects import AdvanceDays
from rules.errors import UserError
from rules.expeditions.exposure import issue_protection
from rules.expeditions.models import ExpeditionSetting, Protection
from rules.flows import Effect
from rules.game import Game
from rules.operations import Operation
from rules.surface.effects import EnterRegion, SpendDays, TravelLeg, update_setting
from rules.surface.geography import get_slot_position
from rules.surface.models import Trek
from rules.surface.projections import is_mapped, project_terrain, require_surface
from rules.surface.tables import load_travel_tables
from rules.surface.travel import list_members
from rules.worlds.planets import is_breathable
from rules.worlds.repository import PlaceLocation, resolve_ref, save_world_entity
from rules.worlds.tree import find_node

TREK_NAME = "Surface trek"  # it names no world, since a GM can hide the world again
_DANGER_SITE_ID = "death-zone"  # the site whose dangers follow a hazard that belongs to no site


def find_open_trek(game: Game, world: PlaceLocation | None = None) -> Trek | None:
    """Return the open trek across `world`. With no `world`, return the current explorer's, or else the newest."""
    treks = [trek for trek in game.entities.find_all(Trek, open=True) if not world or trek.setting.world == world.ref]
    explorer = game.current_explorer
    return next((trek for trek in treks if explorer and explorer.id in trek.team), next(iter(treks), None))


def choose_landing_slot(world: PlaceLocation, destination_slot: int = 0) -> int:
    """Return the default landing region: the nearest to `destination_slot`, or else the first known territory."""
    regions = project_terrain(world, gm=False).regions
    if not destination_slot:
        return min(regions, key=lambda slot: not regions[slot].territory)
    destination = get_slot_position(world.place.look, destination_slot)
    return min(regions.keys() - {destination_slot}, key=lambda slot: math.dist(regions[slot].position, destination))


def start_trek(game: Game, world: PlaceLocation, slot: int, mode: str) -> tuple[Trek, list[Effect]]:
    """Land a team in the region `slot` of `world`, and return its trek and the effects of landing.

    The team is the explorers on `world` and the current explorer; for a GM with nobody there, everyone aboard.
    Raises UserError if `world` is hidden, if there is no team, or if a player cannot reach `world`.
    """
    require_surface(game, world)
    if not ((node := find_node(world.entity, world.place.id)) and node.is_revealed):
        raise UserError(
            t"The players do not know of that world, and a trek shows it to them. "
            t"A GM must reveal it first with {Operation.REVEAL_WORLD}."
        )
    protection: Protection = "none" if is_breathable(world.place) else "sealed"
    setting = ExpeditionSetting(site=_DANGER_SITE_ID, world=world.ref, protection=protection)
    trek = Trek(name=TREK_NAME, setting=setting, posted=True, mode=mode, trail=[slot])
    members = teams.list_landed_explorers(game, trek)
    if game.is_gm:
        members = members or teams.list_explorers_aboard(game)
    elif (explorer := game.current_explorer) and explorer not in members:
        _require_access(game, world, explorer)
        members.append(explorer)
    if not members:
        raise UserError(
            t"A trek needs a team, and no explorer is aboard or on that world. A player joins the crew with "
            t"{Operation.JOIN_CREW}, or returns to the ship from {Operation.SHOW_SHEET}."
        )
    game.entities.add(trek)
    for member in members:
        teams.move_to_host(game, member, trek)
    world.place.surveyed = True  # its air, climate and coasts are plain on the way down; its parts stay hidden
    save_world_entity(game, world.entity)
    game.log_note(f"A team lands on {world.place.name}")
    if protection == "sealed":
        game.log_note("The air cannot be breathed, so the ship issues sealed suits")
    return trek, [EnterRegion(slot=slot, landing=True)]


def _require_access(game: Game, world: PlaceLocation, explorer: Explorer) -> None:
    location = teams.get_locations(game).get(explorer.id)
    if location and location.world == world.ref:
        return
    if game.surroundings.location_ref != world.ref:
        raise UserError(
            t"The ship is not at {world.place.name}. The Captain sets a course with {Operation.TRAVEL_IN_SYSTEM}, "
            t"or a GM sends the team from anywhere."
        )
    if location:
        raise UserError(
            t"{explorer.name} is {teams.format_location(game, location)}. "
            t"Press Return to ship on {Operation.SHOW_SHEET} first."
        )


def require_open(trek: Trek) -> None:
    """Raise UserError if `trek` has ended."""
    if trek.ended:
        raise UserError(t"That trek is over. Start another with {Operation.START_TREK}.")


def require_member(game: Game, trek: Trek) -> None:
    """Raise UserError unless `trek` is open and the current user is a GM or on its team."""
    require_open(trek)
    if not (game.is_gm or game.current_explorer in list_members(game, trek)):
        raise UserError("Only the team or a GM can do that. Press Join team first.")


def require_world(game: Game, trek: Trek) -> PlaceLocation:
    """Return the world of `trek`. Raises UserError if it has been removed or hidden."""
    world = resolve_ref(game, trek.setting.world)
    if not (world and is_mapped(world)):
        raise UserError("The explorers no longer have a map of that world. A GM must reveal it, or end the trek.")
    return world


def prepare_action(game: Game, trek: Trek) -> PlaceLocation:
    """Apply the GM's edits of the world to `trek`, clear its log for the next action, and return its world.

    Raises UserError unless the current user may act and the team is free to.
    """
    require_member(game, trek)
    world, members = require_world(game, trek), list_members(game, trek)
    if not members:
        raise UserError("Nobody is on this trek. A player must press Join team, or a GM choose the team.")
    if trek.waiting:
        raise UserError(t"The team must first answer the test or choice on its trek. {Operation.START_TREK} shows it.")
    for site in game.entities.find_all(DiscoverySite, open=True):
        if any(member.id in site.team for member in members):
            raise UserError(f"The team is at {site.name}. Finish that site, or press Walk away there, first.")
    trek.recent, trek.forces = [], []
    update_setting(game, trek, world)
    return world


def start_leg(game: Game, trek: Trek, slot: int) -> Effect:
    """Return the effect of travelling to the region `slot`, which must be on the current user's map."""
    world = prepare_action(game, trek)
    regions = project_terrain(world, gm=game.is_gm, extra_slots=tuple(trek.trail)).regions
    if slot not in regions:
        raise UserError("That region is not on the map.")
    if slot == trek.slot:
        raise UserError(f"The team is already in {regions[slot].name}. Choose another region.")
    return TravelLeg(slot=slot)


def skip_remaining_tests(game: Game, trek: Trek) -> None:
    """Discard the tests, choices and events that remain of the current action. Its days and its arrival still count."""
    require_open(trek)
    kept_effects: list[Effect] = [
        effect.model_copy(update={"untested": True}) if isinstance(effect, SpendDays | EnterRegion) else effect
        for effect in trek.agenda
        if isinstance(effect, SpendDays | EnterRegion | TravelLeg | AdvanceDays)
    ]
    trek.clear_pending()
    trek.agenda, trek.forces, trek.trapped = kept_effects, [], []
    game.log_note("The GM skips the remaining tests")


def set_mode(game: Game, trek: Trek, mode: str) -> None:
    """Set how the team travels on its next legs."""
    require_member(game, trek)
    if mode != trek.mode:
        trek.mode = mode
        game.log_note(f"The team now travels {load_travel_tables().modes[mode].name.lower()}")


def set_protection(game: Game, trek: Trek, protection: str) -> None:
    """Set the protection from the elements that the whole team is issued."""
    require_open(trek)
    issue_protection(game, trek.setting, protection)


def join_team(game: Game, trek: Trek, explorer: Explorer) -> None:
    """Add `explorer` to the team. Raises UserError if a player cannot reach its world."""
    require_open(trek)
    if explorer.id in trek.team:
        raise UserError("You are on the team already.")
    if not game.is_gm:
        _require_access(game, require_world(game, trek), explorer)
    teams.move_to_host(game, explorer, trek)
    game.log_note("Joins the team", explorer_id=explorer.id)


def leave_team(game: Game, trek: Trek, explorer: Explorer | None) -> None:
    """Return `explorer` to the ship. The trek ends if nobody is left."""
    require_open(trek)
    if explorer is None or explorer.id not in trek.team:
        raise UserError("You are not on the team.")
    game.log_note("Returns to the ship", explorer_id=explorer.id)
    teams.return_aboard(game, explorer)


def set_team(game: Game, trek: Trek, explorer_ids: Collection[str]) -> None:
    """Replace the team with `explorer_ids`. Those left out return to the ship."""
    require_open(trek)
    for explorer in sorted(game.crew, key=lambda explorer: explorer.id not in explorer_ids):
        if explorer.id in explorer_ids:
            teams.move_to_host(game, explorer, trek)
        elif explorer.id in trek.team:
            teams.return_aboard(game, explorer)
    game.log_note("The GM set the team")


def end_trek(game: Game, trek: Trek) -> None:
    """End `trek`. Its team returns to the ship, except those at a site or on an expedition."""
    require_member(game, trek)
    if trek.waiting and not game.is_gm:
        raise UserError("The team must first answer its test or choice. Only a GM can end the trek before that.")
    members = list_members(game, trek)
    _close_trek(trek, game)
    locations = teams.get_locations(game)
    for member in members:
        if not (member.id in locations and locations[member.id].host_key):
            teams.return_aboard(game, member)


@teams.release_team.register
def _close_trek(trek: Trek, game: Game) -> None:
    if not trek.ended:
        trek.ended, trek.forces, trek.recent = True, [], []
        trek.clear_pending()
        game.log_note("The trek is over")


@teams.release_member.register
def _release_member(trek: Trek, game: Game, explorer_id: str) -> None:
    trek.team.remove(explorer_id)
    trek.waiting = [
        decision.model_copy(update={"only": [other_id for other_id in decision.only if other_id != explorer_id]})
        for decision in trek.waiting
        if decision.only != [explorer_id]
    ]
    if not list_members(game, trek):
        _close_trek(trek, game)
