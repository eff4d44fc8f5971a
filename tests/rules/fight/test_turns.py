"""Tests of the turn order, automatic play, outcomes and the flow that starts a fight."""

import pytest

from rules.campaign.engine import run_effects, run_scene
from rules.dice import Dice
from rules.effects import LogNote
from rules.fight import gm_overrides, loot, setup, turns
from rules.fight.context import FightContext
from rules.fight.models import Fight
from rules.treasure.models import HOLD_ID, TreasureItem
from rules.validation import validate_campaign
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.fights import LOADOUTS, Duel, create_group, equip_explorer, play_seeded_fight


def start_fight(*groups, faces=(), explorer_count=1, **options):
    game = create_game(ScriptedDice(*faces, fallback_seed=1), explorer_count)
    for explorer, loadout in zip(game.crew, LOADOUTS, strict=False):
        equip_explorer(game, explorer, loadout)
    fight = setup.create_fight(game, "Test", game.crew, groups, **options)
    run_effects(game, fight)
    return game, fight


def defeat_foes(game, fight):
    ctx = FightContext(game, fight)
    for combatant in ctx.list_opponents(ctx.combatants[1]):
        gm_overrides.apply_status(ctx, combatant, "defeat")
    run_effects(game, fight, turns.ContinueFight())


def test_like_foes_share_one_initiative_roll():
    _, fight = start_fight(create_group("stranded-ork", 3), create_group("genestealer"), faces=(5, 6, 1))
    assert [state.initiative for state in fight.combatants] == [5 + 3, 9, 9, 9, 1 + 6 * 3]
    assert [fight.turn.actor, *fight.queue] == [5, 2, 3, 4, 1]


def test_the_surprised_lose_the_first_round():
    game, fight = start_fight(create_group("stranded-ork"), faces=(1, 10), surprised="foes")
    assert (fight.round, fight.turn.actor) == (1, 1)
    turns.end_turn(FightContext(game, fight))
    run_effects(game, fight, turns.ContinueFight())
    assert (fight.round, fight.turn.actor) == (2, 2)


def test_fear_is_tested_once_at_the_start_of_the_first_turn():
    game, fight = start_fight(create_group("genestealer"), faces=(1, 1, 20), surprised="foes")
    [event] = [event for event in game.events if event.fact == "tested"]
    assert (event.result.skill, event.result.target, fight.combatants[0].fear_rating_faced) == ("Willpower", 20, 2)


def test_hidden_foes_attack_before_a_victory():
    game, fight = start_fight(create_group("colonist"), create_group("squig", 2, hidden=True))
    assert "Squig" not in " ".join(event.model_dump_json() for event in game.events if not event.secret)
    defeat_foes(game, fight)
    assert (fight.outcome, len(fight.combatants)) == ("", 4)
    defeat_foes(game, fight)
    assert fight.outcome == "victory"


def test_the_starting_flow_waits_and_learns_the_outcome():
    game = create_game(Dice(1), 1)
    branches = {name: [LogNote(text=f"after {name}")] for name in ("victory", "defeat", "then")}
    scene = run_scene(game, "Ambush", setup.StartFight(foes=[create_group("squig")], **branches))
    assert scene.waiting
    assert validate_campaign(game) == []
    defeat_foes(game, game.entities.find_all(Fight)[0])
    notes = [event.text for event in game.events if event.fact == "noted" and event.text.startswith("after")]
    assert (notes, scene.waiting) == (["after victory", "after then"], [])


def test_a_thrown_grenade_leaves_the_sheet():
    duel = Duel("2 × Frag Grenade", distance=9)
    duel.perform("attack", 40, 50, 4, 4)
    run_effects(duel.game, duel.fight, turns.ContinueFight())
    assert [item.quantity for item in duel.game.entities.find_all(TreasureItem)] == [1]


def test_loot_goes_to_the_hold_without_the_foes_strength_bonus():
    game, fight = start_fight(create_group("stranded-ork"))
    defeat_foes(game, fight)
    ctx = FightContext(game, fight)
    loot.take_loot(ctx, loot.list_loot_lines(ctx))
    items = {item.name: item for item in game.entities.find_all(TreasureItem, parent=HOLD_ID)}
    assert items["Stone club"].get_profile().weapon.damage == "2d10"


def test_a_lethal_hit_leaves_an_explorer_dying_and_the_fight_lost():
    duel = Duel(weapons=["Lascannon (Basic; 100m; S/-/-; 5d10+10 E; Pen 10; Clip 5)"])
    duel.get_state(1).reaction_order = "never"
    duel.perform("attack", 40, 5, 5, 5, 5, 5, actor=2)
    run_effects(duel.game, duel.fight, turns.ContinueFight())
    assert [condition.id for condition in duel.explorer.conditions] == ["dying"]
    assert duel.fight.outcome == "defeat"


def test_an_explorer_with_unknown_wounds_falls_unconscious_past_ten():
    duel = Duel()
    duel.explorer.profile.wounds, duel.explorer.wounds = 0, 11
    run_effects(duel.game, duel.fight, turns.ContinueFight())
    assert [condition.id for condition in duel.explorer.conditions] == ["unconscious"]


@pytest.mark.parametrize("first_seed", range(0, 200, 20))
def test_seeded_fights_end_with_a_valid_campaign(first_seed):
    for seed in range(first_seed, first_seed + 20):
        game, fight = play_seeded_fight(seed)
        assert fight.outcome
        assert validate_campaign(game) == [], seed
        assert Fight.model_validate_json(fight.model_dump_json()).model_dump() == fight.model_dump()
