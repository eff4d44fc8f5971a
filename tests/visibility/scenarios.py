"""Scenarios with a marker in every secret text, and the mutation that makes a variant with different secrets."""

import os

from rules.battle.models import Battle
from rules.books import DEFAULT_BOOKS
from rules.colony.models import Colony
from rules.colony.tables import COLONY_TRAITS
from rules.dice import Dice
from rules.discovery.cards import list_cards_except
from rules.discovery.models import DiscoverySite, SitePhenomenon
from rules.entity import Entity
from rules.expeditions import services, tables
from rules.expeditions.models import Encounter, EnemyGroup, Expedition
from rules.flows import Flow
from rules.log_events import RollEvent
from rules.sector.models import SectorWorld, list_sector_worlds
from rules.sector.waypoints import Waypoint
from rules.ships import gm_adjustments, homebrew
from rules.ships.components import ComponentOverrides
from rules.ships.models import Ship
from rules.ships.shipyard_state import Shipyard
from rules.ships.stats import ShipTrait
from rules.ships.tables import ComponentKind, HullClass
from rules.treasure.models import TreasureCache, TreasureItem
from rules.warp.models import Voyage
from rules.worlds import generator
from rules.worlds.creatures import roll_creature
from rules.worlds.models import (
    Deposit,
    Inhabitants,
    LoneCreature,
    LonePlanet,
    PirateFleet,
    Place,
    StarSystem,
    SystemFeature,
    Territory,
)
from rules.worlds.repository import delete_world_entity, save_world_entity
from rules.worlds.tree import get_root_node
from tests.support.ships import configure_flagship
from tests.support.voyages import create_voyage_with_event
from tests.visibility import extra_scenarios
from tests.visibility.features import FEATURE_SCENARIOS


def _build_creature(name, *, revealed=False):
    creature = roll_creature(Dice(1))
    creature.name, creature.revealed, creature.notes = name, revealed, "Zqnotes"
    return creature


def _build_world(name, *, revealed, **overrides):
    world = generator.generate_planet(Dice(1), "primary-biosphere", "verdant", name).world
    world.revealed, world.surveyed, world.notes, world.inhabitants = revealed, revealed, "Zqnotes", None
    world.description = "" if revealed else "Zqdescription"
    for field, value in ({"satellites": [], "territories": [], "deposits": [], "species": []} | overrides).items():
        setattr(world, field, value)
    return world


def _add_system(game, name, *places, revealed):
    stars = generator.generate_system(Dice(1)).stars
    system = StarSystem(name=name, stars=stars, places=list(places), seed="Zqseed", notes="Zqnotes")
    system.revealed = system.scanned = revealed
    system.description = "" if revealed else "Zqdescription"
    return save_world_entity(game, system)


def chart_systems(game):
    ore = {"category": "mineral", "resource": "industrial-metal", "abundance": 50}
    haven = _build_world(
        "Haven",
        revealed=True,
        satellites=[Place(name="Zqmoon", kind="large-asteroid", zone="primary-biosphere")],
        territories=[
            Territory(name="The Sump", terrain="swamp", revealed=True, notes="Zqnotes"),
            Territory(name="Zqterritory", terrain="forest", description="Zqdescription"),
        ],
        deposits=[
            Deposit(**ore, revealed=True),
            Deposit(**ore | {"resource": "radioactive"}),
            Deposit(category="ruins", resource="eldar", believed="ork", abundance=40, revealed=True),
        ],
        species=[_build_creature("Zqspecies")],
        inhabitants=Inhabitants(name="Zqpeople", species="humans", development="colony"),
    )
    hidden_world = _build_world("Zqworld", revealed=False, deposits=[Deposit(**ore)])
    home = _add_system(
        game, "Aurelia", haven, hidden_world, _build_world("Cinder", revealed=True, surveyed=False), revealed=True
    )
    home.features = [SystemFeature(type="pirate-den")]
    home.pirates = PirateFleet(name="Zqpirates", raiders=2, flagship="frigate")
    save_world_entity(game, home)
    _add_system(game, "Meridian", revealed=True)
    _add_system(game, "Zqsystem", _build_world("Zqfar", revealed=False, deposits=[Deposit(**ore)]), revealed=False)
    save_world_entity(game, LonePlanet(places=[_build_world("Zqplanet", revealed=False)], seed="Zqseed"))
    save_world_entity(game, LoneCreature(creature=_build_creature("Zqcreature"), seed="Zqseed"))
    save_world_entity(game, LoneCreature(creature=_build_creature("Grox", revealed=True), seed="Zqseed"))
    return home.id, f"{home.id}.{haven.id}", f"{home.id}.{hidden_world.id}/{hidden_world.deposits[0].id}"


def _add_markers_to_rolled_entities(game):
    """Add markers to the entities that the GM's commands generate at random and cannot name."""
    cache = game.entities.find_all(TreasureCache)[0]
    cache.title = "Zqcache"
    for item in game.entities.find_all(TreasureItem, public=False):
        item.given_name, item.note = ("Zqcached" if item.id in cache.items else "Zqtreasure"), "Zqitemnote"
    services.set_name_and_hook(game, game.entities.find_all(Expedition, public=False)[0], "Zqexpedition", "Zqhook")
    [public_encounter] = game.entities.find_all(Encounter, public=True)
    [hidden_encounter] = game.entities.find_all(Encounter, public=False)
    public_encounter.forces.append(
        EnemyGroup(foe=tables.NATIVE_FOE_ID, count=2, hidden=True, creature=_build_creature("Zqambusher"))
    )
    hidden_encounter.name = "Zqdanger"
    game.entities.find_all(DiscoverySite, public=True)[0].phenomena = [SitePhenomenon(id="rot")]
    figures = "Speed 8, Manoeuvrability 0, Detection 0, Hull 30, Armour 15, Turrets 1, Space 40, Ship Points 30"
    homebrew.add_homebrew_hull(game, "Zqhull", HullClass.FRIGATE, figures, "Dorsal 2")
    part = homebrew.add_homebrew_component(game, "Zqpart", ComponentKind.DRIVE, "standard", "Power 60, Space 10", "")
    gm_adjustments.grant_component(
        game,
        game.entities.find_all(Ship, public=False)[0],
        game.entities.get_singleton(Shipyard).create_component(part.id, DEFAULT_BOOKS, secrets=True),
    )


async def _run_mutating_command(harness, command, **options):
    """Run `command` as the GM, assert that it changed the campaign, and return the reply."""
    initial_rows = (await harness.load_game()).entities.snapshot.rows
    reply = await harness.gm.run_command(command, **options)
    assert (await harness.load_game()).entities.snapshot.rows != initial_rows, reply.text
    return reply


def _assign_unique_names(game):
    """The default names are careers, which also occur in the rules' text."""
    for explorer, name in zip(game.crew, ("Ottoline", "Brannoch"), strict=True):
        explorer.name = name


async def set_up_orbit(harness):
    """Put the ship at a revealed world, and add hidden data to every feature."""
    await harness.create_crew(2, fate=1)
    await harness.edit_game(_assign_unique_names)
    _, haven, deposit = await harness.edit_game(chart_systems)
    await _run_mutating_command(harness, "sector link", system="Aurelia", to="Zqsystem", days=5)
    await _run_mutating_command(harness, "sector link", system="Zqsystem", to="Meridian", days=5)
    await _run_mutating_command(harness, "sector link", system="Aurelia", to="Meridian", days=7, secret=True)
    await _run_mutating_command(harness, "explore travel", to=haven, days=0)
    await _run_mutating_command(
        harness, "sector faction", name="Legio Astorum", player=harness.players[1], home="Haven"
    )
    # A faction's player knows its hidden worlds, so the GM runs their holder, and the Captain runs no faction.
    await _run_mutating_command(harness, "sector faction", name="Legio Mortis")
    # The trait is fixed, because a rolled Sacrificial Protocols would leave the End phase waiting on a decision.
    for name in "Zqworld", "Zqsystem":
        await _run_mutating_command(
            harness, "sector world", name=name, controller="Legio Mortis", trait="preservation-teams", armoury=50
        )
    await _run_mutating_command(harness, "sector end-phase")
    await _run_mutating_command(harness, "shipyard random", name="Zqship")
    await _run_mutating_command(harness, "treasure roll", type="melee", mark="bloodlust")
    await harness.gm.press_button("Post to channel")
    await _run_mutating_command(harness, "treasure roll")
    await _run_mutating_command(harness, "treasure roll", count=2)
    await _run_mutating_command(harness, "colony add", name="Zqcolony", world=haven, rival="Zqrival")
    await _run_mutating_command(harness, "colony add", name="Port Chorda", world=haven, rival="House Chorda", size=3)
    await harness.gm.press_button("Post to channel")
    await _run_mutating_command(harness, "colony add", name="Landfall", world=haven)
    await _run_mutating_command(harness, "endeavour start", name="The Long Dig", deposit=deposit)
    await _run_mutating_command(harness, "endeavour objective", name="Sink a shaft", deposit=deposit)
    await _run_mutating_command(harness, "discovery start", difficulty=2, name="The Vault", world=haven)
    await _run_mutating_command(
        harness, "discovery rumour", difficulty=2, name="Zqsite", world=haven, description="Zqrumour"
    )
    await _run_mutating_command(harness, "discovery rumour", difficulty=4, name="Saint's Rest", world="Zqfar")
    await harness.gm.press_button("Post to channel")
    await _run_mutating_command(harness, "explore expedition", world="Zqworld", complication="scoundrels")
    await harness.gm.press_button("Post to channel")
    await _run_mutating_command(harness, "explore danger", name="scoundrels")
    await harness.gm.press_button("Post to channel")
    await _run_mutating_command(harness, "explore danger", name="ork-camp")
    await _run_mutating_command(harness, "explore expedition", world=haven, territory="Zqterritory")
    await harness.edit_game(_add_markers_to_rolled_entities)
    await harness.gm.run_command("roll", dice="1d100", reason="Zqroll", secret=True)
    await harness.gm.run_command("test", target=40, reason="Zqtest", secret=True)
    await _run_mutating_command(harness, "explore system", name="Zqundone", empty=True)
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")


async def set_up_voyage(harness):
    """Start a voyage with a portent whose truth is set and a pending decision on a false distress call."""

    def start_voyage(game):
        voyage = create_voyage_with_event(game, "false_distress_call")
        voyage.chronicle[0].throws = [RollEvent(what="Table 1:1", roll=game.dice.roll_formula("1d10"))]
        portent = voyage.chronicle[0].model_copy(update={"event": "unexpected_contact", "truth": "partial"})
        voyage.chronicle.append(portent)

    await harness.edit_game(start_voyage)
    await harness.gm.run_command("warp status")


async def set_up_event_preview(harness):
    """Start a voyage with an event that the GM is previewing and has not shown to the players."""
    await _run_mutating_command(harness, "campaign settings", preview_events=True)
    await harness.edit_game(lambda game: create_voyage_with_event(game, "false_distress_call"))
    await harness.gm.run_command("warp status")


async def set_up_battle(harness):
    """Start a battle with one unscanned enemy and one on Silent Running."""

    def enable_rare_orders(game):
        ship = configure_flagship(game, history="turbulent_past")
        next(
            component for component in ship.components if component.kind is ComponentKind.DRIVE
        ).tweaks = ComponentOverrides(traits=[ShipTrait.OVERCHARGES])

    await harness.edit_game(enable_rare_orders)
    await _run_mutating_command(harness, "battle start", enemy="raider", count=1, name="Ambush")
    await _run_mutating_command(harness, "battle add", name="Zqlurker", hidden=True, distance=60)

    def mark_enemy_components(game):
        for unit in game.entities.find_all(Battle)[0].units:
            if (ship := game.entities.require(Ship, unit.ship)).npc:
                for component in ship.components:
                    component.own_name = "Zqcomponent"

    def pass_manoeuvre(game):
        turn = game.entities.find_all(Battle)[0].turn
        turn.manoeuvre, turn.degrees = "speed_and_bearing", 3  # so that the courses overflow their select

    await harness.edit_game(mark_enemy_components)
    await harness.edit_game(pass_manoeuvre)


async def set_up_rehidden_system(harness):
    """Hide the system that contains the ship, a colony and a site, then rename it and its world."""
    await _run_mutating_command(harness, "explore hide", name="Aurelia")
    await _run_mutating_command(harness, "explore edit", name="Haven", rename="Zqrenamedworld")
    await _run_mutating_command(harness, "explore edit", name="Aurelia", rename="Zqrenamed")


def list_hidden_references(game):
    """Return the ids of hidden entities and the references of hidden parts of systems."""
    entity_types = (
        Ship,
        TreasureItem,
        TreasureCache,
        Colony,
        DiscoverySite,
        Expedition,
        Encounter,
        StarSystem,
        LonePlanet,
        LoneCreature,
    )
    hidden_ids = [key for entity_type in entity_types for key in game.entities.get_names(entity_type, public=False)]
    nodes = (node for system in game.entities.find_all(StarSystem) for node in get_root_node(system).iter_subtree())
    return hidden_ids + [node.ref for node in nodes if node.parent and not node.is_revealed]


def change_every_secret(game):
    """Remove hidden entities, and change every hidden number and choice."""
    for entity_type in TreasureItem, TreasureCache, Colony, DiscoverySite, Expedition, Encounter:
        for entity in game.entities.find_all(entity_type, public=False):
            game.entities.remove(entity)
    for entity_type in StarSystem, LonePlanet, LoneCreature:
        for root_entity in game.entities.find_all(entity_type):
            if root_entity.get_index_fields().public:
                _remove_hidden_parts(game, root_entity)
            elif root_entity.id != game.surroundings.system:  # players know that the current system exists
                delete_world_entity(game, root_entity)
    for flow in game.entities.find_all(Entity):
        if isinstance(flow, Flow):
            flow.recent = [event for event in flow.recent if not event.secret]
    for colony in game.entities.find_all(Colony):
        if colony.owner:
            colony.shifts = dict.fromkeys(COLONY_TRAITS, 5)
    known_world_ids = {entry.world.id for entry in list_sector_worlds(game, gm=False)}
    for world in game.entities.find_all(SectorWorld):
        if not (world.may_choose or world.id in known_world_ids):
            world.trait, world.armoury = "", 0
    for waypoint in game.entities.find_all(Waypoint):
        waypoint.links = {}
    for item in game.entities.find_all(TreasureItem):
        item.design, item.curse_hidden, item.throws, item.request = item.effective_design, False, [], None
    for site in game.entities.find_all(DiscoverySite):
        unused_cards = list_cards_except([*site.absent, *(dealt.card for dealt in site.cards)])
        for dealt, card in zip(site.cards, unused_cards, strict=False):
            dealt.card = dealt.card if dealt.face_up or dealt.drawn else card
        if not site.is_dealt:
            site.difficulty, site.phenomena = 1, []
    for expedition in game.entities.find_all(Expedition):
        expedition.phenomena, expedition.complication = ["warp-touched"], "ork-camp"
    for encounter in game.entities.find_all(Encounter):
        encounter.forces = [force for force in encounter.forces if not force.hidden]
    for voyage in game.entities.find_all(Voyage):
        voyage.daemon_willpower += 10
        if passage := voyage.passage:
            passage.base_days, passage.steering, voyage.planned, voyage.length = 40, "failure_2", 160, 160
            passage.is_course_charted = passage.is_off_course = True
        for incident in voyage.chronicle:
            incident.truth = incident.truth and "false"
            if not incident.shown:
                incident.event = "unexpected_contact"
            elif incident.event == "false_distress_call":
                incident.event = "distress_call"
    for entry_id in list(game.entities.get_singleton(Shipyard).unreleased):
        homebrew.delete_homebrew_entry(game, entry_id)
    _change_enemy_secrets(game)


def _remove_hidden_parts(game, root_entity):
    for node in list(get_root_node(root_entity).iter_subtree()):
        match node.part:
            case PirateFleet(revealed=False):
                root_entity.pirates = None
            case Inhabitants(revealed=False):
                node.part.name, node.part.species = "", "orks"  # a scan reveals that inhabitants exist
            case _ if not node.is_revealed:
                del node.get_containing_list()[node.get_list_index()]
            case Deposit(category="ruins"):
                node.part.resource = node.part.believed or "ork"
            case Place(surveyed=False):
                node.part.climate, node.part.habitability = "ice", "inhospitable"
    save_world_entity(game, root_entity)


def _change_enemy_secrets(game):
    for ship in game.entities.find_all(Ship, public=False):
        ship.crew_rating, ship.morale, ship.population = 55, 61, 62
        ship.components = ship.components[:-1]
        if not ship.battle:
            game.entities.remove(ship)
    for battle in game.entities.find_all(Battle):
        for unit in battle.units:
            if unit.silent:
                unit.pose = unit.pose._replace(x=unit.pose.x + 9)


SCENARIO_SETUPS = {
    "orbit": set_up_orbit,
    "warp": set_up_voyage,
    "preview": set_up_event_preview,
    "battle": set_up_battle,
    "hidden": set_up_rehidden_system,
    "lists": extra_scenarios.set_up_long_lists,
    "rare": extra_scenarios.set_up_rare_states,
    "landed": extra_scenarios.set_up_landed_team,
    "removals": extra_scenarios.set_up_removal_prompts,
    "imported": extra_scenarios.set_up_imports,
    "campaigns": extra_scenarios.set_up_other_campaigns,
} | {name: module.set_up for name, module in FEATURE_SCENARIOS.items()}

if SELECTED_SCENARIO := os.environ.get("VOIDFARER_TEST_SCENARIO"):
    SCENARIO_SETUPS = {name: SCENARIO_SETUPS[name] for name in ("orbit", SELECTED_SCENARIO)}
