"""Tests of refits, repairs and crew recovery."""

from contextlib import suppress

import pytest

from rules.books import DEFAULT_BOOKS
from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.dice import Dice
from rules.effects import AdvanceDays
from rules.errors import UserError
from rules.flows import Scene
from rules.ships import checks, crew_recovery, port, refit, repairs, validation
from rules.ships.components import Component, ComponentCondition, ComponentOverrides
from rules.ships.gauge_effects import ChangeMorale
from rules.ships.models import get_flagship
from rules.ships.shipyard_state import Shipyard
from rules.ships.stats import ShipStat, ShipTrait
from rules.treasure import ship_installation
from rules.treasure.generator import ItemDesign
from rules.treasure.models import HOLD_ID, TreasureItem
from tests.support.decisions import roll_crew_check
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.ships import configure_flagship, get_component, get_gauge_values


def run_port_service(game, service, *arguments, **options):
    return run_scene(game, "Port", *service(game, get_flagship(game), *arguments, **options))


def run_refit(game, operation, *arguments):
    result = operation(game, get_flagship(game), *arguments)
    run_scene(game, "Refit", *ship_installation.finish_refit(game, result))


def act_as_captain(game):
    game.campaign.captain, game.user_id = game.crew[0].id, 101
    return game


def test_purchased_essential_replaces_same_kind_and_advances_calendar():
    game = create_game(ScriptedDice(10, 4))
    run_port_service(game, ship_installation.order_component_purchase, "deep_void")
    assert [item.design.base for item in game.entities.find_all(TreasureItem)] == ["m100"]
    ship = get_flagship(game)
    assert (ship.get_stat(ShipStat.DETECTION), game.calendar.day, ship.stores_days) == (25, 4, 180)


def test_failed_purchase_starts_cooldown():
    game = act_as_captain(create_game(ScriptedDice(41, 2, 40, 1), explorer_count=1))
    run_port_service(game, ship_installation.order_component_purchase, "trophy_room")
    game.calendar.day = 13
    with pytest.raises(UserError, match="Try again in 1 day"):
        run_port_service(game, ship_installation.order_component_purchase, "trophy_room")
    game.calendar.day = 14
    run_port_service(game, ship_installation.order_component_purchase, "trophy_room")
    assert get_flagship(game).components[-1].base == "trophy_room"


def test_oversized_component_is_rejected_before_rolling():
    game = create_game(ScriptedDice())
    configure_flagship(game, "barracks")
    with pytest.raises(UserError, match="2 Space short"):
        run_port_service(game, ship_installation.order_component_purchase, "compartmentalized_hold")


def test_removing_beloved_modular_component_costs_morale_but_no_days():
    game = create_game(ScriptedDice())
    ship = configure_flagship(
        game, Component(base="barracks", tweaks=ComponentOverrides(traits=[ShipTrait.BELOVED, ShipTrait.MODULAR]))
    )
    run_refit(game, refit.remove_component_in_port, ship.last_number)
    assert (ship.morale, game.calendar.day) == (94, 0)


@pytest.mark.parametrize("seed", range(12))
def test_random_refits_conserve_components_and_stats(seed):
    game = create_game(Dice(seed))
    game.dynasty.wealth, dice, shipyard = 90, game.dice, game.entities.get_singleton(Shipyard)
    ship = configure_flagship(game, hull_integrity=30, morale=80)
    for _ in range(60):
        hold_items = game.entities.find_all(TreasureItem, parent=HOLD_ID)
        owned_count, event_count = len(ship.components) + len(hold_items), len(game.events)
        with suppress(UserError):
            match dice.roll_die(3):
                case 1:
                    run_port_service(
                        game,
                        ship_installation.order_component_purchase,
                        dice.pick_one(shipyard.list_component_types(DEFAULT_BOOKS)).id,
                    )
                case 2:
                    run_refit(game, refit.remove_component_in_port, dice.pick_one(ship.components).number)
                case _ if hold_items:
                    hold_item = dice.pick_one(hold_items)
                    run_refit(
                        game,
                        refit.install_owned_component,
                        ship_installation.convert_to_component(hold_item, ship.hull.hull_class),
                    )
                    ship_installation.take_from_hold(hold_item, ship)
        hold_items = game.entities.find_all(TreasureItem, parent=HOLD_ID)
        purchase_count = sum(event.fact == "tested" and event.result.passed for event in game.events[event_count:])
        assert len(ship.components) + len(hold_items) == owned_count + purchase_count
        assert validation.list_validation_errors(ship) == []
        assert (ship.get_stat(ShipStat.POWER), ship.get_stat(ShipStat.SPACE), game.dynasty.profit_factor) == (
            45,
            40,
            90,
        )
        assert (ship.hull_integrity, ship.morale) == (30, 80)


@pytest.mark.parametrize(("rolls", "hull", "is_repaired"), [((10, 55), 26, True), ((10, 60), 22, False)])
def test_extended_repairs_sum_degrees_and_use_repair_parts(rolls, hull, is_repaired):
    game = create_game(ScriptedDice(4))
    ship = configure_flagship(game, hull_integrity=20, repair_parts=2, injuries=["sensors"])
    get_component(ship, "sunsear").add_condition(ComponentCondition.DESTROYED)
    scene = run_port_service(game, repairs.order_extended_repairs, 2)
    for roll in rolls:  # against 30: the crew's 30, -10, and +10 for the Combat Bridge
        roll_crew_check(game, scene, roll)
    assert (ship.hull_integrity, not ship.injuries, ship.repair_parts) == (hull, is_repaired, 0)
    assert (game.calendar.day, ship.stores_days, get_component(ship, "sunsear").is_working) == (14, 166, False)


def test_xenos_lore_adds_repair_bonus_on_xenophilous_ship():
    game = create_game(explorer_count=1)
    configure_flagship(game, hull_integrity=20, history="xenophilous")
    game.crew[0].skills["Forbidden Lore (Xenos)"] = 40
    check = run_port_service(game, repairs.order_extended_repairs, 1).waiting[0]
    assert sum(term.value for term in checks.list_check_modifiers(game, check, "Tech-Use")) == -10 + 10 - 10


def test_port_repairs_use_parts_then_buy_five_hull_per_test_until_failure():
    game = create_game(ScriptedDice(30, 1, 31, 3))
    ship = configure_flagship(game, hull_integrity=10, repair_parts=3)
    get_component(ship, "vitae").add_condition(ComponentCondition.DAMAGED)
    run_port_service(game, repairs.order_port_repairs)
    assert (ship.hull_integrity, ship.repair_parts, game.calendar.day, get_component(ship, "vitae").is_working) == (
        23,
        0,
        13,
        True,
    )


def test_repair_parts_need_no_test_and_unused_parts_remain():
    game = create_game(ScriptedDice())
    ship = configure_flagship(game, hull_integrity=33, repair_parts=5)
    run_port_service(game, repairs.order_port_repairs)
    assert (ship.hull_integrity, ship.repair_parts) == (35, 3)


@pytest.mark.parametrize(
    ("leave", "faces", "morale", "days", "stores"),
    [
        ("wild", (), 100, 21, 159),
        ("settled", (), 100, 14, 180),
        ("paid", (60,), 100, 7, 180),
        ("paid", (61, 1), 50, 0, 180),
    ],
)
def test_shore_leave_restores_morale_and_advances_calendar(leave, faces, morale, days, stores):
    game = create_game(ScriptedDice(*faces))
    ship = configure_flagship(game, morale=50)
    run_port_service(game, crew_recovery.order_shore_leave, leave)
    assert (ship.morale, game.calendar.day, ship.stores_days) == (morale, days, stores)


@pytest.mark.parametrize(
    ("recruits", "faces", "expected"),
    [("hired", (60,), (100, 100)), ("hired", (61, 1), (50, 100)), ("prisoners", (4,), (100, 86))],
)
def test_recruitment_restores_crew_population(recruits, faces, expected):
    game = create_game(ScriptedDice(*faces))
    ship = configure_flagship(game, population=50)
    run_port_service(game, crew_recovery.order_recruitment, recruits)
    assert get_gauge_values(ship)[1:] == expected


@pytest.mark.parametrize(("passes", "population"), [((True, True), 100), ((True, False), 50), ((False,), 50)])
def test_press_gang_requires_two_passed_tests(passes, population):
    game = create_game()
    ship = configure_flagship(game, population=50)
    scene = run_port_service(game, crew_recovery.order_recruitment, "pressed")
    for passed in passes:
        resolution.force_check_result(game, scene, scene.waiting[0], passed=passed)
    assert (ship.population, scene.waiting) == (population, [])


def test_resupply_ends_starvation_and_desertion_applies_once_per_port_visit():
    game = create_game(ScriptedDice(4))
    ship = configure_flagship(
        game, "supply_vaults", stores_days=0, starving=True, morale=19, hull_integrity=34, repair_parts=1
    )
    run_port_service(game, port.order_resupply)
    run_port_service(game, repairs.order_port_repairs)
    assert (ship.stores_days, ship.starving, ship.population) == (360, False, 96)


def test_speech_gives_two_morale_per_degree_once_per_session():
    game = create_game()
    ship = configure_flagship(game, morale=80)
    scene = run_port_service(game, crew_recovery.order_speech)
    resolution.roll_check(game, scene, scene.waiting[0], "Charm", None, base_target=50, roll=10)
    assert ship.morale == 86
    with pytest.raises(UserError, match="one speech is allowed each session"):
        run_port_service(game, crew_recovery.order_speech)


def test_repairs_are_rejected_in_battle_and_for_non_captains():
    game = create_game(explorer_count=1)
    configure_flagship(game, hull_integrity=1, battle="any")
    with pytest.raises(UserError, match="in a battle"):
        run_port_service(game, repairs.order_port_repairs)
    game.user_id = 101
    with pytest.raises(UserError, match="Only the Captain"):
        run_port_service(game, repairs.order_port_repairs)


def create_game_with_fate_point(*faces, **fields):
    game = act_as_captain(create_game(ScriptedDice(*faces), explorer_count=1))
    game.crew[0].fate = 1
    return game, configure_flagship(game, **fields)


@pytest.mark.parametrize(
    ("answer", "faces", "hull", "fate"), [(0, (30, 30), 35, 0), (0, (31, 1), 25, 0), (1, (1,), 25, 1)]
)
def test_fate_point_rerolls_failed_purchase(answer, faces, hull, fate):
    game, ship = create_game_with_fate_point(30, 31, *faces, hull_integrity=20)
    scene = run_port_service(game, repairs.order_port_repairs)
    assert (ship.hull_integrity, game.calendar.day) == (20, 0)
    with pytest.raises(UserError, match="The port refused"):
        run_port_service(game, repairs.order_port_repairs)
    scene = game.entities.add(Scene.deserialize(scene.model_dump_json(), 1))
    resolution.resolve_choice(game, scene, scene.waiting[0], answer)
    assert (ship.hull_integrity, game.calendar.day, game.crew[0].fate) == (hull, hull - 20, fate)


def test_component_acquired_on_reroll_goes_to_hold_if_it_no_longer_fits():
    game, _ = create_game_with_fate_point(41, 40)
    scene = run_port_service(game, ship_installation.order_component_purchase, "trophy_room")
    configure_flagship(game, "trophy_room")
    resolution.resolve_choice(game, scene, scene.waiting[0], 0)
    assert [item.name for item in game.entities.find_all(TreasureItem, parent=HOLD_ID)] == ["Trophy Room"]


def test_zero_morale_seizes_ship_without_test():
    game, ship = create_game_with_fate_point(morale=45)
    assert not run_scene(game, "Despair", ChangeMorale(lose=45)).waiting
    assert ship.fate == "seized"


@pytest.mark.parametrize("passed", [True, False])
def test_installed_archeotech_is_repaired_only_after_lore_test(passed):
    game = create_game()
    relic = game.entities.add(
        TreasureItem(design=ItemDesign("component", "m100", origin="archeotech", marks=("compact",)), broken=True)
    )
    ship_installation.install_from_hold(game, ship := get_flagship(game), relic)
    get_component(ship, "vitae").add_condition(ComponentCondition.DAMAGED)
    scene = run_port_service(game, repairs.order_port_repairs)
    assert scene.waiting[0].skills == ["Forbidden Lore (Archeotech)"]
    resolution.force_check_result(game, scene, scene.waiting[0], passed=passed)
    assert (get_component(ship, "vitae").is_working, get_component(ship, "m100").is_working) == (True, passed)


def test_morale_recovery_is_rejected_at_prison_world():
    game = create_game(ScriptedDice(5), explorer_count=1)
    game.campaign.captain, game.user_id = game.crew[0].id, game.crew[0].user_id
    ship = configure_flagship(game, population=90)
    run_scene(game, "", *crew_recovery.order_recruitment(game, ship, "prisoners"))
    for recover_morale in (
        lambda: crew_recovery.order_shore_leave(game, ship, "settled"),
        lambda: crew_recovery.order_speech(game, ship),
    ):
        with pytest.raises(UserError, match="prison world"):
            recover_morale()
    run_scene(game, "", AdvanceDays(days=1))
    run_scene(game, "", *crew_recovery.order_shore_leave(game, ship, "settled"))
    assert ship.morale == 100


def test_crew_population_threshold_penalties_stack():
    ship = configure_flagship(create_game(), population=9)
    assert sum(term.value for term in ship.list_test_modifiers("Command", ["firefighting"])) == -5 - 20
