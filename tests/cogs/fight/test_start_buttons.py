"""Tests of the Start fight buttons of other features, and of fights together with rest and the calendar."""

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_effects, run_scene
from rules.damage.conditions import add_condition
from rules.damage.ongoing_harm import ResolveOngoingHarm
from rules.dice import Dice
from rules.effects import AdvanceDays
from rules.expeditions import encounters, services, tables
from rules.expeditions.encounter_fights import FightEnemies
from rules.expeditions.models import Encounter, EnemyGroup
from rules.fight import turns
from rules.fight.context import FightContext
from rules.fight.loot import take_loot
from rules.fight.models import Fight
from rules.ships.gauge_effects import FightMutiny
from rules.ships.models import get_flagship
from rules.validation import validate_campaign
from rules.worlds import generator
from rules.worlds.creatures import roll_creature
from rules.worlds.repository import save_world_entity
from tests.cogs.fight.test_fights import create_armed_crew, load_fight
from tests.support.factories import create_game
from tests.support.fights import Duel
from tests.support.voyages import create_voyage_with_event


def end_fight(game, outcome):
    [fight] = game.entities.find_all(Fight)
    for state in fight.combatants:
        if state.character and outcome == "victory":
            add_condition(game, state.character, "dead")
    run_effects(game, fight, *turns.finish_fight(FightContext(game, fight), outcome))


def trigger_hazard_with_foes(game):
    hazard = next(row for row in tables.get_hazards_by_id().values() if row.foes and not row.effects)
    scope = services.build_setting(game, None)
    encounter = encounters.prepare_encounter(game, scope, hazard)
    encounters.trigger_encounter(game, encounter)
    run_effects(game, encounter)
    return encounter


async def show_flow(harness, name):
    await harness.gm.run_command("campaign status")
    await harness.gm.select_option(name)


async def test_a_trap_starts_a_fight_and_receives_its_outcome(harness):
    await create_armed_crew(harness)
    await harness.gm.run_command("explore foe", name="Lightning Spire")
    await harness.gm.press_button("Spring")
    await harness.gm.press_button("Post to channel")
    assert (await harness.players[0].press_button("Start fight")).is_private
    reply = await harness.gm.press_button("Start fight")
    assert "Round 1" in reply.text
    await harness.edit_game(lambda game: end_fight(game, "victory"))
    game = await harness.load_game()
    [encounter] = game.entities.find_all(Encounter)
    assert not encounter.forces
    assert encounter.recent[-1].text == "Outcome of the fight: Victory"
    assert not validate_campaign(game)


async def test_explore_foe_starts_a_fight_with_the_entered_count(harness):
    await create_armed_crew(harness)
    await harness.gm.run_command("explore foe", name="Stranded Ork")
    await harness.gm.submit_modal(await harness.gm.press_button("Start fight"), count="3", distance="15")
    fight = await load_fight(harness)
    assert (len(fight.combatants), fight.distance) == (2 + 3, 15)


async def test_a_species_page_starts_a_fight(harness):
    await create_armed_crew(harness)
    await harness.gm.run_command("explore creature")
    await harness.gm.submit_modal(await harness.gm.press_button("Start fight"))
    assert (await load_fight(harness)).name == "Unknown creature"


async def test_fight_start_finds_the_species_of_a_world(harness):
    def create_world(game):
        planet = generator.generate_planet(Dice(1), "primary-biosphere", "verdant")
        creature = roll_creature(Dice(1), "shadowed-stalker", "vanisher")
        creature.name, creature.revealed = "Marsh Lurker", True
        planet.world.species.append(creature)
        save_world_entity(game, planet)

    await create_armed_crew(harness)
    await harness.edit_game(create_world)
    await harness.gm.run_command("fight start", foe="Marsh Lurker")
    foe = (await load_fight(harness)).combatants[2].character
    assert (foe.name, foe.profile.has_ability("Vanisher")) == ("Marsh Lurker", True)


@pytest.mark.parametrize(("outcome", "fate"), [("victory", ""), ("defeat", "seized")])
async def test_a_fight_decides_a_mutiny(harness, outcome, fate):
    await create_armed_crew(harness)
    scene = await harness.edit_game(lambda game: run_scene(game, "Mutiny", FightMutiny()))
    await show_flow(harness, scene.title)
    assert "Ringleader" in (await harness.gm.press_button("Start fight")).text
    await harness.edit_game(lambda game: end_fight(game, outcome))
    game = await harness.load_game()
    assert (get_flagship(game).fate or "") == fate
    assert not validate_campaign(game)


@pytest.mark.parametrize(
    ("outcome", "expected_labels"),
    [
        ("victory", []),
        ("defeat", ["Put down after havoc", "It breaks loose"]),
        ("ended", ["Put down swiftly", "Put down after havoc", "It breaks loose"]),
    ],
)
def test_a_fight_decides_a_warp_event(outcome, expected_labels):
    game = create_game(Dice(1), explorer_count=2)
    voyage = create_voyage_with_event(game, "daemonhost")
    [choice], morale = voyage.waiting, get_flagship(game).morale
    assert choice.options[-1].label == "Start fight"
    resolution.resolve_choice(game, voyage, choice, len(choice.options) - 1)
    end_fight(game, outcome)
    assert [option.label for choice in voyage.waiting for option in choice.options] == expected_labels
    assert (get_flagship(game).morale < morale) == (outcome == "victory")


async def test_rest_is_refused_during_a_fight(harness):
    await create_armed_crew(harness, 1)
    await harness.gm.run_command("fight start", foe="Colonist")
    assert "is in a fight and cannot rest" in (await harness.players[0].run_command("crew rest")).text


def test_only_the_fight_ends_the_conditions_of_its_participants():
    duel = Duel()
    game, explorer = duel.game, duel.explorer
    explorer.fatigue = 1
    add_condition(game, explorer, "stunned", rounds=3)
    add_condition(game, explorer, "shock_shaken")
    trigger_hazard_with_foes(game)
    run_scene(game, "Time", ResolveOngoingHarm(who=explorer.id), AdvanceDays(days=1))
    assert ([condition.id for condition in explorer.conditions], explorer.fatigue) == (["stunned", "shock_shaken"], 1)
    end_fight(game, "victory")
    assert not explorer.conditions


def test_loot_is_listed_on_the_encounter():
    game = create_game(Dice(1), explorer_count=1)
    encounter = trigger_hazard_with_foes(game)
    run_effects(game, encounter, FightEnemies())
    end_fight(game, "victory")
    take_loot(FightContext(game, game.entities.find_all(Fight)[0]), ["Lasgun"])
    assert encounter.recent[-1].text == "Loot in the hold: Lasgun"


def test_hidden_enemies_stay_hidden_and_fear_is_not_tested_twice():
    game = create_game(Dice(1), explorer_count=1)
    encounter = trigger_hazard_with_foes(game)
    encounter.forces = [EnemyGroup(foe="genestealer", count=2), EnemyGroup(foe="broodlord", count=1, hidden=True)]
    encounter.faced = 4
    run_effects(game, encounter, FightEnemies())
    [fight] = game.entities.find_all(Fight)
    assert (len(fight.combatants), len(fight.hidden_groups), fight.combatants[0].fear_rating_faced) == (3, 1, 4)
