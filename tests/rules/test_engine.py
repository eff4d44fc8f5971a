import subprocess
import sys

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.crew import InsightCard, Role
from rules.decisions import Choice, ChoiceOption, ConcurrentDecisions, Opponent, SkillCheck
from rules.dice import Dice
from rules.effects import AddSheetNote, AdvanceDays, ChangeHarmTrack, ChangeProfitFactor, DamageExplorer
from rules.errors import UserError
from rules.flows import Scene
from rules.game import Game
from rules.models import Calendar
from rules.skills import Modifier
from rules.snapshot import EntityRecord, Snapshot
from rules.unit_of_work import SINGLETON_ID
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def build_wager_check(**fields):
    return SkillCheck(
        prompt="Wager",
        skills=["Logic"],
        passed=[ChangeProfitFactor(gain=1)],
        failed=[ChangeProfitFactor(lose=1)],
        **fields,
    )


def test_scene_without_decisions_is_not_saved():
    game = create_game(ScriptedDice(3))
    run_scene(game, "Windfall", ChangeProfitFactor(gain="1d5+1"), AdvanceDays(days=12))
    assert (game.dynasty.profit_factor, game.calendar.day, game.entities.find_all(Scene)) == (44, 12, [])


def test_suspended_scene_resumes_after_serialization():
    game = create_game()
    choice = Choice(
        prompt="Pay?", options=[ChoiceOption(label="Pay", then=[ChangeProfitFactor(lose=5)]), ChoiceOption(label="No")]
    )
    scene = Scene.deserialize(run_scene(game, "Toll", choice, AdvanceDays(days=2)).model_dump_json(), 1)
    assert game.calendar.day == 0
    resolution.resolve_choice(game, scene, scene.waiting[0], 0)
    assert (game.dynasty.profit_factor, game.calendar.day, scene.waiting) == (35, 2, [])


def test_concurrent_checks_apply_immediately_and_block_agenda():
    game = create_game(ScriptedDice(90, 10), explorer_count=2)
    first, second = game.crew
    failure_effects = [ChangeHarmTrack(track="corruption", gain=2)]
    checks = [
        SkillCheck(prompt="Resist", skills=["Willpower"], only=[explorer.id], failed=failure_effects)
        for explorer in game.crew
    ]
    scene = run_scene(game, "Whispers", ConcurrentDecisions(decisions=checks), AdvanceDays(days=1))
    game.user_id = second.user_id
    with pytest.raises(UserError, match="Only Explorer 1 or a GM"):
        resolution.roll_check(game, scene, scene.waiting[0], "Willpower", second, base_target=40)
    resolution.roll_check(game, scene, scene.waiting[1], "Willpower", second, base_target=40)
    assert (second.corruption, game.calendar.day) == (2, 0)
    game.user_id = first.user_id
    resolution.roll_check(game, scene, scene.waiting[0], "Willpower", first, base_target=40)
    assert (first.corruption, game.calendar.day, first.profile.characteristics) == (0, 1, {"WP": 40})


@pytest.mark.parametrize(("second_roll", "profit_factor"), [(40, 41), (41, 39)])
def test_fate_point_rerolls_once_before_effects_apply(second_roll, profit_factor):
    game = create_game(ScriptedDice(99, second_roll), explorer_count=1)
    taker = game.crew[0]
    taker.fate = 2
    scene = run_scene(game, "Cards", build_wager_check())
    resolution.roll_check(game, scene, scene.waiting[0], "Logic", taker, base_target=40)
    assert game.dynasty.profit_factor == 40
    resolution.reroll_with_fate(game, scene, scene.waiting[0])
    assert (game.dynasty.profit_factor, taker.fate, scene.waiting) == (profit_factor, 1, [])


def test_modifiers_cap_at_sixty():
    game = create_game(explorer_count=1)
    scene = run_scene(game, "Cards", build_wager_check(difficulty=30, modifiers=[Modifier("marked deck", 30)]))
    resolution.roll_check(
        game, scene, scene.waiting[0], "Logic", game.crew[0], base_target=30, situational_modifier=20, roll=91
    )
    assert (scene.last.target, scene.last.passed) == (90, False)


def test_insight_card_passes_with_its_degrees_and_is_consumed():
    game = create_game(ScriptedDice(), explorer_count=1)
    taker = game.crew[0]
    taker.insights.append(InsightCard(card="10♠", skills=["Logic"], degrees=3))
    scene = run_scene(game, "Cards", build_wager_check())
    resolution.resolve_with_insight(game, scene, scene.waiting[0], taker)
    assert (scene.last.degrees, game.dynasty.profit_factor, taker.insights) == (3, 41, [])


@pytest.mark.parametrize(
    ("ours", "theirs", "passed", "degrees"), [(10, 25, True, 3), (35, 5, False, 2), (90, 90, False, 0)]
)
def test_opposed_test_records_winner_degrees(ours, theirs, passed, degrees):
    game = create_game(ScriptedDice(ours, theirs), explorer_count=1)
    scene = run_scene(game, "Cards", build_wager_check(opponent=Opponent(name="The house", target=30)))
    resolution.roll_check(game, scene, scene.waiting[0], "Logic", game.crew[0], base_target=40)
    assert (scene.last.passed, scene.last.degrees) == (passed, degrees)


def test_damage_is_reduced_by_toughness_and_armour():
    game = create_game(ScriptedDice(6, 6), explorer_count=1)
    explorer = game.crew[0]
    explorer.skills["Toughness"], explorer.armour = 38, 5
    run_scene(game, "Rockfall", DamageExplorer(who=explorer.id, amount="2d10", penetration=1))
    assert explorer.wounds == 12 - 3 - 4


def test_table_can_reference_effect_from_unimported_module():
    script = (
        "from rules.discovery import tables; print(tables.build_effects([{'do': 'warp.storm', 'days': 2}], 1)[0].days)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "2\n"


def test_full_sheet_rejects_new_note_and_logs_it():
    game = create_game(explorer_count=1)
    explorer = game.crew[0]
    run_scene(game, "Scars", *(AddSheetNote(who=explorer.id, text=f"Scar {number}") for number in range(101)))
    assert explorer.notes == [f"Scar {number}" for number in range(100)]
    assert game.events[-2].text == "Scar 100"
    assert "no room for that note" in game.events[-1].text


def test_role_is_serialized_by_name():
    choice = Choice(prompt="Well?", by=Role.GM, options=[])
    assert '"by":"gm"' in choice.model_dump_json()
    assert Choice.model_validate_json(choice.model_dump_json()).by is Role.GM


def test_reading_removed_singleton_does_not_recreate_its_row():
    record = EntityRecord(Calendar(id=SINGLETON_ID, day=9).model_dump_json(), 1)
    game = Game(Snapshot({("calendar", SINGLETON_ID): record}, is_complete=True), Dice())
    game.entities.remove(game.calendar)
    assert game.calendar.day == 0
    assert list(game.entities.iter_changes()) == [(("calendar", SINGLETON_ID), None, None)]
