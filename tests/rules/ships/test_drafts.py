"""Tests of ship drafts, NPC ship generation and homebrew hulls and components."""

from collections import Counter
from contextlib import suppress
from itertools import product

import pytest

from rules.books import DEFAULT_BOOKS
from rules.campaign.engine import run_scene
from rules.dice import Dice
from rules.errors import UserError
from rules.ships import drafts, generator, gm_adjustments, homebrew, tables, validation
from rules.ships.models import Ship, get_flagship
from rules.ships.shipyard_state import Shipyard, release_homebrew
from rules.ships.stats import ShipStat
from rules.ships.tables import ESSENTIAL_KINDS, ComponentKind, HullClass, WeaponSlot
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game

MINIMAL_ESSENTIAL_IDS = (
    "jovian_2",
    "strelov_1",
    "geller_field",
    "single_shield",
    "combat_bridge",
    "m1r",
    "pressed_crew",
    "m100",
)


def build_draft(game, hull="sword", *component_ids, points=50, history="haunted"):
    draft = drafts.create_draft(game, "Hope", points)
    drafts.choose_hull(game, draft, hull)
    draft.ship.oddity, draft.ship.history = "stoic", history
    for component_id in component_ids:
        drafts.add_draft_component(game, draft, component_id)
    return draft


def run_commissioning(game, draft, as_flagship=True):
    run_scene(game, "Launch", *drafts.commission_draft(game, draft, as_flagship=as_flagship))


def assert_valid_ship(ship, points):
    """Check `ship` against Drydock's rules using only the tables, independently of `validation`."""
    hull, parts = ship.hull, [component.type for component in ship.components]
    sizes = [part.find_size(hull.hull_class) for part in parts]
    built_in_count = len(hull.built_in)
    assert all(sizes)
    assert sorted(part.kind for part in parts if part.kind in ESSENTIAL_KINDS) == sorted(ESSENTIAL_KINDS)
    assert sum(size.power - size.generates for size in sizes) + 2 * (ship.history == "wolf") <= 0
    assert sum(size.space for size in sizes) - 4 * built_in_count <= hull.space
    crew_cost = {20: -5, 30: 0, 40: 5, 50: 15}[ship.crew_rating]
    assert hull.points + sum(part.points for part in parts) - built_in_count + crew_cost <= points
    assert Counter(weapon.slot for weapon in ship.weapons) <= Counter(hull.slots)
    assert all(parts.count(part) == 1 for part in parts if part.once)
    for weapon in ship.weapons:
        assert weapon.kind != "lance" or weapon.slot == "prow" or "cruiser" in hull.hull_class
        assert weapon.base != "mars_broadside" or weapon.slot in ("port", "starboard")
        assert weapon.slot != "prow" or all(part.id != "armoured_prow" for part in parts)
    expected_origins = {"reliquary": ["archeotech"], "xenophilous": ["xenotech"]}.get(ship.history, [])
    assert [part.origin for part in parts if part.origin != "standard"] == expected_origins


def apply_random_edits(game, draft, edit_count):
    dice, shipyard = game.dice, game.entities.get_singleton(Shipyard)
    for _ in range(edit_count):
        with suppress(UserError):
            match dice.roll_die(12):
                case 1:
                    drafts.choose_hull(game, draft, dice.pick_one(shipyard.list_hulls(DEFAULT_BOOKS)).id)
                case 2:
                    drafts.set_draft_complication(game, draft, dice.pick_one(["oddity", "history"]))
                case 3:
                    drafts.choose_crew(game, draft, dice.pick_one(tables.load_crew_quality_table().rows).id)
                case 4:
                    drafts.remove_draft_component(game, draft, dice.roll_die(draft.ship.last_number + 1))
                case _:
                    drafts.add_draft_component(
                        game,
                        draft,
                        dice.pick_one(shipyard.list_component_types(DEFAULT_BOOKS)).id,
                        dice.pick_one([None, None, *WeaponSlot]),
                    )


def test_draft_without_errors_passes_independent_validation():
    valid_count = 0
    for seed in range(400):
        game = create_game(Dice(seed))
        draft = build_draft(game, points=30 + seed % 60)
        apply_random_edits(game, draft, seed % 25)
        selected_ids = [component.base for component in draft.ship.components]
        with suppress(UserError):
            drafts.autofill_draft(game, draft)
            assert draft.validation_errors == []
        assert [component.base for component in draft.ship.components][: len(selected_ids)] == selected_ids
        apply_random_edits(game, draft, seed % 3)
        if not draft.validation_errors:
            assert_valid_ship(draft.ship, draft.points)
            valid_count += 1
    assert valid_count > 50


def test_autofill_fails_only_when_no_combination_of_essentials_fits():
    failure_count = 0
    for seed in range(60):
        game = create_game(Dice(seed))
        draft = build_draft(game, game.dice.pick_one(["hazeroth", "vagabond", "sword"]), points=48, history="wolf")
        ship = draft.ship
        for extra in game.dice.pick_distinct(
            game.entities.get_singleton(Shipyard).list_compatible_components(
                ship.hull, DEFAULT_BOOKS, *list(ComponentKind)[8:]
            ),
            6,
        ):
            if extra.origin == "standard" and not validation.get_installation_error(ship, extra):
                drafts.add_draft_component(game, draft, extra.id)
        offers = [
            game.entities.get_singleton(Shipyard).list_compatible_components(ship.hull, DEFAULT_BOOKS, kind)
            for kind in ESSENTIAL_KINDS
        ]
        costs = [
            [(part.find_size(ship.hull.hull_class), part.points) for part in kind if part.origin == "standard"]
            for kind in offers
        ]
        power, space, points = -2 - ship.power_used, ship.hull.space - ship.space_used, draft.unspent_points
        is_feasible = any(
            sum(size.power - size.generates for size, _ in combination) <= power
            and sum(size.space for size, _ in combination) <= space
            and sum(price for _, price in combination) <= points
            for combination in product(*costs)
        )
        with suppress(UserError):
            drafts.autofill_draft(game, draft)
        assert (not draft.validation_errors) == is_feasible
        failure_count += not is_feasible
    assert 5 < failure_count < 55


@pytest.mark.parametrize("points", [20, 21, 30, 50, 70, 300])
def test_autofill_completes_empty_draft(points):
    for seed in range(8):
        game = create_game(Dice(seed))
        draft = drafts.create_draft(game, points=points)
        drafts.autofill_draft(game, draft)
        assert_valid_ship(draft.ship, points)


def test_autofill_error_reports_budget_deficit():
    game = create_game()
    with pytest.raises(UserError, match="short of 10 Ship Points"):
        drafts.autofill_draft(game, build_draft(game, "lunar"))


@pytest.mark.parametrize("role", ["warship", "pirate", "merchant", "explorer"])
def test_generated_ships_are_valid(role):
    for budget in range(20, 100):
        assert_valid_ship(generator.generate_ship(Dice(budget), budget, role), budget)


def test_budget_below_cheapest_hull_is_rejected():
    with pytest.raises(UserError, match="from 20 Ship Points"):
        generator.generate_ship(Dice(0), 19)


@pytest.mark.parametrize(
    ("create_ship", "expected_stats", "weapons"),
    [
        (generator.create_wolfpack_raider, [10, 30, 10, 15, 30, 1, 1], [("dorsal", 3, 5, 6), ("prow", 4, 4, 9)]),
        (
            generator.create_wayfarer_station,
            [0, 0, 20, 18, 60, 2, 2],
            [("keel", 3, 5, 6), ("keel", 3, 5, 6), ("keel", 1, 4, 4)],
        ),
    ],
)
def test_stock_ships_match_rulebook_profiles(create_ship, expected_stats, weapons):
    ship = create_ship()
    stats = "speed", "manoeuvrability", "detection", "armour", "max_hull", "shields", "turrets"
    assert [ship.get_stat(ShipStat(stat)) for stat in stats] == expected_stats
    assert [
        (component.slot, component.weapon.strength, component.weapon.crit, component.weapon.range)
        for component in ship.weapons
    ] == weapons
    assert (validation.list_validation_errors(ship), ship.get_index_fields().public) == ([], False)


def test_invalid_draft_lists_every_validation_error():
    draft = build_draft(
        create_game(), "sword", *MINIMAL_ESSENTIAL_IDS[:-1], "ryza", "ryza", *["barracks"] * 3, "teleportarium"
    )
    assert draft.validation_errors == [
        "Essential components missing: augur array.",
        "Space: 46 needed, 40 available, so 6 over.",
        "Ship Points: 51 needed, 50 available, so 1 over.",
        "Teleportarium is archeotech, which this Past History does not allow.",
    ]


@pytest.mark.parametrize(
    ("hull", "bases", "reason"),
    [
        ("sword", ["starbreaker"], "needs a prow slot"),
        ("sword", ["main_hold"], "does not fit a frigate"),
        ("sword", ["sunsear"] * 3, "Every weapon slot is taken"),
        ("sword", ["trophy_room"] * 2, "only one"),
        ("dauntless", ["mars_broadside"] * 3, "needs a port or starboard slot"),
        ("lunar", ["ryza", "armoured_prow"], "weapon in the prow"),
    ],
)
def test_incompatible_component_is_rejected(hull, bases, reason):
    with pytest.raises(UserError, match=reason):
        build_draft(create_game(), hull, *bases)


def test_hull_change_keeps_compatible_components():
    game = create_game()
    draft = build_draft(game, "havoc", "jovian_2", "vitae", "starbreaker", "sunsear")
    drafts.choose_hull(game, draft, "jericho")
    remaining_components = [(component.base, component.slot) for component in draft.ship.components]
    assert remaining_components == [("main_hold", None), ("vitae", None), ("starbreaker", "prow"), ("sunsear", "port")]


def test_commissioning_pays_leftover_points_once_and_replaces_the_default_ship():
    game = create_game()
    draft = build_draft(game, "sword", *MINIMAL_ESSENTIAL_IDS, "ryza")
    run_commissioning(game, draft)
    with pytest.raises(UserError, match="has been commissioned"):
        run_commissioning(game, draft)
    assert (game.dynasty.profit_factor, [ship.name for ship in game.entities.find_all(Ship)]) == (48, ["Hope"])
    assert (get_flagship(game).name, get_flagship(game).morale) == ("Hope", 88)


def test_customised_default_flagship_stays_in_fleet():
    game = create_game()
    gm_adjustments.rename_ship(game, get_flagship(game), "Old Faithful")
    run_commissioning(game, build_draft(game, "sword", *MINIMAL_ESSENTIAL_IDS))
    assert {ship.name: ship.flagship for ship in game.entities.find_all(Ship)} == {"Hope": True, "Old Faithful": False}


@pytest.mark.parametrize("initial_wealth", [25, 40, 55])
def test_rolled_warrant_sets_the_starting_profit_factor(initial_wealth):
    game = create_game(ScriptedDice(10))
    game.dynasty.wealth = initial_wealth
    draft = build_draft(game, "sword", *MINIMAL_ESSENTIAL_IDS)
    drafts.roll_ship_points(game, draft)
    run_commissioning(game, draft)
    assert game.dynasty.profit_factor == 20 + (70 - 40)


def test_player_cannot_replace_the_warrant_roll_with_another_design():
    game = create_game(ScriptedDice(1), explorer_count=1)
    game.campaign.captain, game.user_id = game.crew[0].id, 101
    earlier_draft, rolled_draft = drafts.create_draft(game), drafts.create_draft(game)
    drafts.roll_ship_points(game, rolled_draft)
    drafts.scrap_draft(game, rolled_draft)
    for draft in earlier_draft, drafts.create_draft(game):
        assert (draft.points, draft.profit_factor) == (30, 60)
        with pytest.raises(UserError, match="Only a GM"):
            drafts.roll_ship_points(game, draft)
        with pytest.raises(UserError, match="Only a GM"):
            drafts.set_ship_points(game, draft, 50)
        with pytest.raises(UserError, match="Only a GM"):
            drafts.set_existing_ship(game, draft, existing=True)


@pytest.mark.parametrize(
    ("initial_wealth", "existing", "expected_profit_factor"),
    [(40, None, 50), (40, True, 40), (47, None, 47), (47, False, 57)],
)
def test_only_a_new_first_ship_converts_ship_points(initial_wealth, existing, expected_profit_factor):
    game = create_game()
    game.dynasty.wealth = initial_wealth
    first_draft, second_draft = (build_draft(game, "sword", *MINIMAL_ESSENTIAL_IDS) for _ in range(2))
    first_draft.existing, second_draft.existing = existing, False
    run_commissioning(game, first_draft)
    run_commissioning(game, second_draft)
    assert game.dynasty.profit_factor == expected_profit_factor
    assert (first_draft.refund, second_draft.refund) == (expected_profit_factor - initial_wealth, 0)


@pytest.mark.parametrize(
    ("create_ship", "expected_totals"),
    [(generator.create_wolfpack_raider, (40, 45, 35, 35)), (generator.create_wayfarer_station, (47, 50, 78, 80))],
)
def test_stock_ships_match_published_power_and_space(create_ship, expected_totals):
    ship = create_ship()
    totals = ship.power_used, ship.get_stat(ShipStat.POWER), ship.space_used, ship.get_stat(ShipStat.SPACE)
    assert totals == expected_totals


@pytest.mark.parametrize(
    ("create_ship", "expected_names"),
    [
        (generator.create_wolfpack_raider, ["Augmented Retro-thrusters", "Stowage Bays"]),
        (
            generator.create_wayfarer_station,
            ["Station Genatorium", "Stationmaster Bridge", "Docks", "Hydroponics Decks", *["Civitas Deck"] * 3],
        ),
    ],
)
def test_stock_ships_have_published_components(create_ship, expected_names):
    assert Counter(component.name for component in create_ship().components) >= Counter(expected_names)


def test_captain_can_commission_only_one_valid_ship_and_gm_can_override():
    game = create_game(explorer_count=1)
    over_budget_draft, valid_draft, second_draft = (
        build_draft(game, "sword", *MINIMAL_ESSENTIAL_IDS, points=points) for points in (39, 50, 50)
    )
    game.campaign.captain, game.user_id = game.crew[0].id, 101
    with pytest.raises(UserError, match="Only a GM can commission this design"):
        run_commissioning(game, over_budget_draft)
    with pytest.raises(UserError, match="Only a GM can enter more"):
        drafts.set_ship_points(game, valid_draft, 51)
    run_commissioning(game, valid_draft)
    with pytest.raises(UserError, match="Only a GM can commission another"):
        run_commissioning(game, second_draft)
    game.user_id = 1
    run_commissioning(game, over_budget_draft, as_flagship=False)
    assert (game.dynasty.profit_factor, len(game.entities.find_all(Ship))) == (50, 2)


def test_ship_keeps_homebrew_hull_and_component_after_their_deletion():
    game = create_game()
    stats_text = "speed: 7\r\nManeuverability –5 ; det +15, HULL 38, armor=17, turrets 1, space 41, SP 41"
    hull = homebrew.add_homebrew_hull(game, "Firestorm", HullClass.FRIGATE, stats_text, "Prow 1, dorsal 1")
    profile = "Power 5, Space 3, SP 2, Strength 2, Damage 1D10 + 3, Crit 3, Range 7"
    lance = homebrew.add_homebrew_component(
        game, "Sunhammer", ComponentKind.LANCE, "standard", profile, "trade ap +50, BS 5, Morale -1"
    )
    release_homebrew(game, hull.id, lance.id)
    draft = build_draft(game, hull.id, *MINIMAL_ESSENTIAL_IDS, lance.id)
    homebrew.delete_homebrew_entry(game, hull.id)
    homebrew.delete_homebrew_entry(game, lance.id)
    run_commissioning(game, draft)
    ship = Ship.deserialize(get_flagship(game).model_dump_json(), 1)
    assert [
        ship.get_stat(ShipStat.MANOEUVRABILITY),
        ship.hull_integrity,
        ship.get_stat(ShipStat.ACHIEVEMENT, "trade"),
    ] == [-5, 38, 50]
    assert (ship.weapons[0].weapon.damage, ship.list_test_modifiers("Ballistic Skill")[0].value) == ("1d10+3", 5)


@pytest.mark.parametrize(
    ("stats_text", "reason"),
    [
        ("Power 1", "Give a number for Space"),
        ("Power 1, Space lots", "“lots” is not a number"),
        ("Power 1, Space 1, Girth 2", "“girth” is not a number or a name"),
        ("Power 1, Space -1", "Space must be a whole number from 0"),
        ("Power 1, Space 1d5", "Space must be a whole number"),
        ("Power 1, power 2, Space 1", "given twice"),
    ],
)
def test_invalid_homebrew_stats_raise_specific_errors(stats_text, reason):
    with pytest.raises(UserError, match=reason):
        homebrew.add_homebrew_component(create_game(), "Brewery", ComponentKind.FACILITY, "standard", stats_text, "")
