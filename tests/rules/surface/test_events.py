import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.dice import Dice
from rules.discovery.models import DiscoverySite
from rules.errors import UserError
from rules.expeditions.models import Expedition
from rules.fight.context import FightContext
from rules.fight.models import Fight
from rules.fight.turns import finish_fight
from rules.log_events import HeadlineEvent
from rules.surface import finds, services, wildlife
from rules.surface.effects import EnterRegion
from rules.surface.projections import project_surface
from rules.worlds.creatures import roll_creature
from rules.worlds.models import Deposit, Inhabitants
from tests.support.decisions import choose_option
from tests.support.dice import ScriptedDice
from tests.support.expeditions import resolve_decision
from tests.support.treks import build_territory, create_trek, list_prompts, start_leg

WILDLIFE_PROMPT = "The creatures have not noticed the team yet."


def build_creature(archetype="behemoth"):
    creature = roll_creature(Dice(1), archetype)
    creature.profile.traits = []  # a Fear rating would add a test
    return creature


def build_compound():
    return Deposit(category="organic", resource="toxin", abundance=30)


def roll_event(game, trek, *faces):
    """Travel to slot 2 with the event table's roll and the following rolls scripted, and return later headlines."""
    start_leg(game, trek)
    game.dice = ScriptedDice(*faces, fallback_seed=0)
    game.events.clear()
    while list_prompts(trek) in (["Find the way"], ["Keep the vehicle moving"]):
        resolve_decision(game, trek, roll=1)
    return [event.title for event in game.events if isinstance(event, HeadlineEvent)]


@pytest.mark.parametrize(
    ("face", "expected_prompts"),
    [
        *((face, []) for face in (1, 2, 3, 4)),
        (5, ["Weather the downpour"]),
        (6, ["Outrun the collapse"]),
        (7, ["Look around"]),
        *((face, [WILDLIFE_PROMPT]) for face in (8, 9, 10)),
    ],
)
def test_each_event_row(face, expected_prompts):
    game, _, trek = create_trek(habitability="verdant", species=[build_creature()])
    roll_event(game, trek, face)
    assert list_prompts(trek) == expected_prompts


@pytest.mark.parametrize(
    ("terrain", "expected_danger"),
    [
        ("forest", "Dangerous Terrain"),
        ("mountain", "Cave-In!"),
        ("plains", "Sinkhole"),
        ("swamp", "Deadly Swarms"),
        ("wasteland", "Sinkhole"),
        ("rad-zone", "Radiation Slag"),
    ],
)
def test_each_terrain_has_a_danger(terrain, expected_danger):
    game, _, trek = create_trek(build_territory(2, terrain))
    assert roll_event(game, trek, 6)[0].casefold() == expected_danger.casefold()


@pytest.mark.parametrize(
    ("landmarks", "overrides", "expected_headlines"),
    [
        ([], {}, ["Sandstorm"]),
        (["perpetual-storm"], {}, ["Perpetual Storm"]),
        ([], {"atmosphere": "none", "composition": ""}, []),
        ([], {"mode": "vehicle"}, []),
    ],
)
def test_weather_suits_the_world(landmarks, overrides, expected_headlines):
    game, _, trek = create_trek(build_territory(2, landmarks=landmarks), **overrides)
    assert roll_event(game, trek, 5) == expected_headlines


def test_broken_ground_has_a_sinkhole_on_one_face_in_five():
    headlines = []
    for face in range(1, 6):
        game, _, trek = create_trek(build_territory(2, traits=["broken-ground"]))
        headlines += roll_event(game, trek, 1, face)
    assert headlines == ["Sinkhole"]


@pytest.mark.parametrize(
    ("archetype", "max_count"),
    [("apex-predator", 2), ("behemoth", 1), ("ptera-beast", 5), ("shadowed-stalker", 3), ("venomous-terror", 5)],
)
def test_meeting_reveals_the_species_and_counts_it(archetype, max_count):
    game, world, trek = create_trek(species=[build_creature(archetype)])
    game.dice.roll_die = lambda sides: sides
    run_effects(game, trek, wildlife.MeetWildlife())
    [creature] = world.place.species
    assert creature.revealed
    assert [(group.name, group.count) for group in trek.forces] == [(creature.name, max_count)]


@pytest.mark.parametrize(("habitability", "expected_count"), [("verdant", 1), ("inhospitable", 0)])
def test_only_a_living_world_gains_a_species(habitability, expected_count):
    game, world, trek = create_trek(habitability=habitability)
    game.dice = Dice(0)
    run_effects(game, trek, wildlife.MeetWildlife())
    assert len(world.place.species) == len(trek.forces) == expected_count


def meet_behemoth():
    game, _, trek = create_trek(species=[build_creature()])
    game.dice = ScriptedDice(1)
    run_effects(game, trek, wildlife.MeetWildlife())
    return game, trek


def test_going_around_costs_a_day():
    game, trek = meet_behemoth()
    choose_option(game, trek, "Go around")
    assert (trek.days, trek.forces, trek.waiting) == (1, [], [])


def test_sneaking_past_is_free_and_fleeing_costs_days():
    for roll, expected_days in (40, 0), (41, 4):
        game, trek = meet_behemoth()
        choose_option(game, trek, "Sneak past")
        resolve_decision(game, trek, roll=roll)
        if trek.waiting:
            game.dice = ScriptedDice(4)
            choose_option(game, trek, "Flee")
        assert (trek.days, trek.forces, trek.waiting) == (expected_days, [], [])


def test_skipping_the_meeting_clears_the_creatures():
    game, trek = meet_behemoth()
    resolution.skip_decision(game, trek, trek.waiting[0])
    assert trek.forces == []


@pytest.mark.parametrize(
    ("local_count", "roll", "expected_counts"),
    [
        (3, 41, [0, 0, 0]),
        (3, 40, [1, 0, 0]),
        (3, 30, [2, 0, 0]),
        (1, 1, [1, 0, 0]),
        (0, 21, [0, 0, 0]),
        (0, 20, [0, 1, 0]),
    ],
)
def test_prospecting_reveals_deposits_by_degrees(local_count, roll, expected_counts):
    game, world, trek = create_trek(
        build_territory(1, compounds=[build_compound() for _ in range(local_count)]),
        build_territory(2, compounds=[build_compound()]),
        build_territory(3, compounds=[build_compound()], revealed=False),
    )
    run_effects(game, trek, *finds.list_prospecting_effects())
    resolve_decision(game, trek, roll=roll)
    counts = [sum(deposit.revealed for deposit in territory.compounds) for territory in world.place.territories]
    assert (counts, trek.days) == (expected_counts, 1)


@pytest.mark.parametrize("host_type", [DiscoverySite, Expedition])
def test_ruins_open_once_with_the_team_and_stay_on_the_map(host_type):
    game, world, trek = create_trek(deposits=[Deposit(category="ruins", resource="eldar", abundance=65, revealed=True)])
    [ruins] = project_surface(game, world, gm=False).markers
    game.dice, trek.trail = Dice(0), [ruins.slot]
    for _ in range(2):
        finds.open_ruins(game, trek, world, ruins.id, as_expedition=host_type is Expedition)
        run_effects(game, trek)
    [host] = game.entities.find_all(host_type, public=True)
    assert host.team == trek.team == [game.crew[0].id]
    assert "Eldar" not in host.name
    assert [marker.slot for marker in project_surface(game, world, gm=False).markers] == [ruins.slot] * 2
    if host_type is DiscoverySite:
        assert host.difficulty == 3
        with pytest.raises(UserError, match="Finish that site"):
            services.prepare_action(game, trek)


def test_hidden_ruins_cannot_be_opened():
    game, world, trek = create_trek(deposits=[Deposit(category="ruins", resource="eldar", abundance=65)])
    [ruins] = project_surface(game, world, gm=True).markers
    trek.trail = [ruins.slot]
    with pytest.raises(UserError, match="no such ruins"):
        finds.open_ruins(game, trek, world, ruins.id, as_expedition=False)


def test_inhabitants_are_revealed_only_in_the_region_of_their_settlement():
    game, world, trek = create_trek()
    world.place.inhabitants = Inhabitants(species="orks", development="colony")
    [settlement] = project_surface(game, world, gm=True).markers
    for slot, expected in (settlement.slot % 8 + 1, False), (settlement.slot, True):
        run_effects(game, trek, EnterRegion(slot=slot))
        assert world.place.inhabitants.revealed is expected


@pytest.mark.parametrize(("outcome", "expected_days"), [("victory", 0), ("defeat", 0), ("escape", 1), ("ended", 0)])
def test_fight_outcome_returns_to_the_trek(outcome, expected_days):
    game, trek = meet_behemoth()
    game.dice, creature_name = Dice(0), trek.forces[0].name
    game.crew[0].profile.wounds = 200  # so that the Behemoth's first turn cannot end the fight
    choose_option(game, trek, "Start fight")
    [fight] = game.entities.find_all(Fight)
    assert (fight.name, [decision.until for decision in trek.waiting]) == (creature_name, [fight.key])
    run_effects(game, fight, *finish_fight(FightContext(game, fight), outcome))
    assert (trek.days, trek.forces, trek.waiting) == (expected_days, [], [])
