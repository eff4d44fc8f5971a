"""Scenarios for the controls that only long lists, rare states and imports offer. Each starts from "orbit"."""

from cogs.campaign.status_views import WAITING_PAGE_SIZE
from rules.campaign.engine import run_effects, run_scene
from rules.campaign.resolution import resolve_choice
from rules.colony.models import Colony
from rules.crew import InsightCard
from rules.decisions import Choice, ChoiceOption, ConcurrentDecisions, SkillCheck
from rules.discovery.cards import DiscoveryDeck
from rules.discovery.models import DiscoverySite, SitePhenomenon
from rules.discovery.services import set_team
from rules.endeavours.grants import ColonyGrant, ColonyTemplate
from rules.endeavours.models import Endeavour
from rules.endeavours.standing import DynastyStanding, FactionRelationship
from rules.expeditions import encounters
from rules.expeditions import tables as expedition_tables
from rules.expeditions.models import Encounter, Expedition
from rules.sector.models import Faction, SectorWorld
from rules.ships.models import create_default_ship
from rules.ships.shipyard_state import Shipyard
from rules.worlds.models import MAX_NOTES_LENGTH, Deposit, StarSystem
from rules.worlds.repository import resolve_ref, save_world_entity
from tests.support import workspaces
from tests.support.ships import configure_flagship

LIST_LENGTH = 16  # more than one page of any list but the map's and undo's
MAP_SYSTEM_COUNT = UNDO_ENTRY_COUNT = 27


def _add_list_rows(game):
    colony = game.entities.find_all(Colony, public=True)[0]
    site = game.entities.find_all(DiscoverySite, public=True)[-1]
    endeavour, faction = game.entities.find_all(Endeavour)[0], game.entities.find_all(Faction)[0]
    system = next(system for system in game.entities.find_all(StarSystem) if system.name == "Meridian")
    for index in range(LIST_LENGTH):
        update = {"id": "", "name": f"Row {index}"}
        for template in site, endeavour, create_default_ship().model_copy(update={"flagship": False}):
            game.entities.add(template.model_copy(update=update, deep=True))
        game.entities.add(colony.model_copy(update=update | {"world": ""}, deep=True))
        game.entities.get_singleton(DynastyStanding).ties.append(
            FactionRelationship(id=game.entities.generate_id(), bond="haven", faction=f"Row {index}")
        )
        game.crew[0].notes.append(f"Row {index}")
    for index in range(MAP_SYSTEM_COUNT):
        added = save_world_entity(game, system.model_copy(update={"id": "", "name": f"Star {index}"}, deep=True))
        game.entities.add(SectorWorld(id=added.id, system=added.id, type="forge", controller=faction.id))
    for index in range(WAITING_PAGE_SIZE):
        run_scene(game, f"Row {index}", Choice(prompt="Go on?", options=[ChoiceOption(label="Yes")]))


async def set_up_long_lists(harness):
    """Every paged list has a second page, beside the hidden entities of its kind."""
    await harness.edit_game(_add_list_rows)
    for index in range(UNDO_ENTRY_COUNT):
        await harness.edit_game(
            lambda game, index=index: game.entities.add(ColonyGrant(name=f"Reward {index}", points=1))
        )


def _add_rare_states(game):
    configure_flagship(game, "ghost_field", hull_integrity=20)
    game.crew[0].skills["Intelligence"] = 40
    game.entities.get_singleton(DiscoveryDeck).taken.append("2♣")
    game.crew[0].insights.append(InsightCard(card="2♣", skills=["Logic"], degrees=1))
    run_scene(game, "A riddle", SkillCheck(prompt="Solve it", skills=["Logic"]))
    choices = [
        Choice(prompt="Volunteer?", only=[explorer.id], options=[ChoiceOption(label="Yes")]) for explorer in game.crew
    ]
    repeated_scene = run_scene(game, "Vigil", *[Choice(prompt="Keep watch?", options=[ChoiceOption(label="Yes")])] * 3)
    resolve_choice(game, repeated_scene, repeated_scene.waiting[0], 0)
    run_scene(game, "Volunteers", ConcurrentDecisions(decisions=choices))

    dynasty_colony = next(colony for colony in game.entities.find_all(Colony) if colony.name == "Landfall")
    game.entities.add(dynasty_colony.model_copy(update={"id": "", "name": "Ghost Town", "size": 0}, deep=True))
    game.entities.add(
        dynasty_colony.model_copy(update={"id": "", "name": "Dangling", "world": "0123456789ab.abcdef"}, deep=True)
    )
    traits = dict.fromkeys(("size", "complacency", "order", "productivity", "piety"), 2)
    game.entities.add(ColonyGrant(name="A ready colony", colony=ColonyTemplate(type="mining", **traits)))
    endeavour = game.entities.find_all(Endeavour)[0]
    endeavour.points = endeavour.target

    site = next(site for site in game.entities.find_all(DiscoverySite) if site.is_dealt)
    site.phenomena, site.team = [SitePhenomenon(id="warp"), SitePhenomenon(id="rot")], [game.crew[0].id]
    for encounter in game.entities.find_all(Encounter):
        encounter.expedition = ""
    for entity in (*game.entities.find_all(Expedition), *game.entities.find_all(Encounter)):
        entity.setting.in_force.append("gravity-low")

    haven = resolve_ref(game, dynasty_colony.world)
    haven.place.debris_rings = 1
    haven.place.notes = "Zqnotes " * (MAX_NOTES_LENGTH // 8)
    haven.place.description = "Green. " * (MAX_NOTES_LENGTH // 7)
    haven.place.deposits += [
        Deposit(category="ruins", resource="eldar", abundance=30, revealed=True),
        Deposit(category="archeotech", resource="archeotech", abundance=30),
    ]
    save_world_entity(game, haven.entity)
    world = game.entities.require(SectorWorld, haven.ref)
    world.type, world.trait, world.may_choose = "hive", "noble-scholarum", False


async def set_up_rare_states(harness):
    """Each state that offers a control of its own, with the screens that are too deep for a crawl to reach."""
    gm = harness.gm
    await gm.run_command("colony found", type="mining", name="Newfound", world="Haven")
    await gm.press_button("GM")
    await harness.edit_game(lambda game: setattr(game.entities.get_singleton(Shipyard), "warrant_used", False))
    await gm.run_command("shipyard new", name="Paper ship")
    await gm.run_command("shipyard new", ship_points=60)
    await gm.select_option("Sword")
    await gm.select_option("Weapons")
    await gm.select_option("Mars")
    await gm.run_command("explore expedition", world="Haven", motive="A Missing Dynasty")
    await gm.press_button("Post to channel")
    await gm.run_command("explore danger", name="ork-camp")
    await harness.edit_game(_add_rare_states)
    for label in "Dangers", "Rewards":
        await gm.run_command("explore expedition", reopen="A Missing Dynasty")
        await gm.press_button(label)
    await gm.run_command("colony add", name="Paper", size=2, order=0)
    await gm.run_command("colony found", type="mining", name="Contracted", backer="House Winterscale")
    await gm.select_option("Buy out of the contract")
    for name in "Paper", "Landfall", "Ghost Town":
        await gm.run_command("colony show", colony=name)
        await gm.press_button("GM")
    await gm.run_command("endeavour show", endeavour="The Long Dig")
    await gm.press_button("GM")
    await gm.run_command("explore show", name="Haven")
    await gm.run_command("explore foe", name=expedition_tables.load_hazard_tables().traps.rows[0].id)
    await gm.run_command("treasure roll", count=2)


async def set_up_landed_team(harness):
    """The crew has left a site and is still on its world."""
    gm = harness.gm
    await gm.run_command("discovery start", difficulty=1, name="The Cairn", world="Haven")
    await harness.edit_game(_add_crew_to_latest_site)
    await gm.run_command("discovery show", site="The Cairn")
    await gm.press_button("Walk away")


def _add_crew_to_latest_site(game):
    site = game.entities.find_latest(DiscoverySite)
    run_effects(game, site, *set_team(game, site, [explorer.id for explorer in game.crew]))


async def set_up_imports(harness):
    """The campaign is replaced by its own export, and then gains a system from a workspace file."""
    gm = harness.gm
    await gm.run_command("campaign import", file=await harness.export_campaign())
    await gm.press_button("Replace")
    moon = workspaces.build_planet_node("Zqshard", notes="Zqmemo")
    system = workspaces.build_system_node(
        "Zqrtw", primary=[workspaces.build_planet_node("Zqrock", workspaces.build_orbital_features_node(moon))]
    )
    content = workspaces.serialize_workspace(
        system, workspaces.build_xenos_node("Zqbeast"), workspaces.build_node("treasure", "Zqskipped")
    )
    await gm.run_command("explore import", file=("campaign.rtw", content))


async def set_up_other_campaigns(harness):
    """Two live and two deleted campaigns share a name, and an import awaits confirmation."""
    gm = harness.gm
    await gm.run_command("campaign use", campaign=(await harness.load_game()).campaign.name, where="channel")
    for index in range(4):
        creator = harness.bind_to_channel(gm, harness.guild.create_text_channel(f"side-{index}"))
        await creator.run_command("campaign new", name="Namesake")
        if index % 2:
            await creator.run_command("campaign delete")
            await creator.press_button("Delete campaign")
    await gm.run_command("campaign use", campaign="Namesake")
    await gm.run_command("campaign import", file=await harness.export_campaign())


async def set_up_removal_prompts(harness):
    """Removals that have dependants await confirmation, and a lone planet awaits a system."""
    gm = harness.gm
    await gm.run_command("explore planet", name="Zqdrifter")
    await gm.press_button("Put in a system")
    await gm.run_command("explore expedition", world="Haven")

    def add_encounter(game):
        for expedition in game.entities.find_all(Expedition, public=False):
            encounters.prepare_encounter(game, expedition, expedition_tables.get_hazards_by_id()["ork-camp"])

    await harness.edit_game(add_encounter)
    await gm.press_button("More")
    assert "If you go ahead" in (await gm.press_button("Discard")).text
    await gm.run_command("sector faction", name="Legio Astorum", remove=True)
    await gm.run_command("sector world", name="Haven", remove=True)
