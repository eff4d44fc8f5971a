"""State changes of an expedition: creation, editing, team membership and ending."""

from collections.abc import Collection

from rules import teams
from rules.crew import Explorer
from rules.discovery.effects import OpenSite
from rules.discovery.models import DiscoverySite
from rules.endeavours import services
from rules.endeavours.effects import GainObjectiveBonus
from rules.endeavours.models import Endeavour, EndeavourLedger, EndeavourSize, Objective, ObjectiveBonus
from rules.errors import UserError
from rules.expeditions import encounters, tables
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.models import MAX_HOOK_LENGTH, Expedition, ExpeditionSetting
from rules.flows import Effect
from rules.game import Game
from rules.operations import Operation
from rules.search import resolve_name
from rules.text import validate_length, validate_name
from rules.worlds import tables as world_tables
from rules.worlds.models import Territory
from rules.worlds.repository import PlaceLocation

MAX_PHENOMENA = 5


def roll_motive(game: Game) -> tables.MotiveRow:
    motives = tables.load_motive_tables()
    return motives.motives[motives.calls.roll_row(game.dice).id].roll_row(game.dice)


def roll_site(game: Game, world: PlaceLocation | None) -> tables.ExpeditionSiteRow:
    """Roll a site, re-rolling any that needs an ecosystem if `world` has none."""
    while (site := tables.load_site_table().roll_row(game.dice)).living and world and not world.place.has_ecosystem:
        pass
    return site


def roll_phenomena(game: Game) -> list[str]:
    hazards, phenomenon_ids, remaining_rolls = tables.load_hazard_tables(), list[str](), 1
    while remaining_rolls and len(phenomenon_ids) < MAX_PHENOMENA:
        table = hazards.phenomena.get(hazards.additional.roll_row(game.dice).id)
        if table is None:
            remaining_rolls += 1
        elif (row := table.roll_row(game.dice)).id not in phenomenon_ids:
            phenomenon_ids.append(row.id)
            remaining_rolls -= 1
    return phenomenon_ids


def format_territory_name(territory: Territory) -> str:
    terrain = world_tables.load_environment_tables().terrains[territory.terrain].name
    return f"{territory.name} ({terrain})" if territory.name else terrain


def build_setting(game: Game, world: PlaceLocation | None, territory: str = "", site: str = "") -> ExpeditionSetting:
    """Return a setting on `world`. `territory` is an id or a name; if blank, one is chosen at random."""
    territory_names = {choice.id: format_territory_name(choice) for choice in world.place.territories} if world else {}
    if territory and not territory_names:
        raise UserError("That world has no territories. Leave the territory out." if world else "Name its world too.")
    choice = (
        resolve_name(territory, territory_names, "territory")
        if territory
        else game.dice.pick_one(list(territory_names))
        if territory_names
        else ""
    )
    return ExpeditionSetting(site=site or roll_site(game, world).id, world=world.ref if world else "", territory=choice)


def create_expedition(
    game: Game, setting: ExpeditionSetting, motive: str = "", phenomenon: str = "", complication: str = ""
) -> Expedition:
    """Create an expedition, rolling each part that is omitted. It is hidden from players until it is posted."""
    expedition = Expedition(
        setting=setting,
        motive=motive or roll_motive(game).id,
        phenomena=[phenomenon] if phenomenon else roll_phenomena(game),
        complication=complication or tables.load_hazard_tables().complications.roll_row(game.dice).id,
    )
    game.log_note(f"Expedition prepared: {expedition.name}", secret=True)
    return game.entities.add(expedition)


def find_open_expedition(game: Game) -> Expedition | None:
    """Return the newest expedition that is posted and not ended, or None."""
    return next(iter(game.entities.get_page(Expedition, 0, 1, open=True).items), None)


def change_expedition_part(game: Game, expedition: Expedition, part: str, selected_ids: list[str]) -> None:
    """Set `part` (motive, site, phenomena, complication or territory) to `selected_ids`.

    If `selected_ids` is empty, roll a value different from the current one.
    """
    setting, world = expedition.setting, ExpeditionEnvironment.from_setting(game, expedition.setting).world
    original = expedition.model_copy(deep=True)
    other_territory_ids = (
        [territory.id for territory in world.place.territories if territory.id != setting.territory] if world else []
    )
    while expedition == original:
        match part:
            case "motive":
                expedition.motive = selected_ids[0] if selected_ids else roll_motive(game).id
            case "site":
                setting.site = selected_ids[0] if selected_ids else roll_site(game, world).id
            case "phenomena":
                expedition.phenomena = selected_ids[:MAX_PHENOMENA] or roll_phenomena(game)
            case "complication":
                expedition.complication = (
                    selected_ids[0]
                    if selected_ids
                    else tables.load_hazard_tables().complications.roll_row(game.dice).id
                )
            case "territory" if selected_ids or other_territory_ids:
                setting.territory = selected_ids[0] if selected_ids else game.dice.pick_one(other_territory_ids)
            case _:
                raise UserError("This expedition has no other territory to move to.")
        if selected_ids:
            break
    game.log_note(f"{expedition.name}: the {part} changed", secret=True)


def set_name_and_hook(game: Game, expedition: Expedition, name: str, hook: str) -> None:
    """Override the expedition's name and hook. A blank value, or the motive's own text, clears the override."""
    validate_length(MAX_HOOK_LENGTH, "hook", hook)
    motive, name = tables.get_motives_by_id()[expedition.motive], validate_name(name) if name else ""
    expedition.given_name = "" if name == motive.name else name
    expedition.given_hook = "" if hook == motive.hook else hook
    game.log_note(f"{expedition.name}: the hook was reworded", secret=True)


def post_expedition(game: Game, expedition: Expedition) -> None:
    """Open the expedition and post its hook to the channel. An ended expedition is reopened."""
    if expedition.stage != "open":
        if expedition.stage == "ended":  # its former team may be anywhere by now
            expedition.team, expedition.team_chosen = [], bool(expedition.sprung or expedition.team)
        members = [explorer for explorer in game.crew if explorer.id in expedition.team]
        members = members or teams.list_landed_explorers(game, expedition)
        expedition.stage = "open"
        for explorer in members:
            teams.move_to_host(game, explorer, expedition)
        game.log_note(f"An expedition sets out: {expedition.name}")
    game.queue_post(expedition)


def end_expedition(game: Game, expedition: Expedition) -> list[Effect]:
    """End the expedition, or delete it if it was never posted.

    Returns the effects that revert its persistent hazards.
    """
    setting = expedition.setting
    restore_effects = [
        effect for hazard in list(setting.in_force) for effect in encounters.end_hazard(game, setting, hazard)
    ]
    if expedition.stage == "secret":
        game.log_note(f"Expedition discarded: {expedition.name}", secret=True)
        game.entities.remove(expedition)
    else:
        if expedition.stage == "open" and (expedition.team or expedition.has_default_team):
            teams.land_team(game, expedition, encounters.get_team_ids(game, expedition))
        expedition.stage = "ended"
        game.log_note(f"The expedition is over: {expedition.name}")
    return restore_effects


def join_team(game: Game, expedition: Expedition, explorer: Explorer) -> None:
    if expedition.stage != "open":
        raise UserError("That expedition is over.")
    if explorer.id in expedition.team:
        raise UserError("You are on the team already.")
    if expedition.has_default_team:  # the others have already landed
        _save_implicit_team(game, expedition)
    teams.move_to_host(game, explorer, expedition)
    expedition.team_chosen = True
    game.log_note("Joins the team", explorer_id=explorer.id)


def leave_team(game: Game, expedition: Expedition, explorer: Explorer | None) -> None:
    """Take `explorer` off the team and return them to the ship. If they were its only member, nobody goes."""
    if expedition.stage != "open":
        raise UserError("That expedition is over.")
    if explorer is None or explorer.id not in encounters.get_team_ids(game, expedition):
        raise UserError("You are not on the team.")
    if expedition.is_team_implicit:
        _save_implicit_team(game, expedition)
    expedition.team.remove(explorer.id)
    expedition.team_chosen = True
    teams.return_aboard(game, explorer)
    game.log_note("Stays aboard", explorer_id=explorer.id)


def set_team(game: Game, expedition: Expedition, explorer_ids: Collection[str]) -> None:
    """Replace the team with `explorer_ids`. Locations change only while the expedition is open."""
    former_ids = expedition.team
    expedition.team = [explorer.id for explorer in game.crew if explorer.id in explorer_ids]
    expedition.team_chosen = True
    for explorer in game.crew if expedition.stage == "open" else ():
        if explorer.id in explorer_ids:
            teams.move_to_host(game, explorer, expedition)
        elif explorer.id in former_ids:
            teams.return_aboard(game, explorer)
    game.log_note(f"{expedition.name}: the GM set the team", secret=expedition.stage == "secret")


def _save_implicit_team(game: Game, expedition: Expedition) -> None:
    team_ids = encounters.get_team_ids(game, expedition)
    expedition.team_chosen = True
    for explorer in game.crew:
        if explorer.id in team_ids:
            teams.move_to_host(game, explorer, expedition)


@teams.release_member.register
def _release_member(expedition: Expedition, game: Game, explorer_id: str) -> None:
    expedition.team = [other_id for other_id in encounters.get_team_ids(game, expedition) if other_id != explorer_id]
    expedition.team_chosen = True


@teams.release_team.register
def _release_team(expedition: Expedition, game: Game) -> None:
    expedition.team, expedition.team_chosen = [], True
    game.log_note(f"The team leaves the expedition {expedition.name}, which can be joined again")


def create_expedition_endeavour(game: Game, expedition: Expedition, size: EndeavourSize) -> Endeavour:
    """Start an Endeavour for the expedition, with three Objectives and any boon from its motive."""
    if expedition.endeavour and game.entities.get(Endeavour, expedition.endeavour):
        raise UserError(t"This expedition is an Endeavour already. See it with {Operation.SHOW_ENDEAVOUR}.")
    motive, endeavour = tables.get_motives_by_id()[expedition.motive], services.build_endeavour(expedition.name, size)
    points_per_objective = services.get_default_objective_points(endeavour)
    endeavour.objectives = [
        Objective(name="Make planetfall and reach the site", points=points_per_objective, themes=["exploration"]),
        Objective(name=motive.goal, points=points_per_objective, themes=[motive.theme]),
        Objective(name="Bring the prize home", points=points_per_objective, themes=["trade"]),
    ]
    for reward in motive.rewards:
        bonuses = [effect.boon for effect in reward.effects if isinstance(effect, GainObjectiveBonus)]
        endeavour.boons += bonuses
        if reward.id in expedition.claimed:
            for bonus in bonuses:
                _withdraw_granted_bonus(game, expedition, bonus)
        elif bonuses:
            expedition.claimed.append(reward.id)
    expedition.endeavour = services.begin_endeavour(game, endeavour).id
    services.roll_eldar_reprisal(game, endeavour, ExpeditionEnvironment.from_setting(game, expedition.setting).world)
    game.queue_post(endeavour)
    return endeavour


def _withdraw_granted_bonus(game: Game, expedition: Expedition, bonus: ObjectiveBonus) -> None:
    """Remove `bonus` from the ledger or the open Endeavour that received it before `expedition` had its own.

    The Endeavour of another expedition with the same motive keeps its own bonus.
    """
    owner_ids = {other.endeavour for other in game.entities.find_all(Expedition) if other.motive == expedition.motive}
    ledger = game.entities.get_singleton(EndeavourLedger)
    if bonus in ledger.boons:
        ledger.boons.remove(bonus)
        return
    for endeavour in game.entities.find_all(Endeavour, open=True):
        if bonus in endeavour.boons and endeavour.id not in owner_ids:
            endeavour.boons.remove(bonus)
            game.log_note(f"The bonus from {bonus.why} moves from {endeavour.name} to {expedition.name}")
            return


def open_discovery_site(game: Game, expedition: Expedition, difficulty: int) -> DiscoverySite:
    """Start the discovery card game for the expedition's site, or show it again if it already exists."""
    if expedition.discovery_site and (existing_site := game.entities.get(DiscoverySite, expedition.discovery_site)):
        game.queue_post(existing_site)
        return existing_site
    setting = expedition.setting
    open_effect = OpenSite(
        name=expedition.name,
        difficulty=difficulty,
        world=setting.world,
        description=tables.load_site_table()[setting.site].hook,
    )
    site = open_effect.create_and_post(game)
    expedition.discovery_site = site.id
    for explorer in game.crew if expedition.stage == "open" else ():
        if explorer.id in expedition.team:
            teams.move_to_host(game, explorer, site)
    return site
