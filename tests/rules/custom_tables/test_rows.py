"""The effects in rows, nested rolls, and rows that are added to the built-in tables."""

from contextlib import suppress
from random import Random

import pytest

from rules.campaign.engine import run_effects, run_scene
from rules.colony import events
from rules.custom_tables import services
from rules.custom_tables.compiler import RowCompiler
from rules.custom_tables.projections import list_visible_tables
from rules.custom_tables.rolling import TableRoller, select_row
from rules.custom_tables.targets import get_targets, set_disabled_rows
from rules.decisions import SkillCheck
from rules.errors import UserError
from rules.expeditions import encounters, projections
from rules.expeditions.tables import load_foe_table
from rules.fight.models import Fight
from rules.ships.gauge_effects import ChangeMorale
from rules.ships.models import get_flagship
from rules.treasure.models import TreasureItem
from rules.warp.events import load_warp_events
from tests.support.colonies import create_colony, get_trait_totals
from tests.support.custom_tables import save_table
from tests.support.decisions import roll_crew_check
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, resolve_decision
from tests.support.factories import create_game
from tests.support.validation import assert_importable_and_repairable
from tests.support.voyages import run_voyage


def roll_effects(game, text):
    roller = TableRoller(game)
    roller.expand_row(text)
    return roller.effects


def test_effects_are_the_books_types():
    assert roll_effects(create_game(), "Unrest: Morale \u22121d5; test Command -10; fail: Morale -2") == [
        ChangeMorale(lose="1d5"),
        SkillCheck(
            prompt="Test Command", skills=["Command"], difficulty=-10, aboard=True, failed=[ChangeMorale(lose=2)]
        ),
    ]


@pytest.mark.parametrize(
    ("text", "prose", "descriptions"),
    [
        (
            "A riot. Hull -2, Crew -1d5 and PF +1.",
            "A riot.",
            ["lose 2 Hull Integrity", "lose 1d5 Crew Population", "gain 1 Profit Factor"],
        ),
        ("They riot when the grog ends; Morale -1", "They riot when the grog ends", ["lose 1 Morale"]),
        ("Feast (Morale +3)", "Feast", ["gain 3 Morale"]),
        ("Morale: -3", "", ["lose 3 Morale"]),
        ("Whispers; gain 1d5 Insanity; lose 2 Wounds", "Whispers", ["gain 1d5 Insanity", "lose 2 Wounds"]),
        (
            "take 1d10+2 E damage pen 3; take 1d5 Toughness damage",
            "",
            ["take 1d10+2 Energy damage Pen 3", "take 1d5 Toughness damage"],
        ),
        ("become stunned for 1d5 rounds; 3 days pass", "", ["become Stunned for 1d5 rounds", "calendar days +3"]),
        ("colony Order -1d5, colony Piety +1", "", ["a colony loses 1d5 Order and gains 1 Piety"]),
        (
            "everyone tests WP, fail: Fatigue +1, bad dreams",
            "",
            ["everyone tests Willpower +0 (fail: gain 1 Fatigue, “bad dreams”)"],
        ),
    ],
)
def test_rows_split_into_prose_and_effects(text, prose, descriptions):
    row = RowCompiler(create_game()).compile_row(text)
    assert (row.prose, [step.description for step in row.steps], row.warnings) == (prose, descriptions, [])


@pytest.mark.parametrize(
    "text",
    [
        "Treasure", "Stunned", "Test pilots", "Test drive", "A test of strength", "Fight to the death", "Order +1",
        "Morale is low", "The hull -3 decks down- is breached", "If they refuse: Morale -5", "Crew - 5 of them",
        "On a 6: Hull -2; Morale -1", "Chainsword: 1d10+2 R damage", "Failure: Morale -5", "Roll again on this table",
        "Morale -100d1000", "Days +9999", "Become dead", "They may surrender; PF +1", "10 crew",
    ],
)  # fmt: skip
def test_prose_is_never_an_effect(text):
    row = RowCompiler(create_game()).compile_row(text)
    assert (row.prose, row.steps) == (text, [])


def test_effects_change_the_campaign():
    game, foe = create_game(explorer_count=2), load_foe_table().rows[0]
    day, profit_factor = game.calendar.day, game.dynasty.profit_factor
    run_scene(game, "Roll", *roll_effects(game, f"PF -2; days +3; Insanity +4; gain 2 treasures; fight 3 {foe.name}"))
    assert (game.calendar.day, game.dynasty.profit_factor) == (day + 3, profit_factor - 2)
    assert [explorer.insanity for explorer in game.crew] == [4, 4]
    assert len(game.entities.find_all(TreasureItem)) == 2
    assert len(game.entities.find_latest(Fight).combatants) == 5
    assert_importable_and_repairable(game)


def test_gap_is_rolled_again_and_modifier_reaches_the_last_row():
    game = create_game(ScriptedDice(5, 8, 10))
    table = save_table(game, "Omens", "d10\n1-4 A\n7-10 B\n11-12 C").definition
    assert [select_row(game, table, modifier)[1].text for modifier in (0, 20)] == ["B", "C"]


def test_player_never_reaches_a_secret_table():
    game = create_game(ScriptedDice(1, 4, 1, 1, 1, 2))
    save_table(game, "Plots", "Treason; Morale -1")
    table = save_table(game, "Rumours", "1d5 tales of [[Plots]]; roll on the Plots table", access="applied")
    assert TableRoller(game).roll_table(table)[1] == "4 (1d5) tales of Treason\n→ Treason"
    roller = TableRoller(game, is_player=True)
    assert roller.roll_table(table)[1] == "2 (1d5) tales of (the GM's secret)\n→ (the GM's secret)"
    assert roller.effects == []
    (visible,) = list_visible_tables(game, include_secrets=False)
    assert "Plots" not in visible.model_dump_json()


def test_loops_depth_and_breadth_are_refused():
    game = create_game()
    save_table(game, "A", "[[B]]")
    with pytest.raises(UserError, match="B → A → B"):
        save_table(game, "B", "test Command; fail: roll on A")
    for level in range(1, 7):
        table = save_table(game, f"L{level}", f"roll 10 times on L{level - 1}")
    with pytest.raises(UserError, match="go deeper"):
        save_table(game, "L7", "[[L6]]")
    with pytest.raises(UserError, match="50 in all"):
        TableRoller(game).roll_table(table)


def test_added_warp_event_plays_and_survives_its_removal():
    game = create_game(ScriptedDice(2, 50, 6, fallback_seed=1))  # an Ill Fortune, then the row after the book's five
    table = save_table(game, "Mine", "Bells: They toll. test Command; fail: Morale -7, days +2", "warp.ill_fortune")
    voyage = run_voyage(game, days=5)
    services.remove_table(game, table)
    assert_importable_and_repairable(game)
    morale, game.dice = get_flagship(game).morale, ScriptedDice(10, 10, fallback_seed=1)
    roll_crew_check(game, voyage, 99)
    event = load_warp_events().get_visible_event(voyage.chronicle[0])
    assert (event.name, event.summary, voyage.chronicle[0].delay) == ("Bells", "They toll.", 2)
    assert get_flagship(game).morale == morale - 7


def test_category_without_rows_gives_clear_sailing():
    game = create_game(ScriptedDice(2, 50))
    set_disabled_rows(game, "warp.ill_fortune", [row.id for row in get_targets()["warp.ill_fortune"].rows])
    assert run_voyage(game, days=5).chronicle[0].event == "clear_sailing"


def test_added_danger_plays_and_survives_its_removal():
    game = create_game(explorer_count=2)
    expedition = create_posted_expedition(game)
    set_disabled_rows(game, "danger.jungle", [row.id for row in get_targets()["danger.jungle"].rows])
    with pytest.raises(UserError, match="switched on"):
        encounters.roll_danger(game, expedition)
    table = save_table(game, "Mine", "Spores: A cloud; everyone tests Toughness; fail: Corruption +3", "danger")
    encounter = encounters.prepare_encounter(game, expedition, encounters.roll_danger(game, expedition))
    services.remove_table(game, table)
    encounters.trigger_encounter(game, encounter)
    run_effects(game, encounter)
    assert_importable_and_repairable(game)
    for roll in (99, 1):
        resolve_decision(game, encounter, roll)
    assert [explorer.corruption for explorer in game.crew] == [3, 0]
    assert (projections.project_encounter(encounter).text, expedition.added_sprung) == ("A cloud", {"Spores": 1})


def test_colony_draws_added_rows_and_skips_disabled_ones():
    game = create_game()
    colony = create_colony(game, size=6, default_total=3)
    save_table(game, "Mine", "Strike; Order -1, Piety +2", "colony")
    set_disabled_rows(game, "colony", ["settlers", "miracle", "season"])
    before, game.dice = get_trait_totals(colony), ScriptedDice(8, 1)  # seven faces remain, from "A firm hand"
    run_effects(game, colony, *events.roll_event(game, colony))
    assert [after - start for after, start in zip(get_trait_totals(colony), before, strict=True)] == [0, -1, 0, 2]
    events.roll_event(game, colony)
    assert get_trait_totals(colony)[1] == before[1]


def test_random_rows_play_and_leave_a_valid_campaign():
    random, game = Random(21), create_game(explorer_count=2)
    save_table(game, "Loot", "Gold; PF +1")
    clauses = [
        "Morale -1", "Wounds -1d5", "days +1d5", "test Command or Charm -10", "everyone tests T", "fail: Fatigue +1",
        "pass: roll on Loot", "roll 1d5-1 times on Loot", "[[Loot]]", "[[1d5]]", "[[]]", "0d0", "Hull -0d5", "(", "",
        "take d5 damage", "become prone for 2 rounds", "colony Size -1", "gain 0 treasure", "test (x)", "fail:",
    ]  # fmt: skip
    effect_count = 0
    for _ in range(300):
        text = "".join(random.choice(clauses) + random.choice(("; ", ", ", ". ", ": ", " ")) for _ in range(4))
        effects = roll_effects(game, text)
        effect_count += len(effects)
        with suppress(UserError):
            run_scene(game, "Roll", *effects)
    assert effect_count > 50
    assert_importable_and_repairable(game)
