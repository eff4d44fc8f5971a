import pytest

from rules.campaign.engine import run_effects
from rules.colony import changes, construction, events, leaders
from rules.colony.profile import compute_profile
from rules.endeavours import services
from rules.endeavours.models import Endeavour, Objective
from rules.errors import UserError
from rules.log_events import ChangeEvent
from tests.support.colonies import complete_with_points, create_colony, get_trait_totals
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


@pytest.fixture
def game():
    return create_game(ScriptedDice(), explorer_count=2)


@pytest.mark.parametrize(
    ("kind", "totals", "value"),
    [
        ("ecclesiastical", (2, 3, 3, 2), 4),
        ("research", (2, 1, 1, 1), 2),
        ("mining", (1, 1, 2, 1), 3),
        ("agricultural", (1, 2, 3, 1), 3),
    ],
)
def test_new_colony_totals_and_value_by_type(game, kind, totals, value):
    colony = create_colony(game, kind)
    assert (get_trait_totals(colony), compute_profile(colony).value, game.dynasty.profit_factor) == (
        totals,
        value,
        40 + value,
    )


def test_value_by_size(game):
    values = [compute_profile(create_colony(game, size=size, default_total=1)).value for size in range(11)]
    assert values == [0, 1, 2, 3, 4, 6, 8, 10, 12, 14, 18]


def test_halted_halves_rounding_up_and_anarchy_pays_nothing(game):
    assert compute_profile(create_colony(game, size=3, default_total=2, productivity=0)).value == 2
    assert compute_profile(create_colony(game, size=9, default_total=12, order=0)).value == 0


def test_riots_apply_losses_once_and_cap_order_until_they_end(game):
    colony = create_colony(game, size=9, default_total=6, complacency=1)
    game.dice = ScriptedDice(2, 3)
    events.apply_custom_event(game, colony, "Hunger", {"complacency": -4})
    assert get_trait_totals(colony) == (0, 4, 3, 6)
    events.apply_custom_event(game, colony, "A marshal", {"order": 2})
    construction.build_upgrade(game, colony, "arbites", immediately=True)
    assert get_trait_totals(colony) == (0, 4, 3, 6)
    construction.build_upgrade(game, colony, "trappings", immediately=True)
    assert (get_trait_totals(colony), colony.crises) == ((1, 5, 3, 6), [])


def test_heresy_can_cascade_into_riots_and_anarchy(game):
    colony = create_colony(game, size=5, default_total=3)
    game.dice = ScriptedDice(1, 3, 5, 1)
    events.apply_custom_event(game, colony, "A cult", {"piety": -3})
    assert (get_trait_totals(colony), colony.crises) == ((0, 0, 2, 0), ["heretical", "riots", "anarchy"])
    assert game.dynasty.profit_factor == 40


def test_loss_to_characteristic_at_zero_is_not_logged(game):
    colony = create_colony(game, size=5, default_total=3)
    game.dice = ScriptedDice(3, 3, 5, 1)
    events.apply_custom_event(game, colony, "A cult", {"piety": -3})
    logged = [
        (event.before, event.after) for event in game.events if isinstance(event, ChangeEvent) and event.what == "Order"
    ]
    assert logged == [(3, 0)]


def test_gm_adjustment_changes_totals_by_exact_delta(game):
    colony = create_colony(game, size=5, default_total=3)
    construction.add_infrastructure(game, colony, "power", "disrupted")
    construction.add_infrastructure(game, colony, "food", "disrupted")
    game.dice = ScriptedDice(1, 1)
    changes.finalize_change(game, colony)
    events.adjust_totals(game, colony, {"productivity": 2, "order": 1})
    assert get_trait_totals(changes.finalize_change(game, colony) and colony) == (0, 3, 2, 3)


def test_judge_reduces_order_losses_to_minimum_of_one(game):
    colony = create_colony(game, size=9, default_total=8)
    leaders.appoint_representative(game, colony, "judge", personalities=["zealous"])
    events.apply_custom_event(game, colony, "Raid", {"order": -3, "complacency": -3})
    events.apply_custom_event(game, colony, "Brawl", {"order": -1})
    assert get_trait_totals(colony) == (5, 5, 8, 9)


def test_penance_redirects_order_loss_while_piety_stays_above_zero(game):
    colony = create_colony(game, "ecclesiastical", 9, 6, piety=3)
    colony.penance = True
    for _ in range(2):
        events.apply_custom_event(game, colony, "Raid", {"order": -2})
    assert get_trait_totals(colony) == (6, 4, 6, 1)


@pytest.mark.parametrize(("bonus", "change"), [(1, -2), (2, -2), (3, -1), (4, 0), (5, 1), (6, 2), (9, 2)])
def test_leader_bonus_modifies_colony_value(game, bonus, change):
    colony = create_colony(game, size=5, default_total=3)
    game.crew[0].skills = {"Intelligence": 10, "Fellowship": bonus * 10 + 7}
    leaders.appoint_explorer(game, colony, game.crew[0])
    assert game.dynasty.profit_factor == 46 + change


def test_kin_representative_rolls_multiple_personalities_and_nepotism(game):
    colony = create_colony(game, size=9, default_total=6, piety=2)
    game.dice = ScriptedDice(20, 15, 20, 15, 18, 85, 4)  # Mad and Scholarly, the volcano, and Mad's 1d5
    leaders.appoint_representative(game, colony, "kin")
    assert (get_trait_totals(colony), leaders.get_calamity_modifier(colony)) == ((8, 2, 7, 4), 5)
    game.dice = ScriptedDice(1)
    events.roll_event(game, colony)  # 1 + 5: short rations
    leaders.dismiss_leader(game, colony)
    assert get_trait_totals(colony) == (5, 6, 6, 2)


def test_administrator_bonus_requires_orderly_state(game):
    orderly_colony = create_colony(game, size=3, default_total=3, order=4)
    ordinary_colony = create_colony(game, size=3, default_total=3)
    for colony in (orderly_colony, ordinary_colony):
        leaders.appoint_representative(game, colony, "satrap", personalities=["administrator"])
    assert (get_trait_totals(orderly_colony)[2], get_trait_totals(ordinary_colony)[2]) == (5, 3)


def test_player_can_appoint_one_representative_per_cycle(game):
    colony = create_colony(game, size=9, default_total=6)
    game.user_id, game.dice = 101, ScriptedDice(1)
    leaders.appoint_representative(game, colony, "satrap")
    with pytest.raises(UserError, match="this cycle"):
        leaders.appoint_representative(game, colony, "satrap")


def test_infrastructure_endeavour_meets_need_and_awards_no_profit_factor(game):
    colony = create_colony(game, size=9, default_total=5)
    construction.add_infrastructure(game, colony, "water", "needed")
    construction.build_infrastructure(game, colony, colony.infrastructure[0].id)
    endeavour = services.get_current_endeavour(game)
    assert (get_trait_totals(colony), endeavour.target) == ((4, 5, 5, 5), 900)
    complete_with_points(game, endeavour, 1500)
    assert (get_trait_totals(colony), game.dynasty.wealth) == ((6, 6, 5, 5), 40)
    game.dice = ScriptedDice(1)
    events.apply_custom_event(game, colony, "Poison", {}, "water")
    assert get_trait_totals(colony) == (3, 3, 5, 5)


def test_upgrade_limits_are_enforced(game):
    colony = create_colony(game, "mining", 2, 2)
    construction.build_upgrade(game, colony, "industry")  # free, so it uses no slot
    assert (game.entities.find_all(Endeavour), get_trait_totals(colony)[2], compute_profile(colony).value) == (
        [],
        4,
        2 + 2 + 1,
    )
    construction.build_upgrade(game, colony, "mechanicum")
    with pytest.raises(UserError, match="only one"):
        construction.build_upgrade(game, colony, "mechanicum")
    complete_with_points(game, services.get_current_endeavour(game))
    assert get_trait_totals(colony)[2] == 6
    construction.build_upgrade(game, colony, "industry")
    with pytest.raises(UserError, match="must grow"):
        construction.build_upgrade(game, colony, "trappings")
    endeavour = services.get_current_endeavour(game)
    run_effects(game, endeavour, *services.abandon_endeavour(game, endeavour))
    assert [upgrade.type for upgrade in colony.upgrades] == ["industry", "mechanicum"]


def test_the_garrison_serves_each_military_endeavour_once(game):
    colony = create_colony(game)
    construction.build_upgrade(game, colony, "garrison", immediately=True)
    war = services.begin_endeavour(
        game, services.build_endeavour("War", objectives=[Objective(name="Win", points=1, themes=["military"])])
    )
    construction.lend_garrison(game, colony)
    with pytest.raises(UserError, match="already served"):
        construction.lend_garrison(game, colony)
    assert war.points == 100
