import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_effects, run_scene
from rules.colony import changes, creation, events, ownership, projections
from rules.colony.creation import ColonyPlan
from rules.endeavours import services
from rules.endeavours.grants import ColonyGrant, ColonyTemplate
from rules.endeavours.standing import list_relationships
from rules.errors import UserError
from tests.support.colonies import (
    advance_days,
    complete_with_points,
    create_colony,
    create_world_with_deposit,
    get_trait_totals,
)
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


@pytest.fixture
def game():
    return create_game(ScriptedDice(), explorer_count=3)


def found_with_cost_roll(game, cost_roll, *plan, **options):
    game.dice = ScriptedDice(cost_roll)
    return creation.found_colony(game, ColonyPlan(*plan, **options))


@pytest.mark.parametrize(
    ("kind", "cost", "by_contract"),
    [("research", 5, 3), ("mining", 8, 4), ("ecclesiastical", 6, 3), ("agricultural", 7, 4)],
)
def test_founding_cost_by_type_and_contract(game, kind, cost, by_contract):
    found_with_cost_roll(game, 3, kind)
    assert game.dynasty.profit_factor == 40 - cost
    found_with_cost_roll(game, 3, kind, backer="The Lathes")
    assert game.dynasty.profit_factor == 40 - cost - by_contract


def test_colony_income_cannot_be_spent(game):
    create_colony(game, size=10, default_total=5)
    game.dynasty.wealth = 7
    with pytest.raises(UserError, match="costs 8 Profit Factor, and it has 7 to spend"):
        found_with_cost_roll(game, 3, "mining")


def test_completed_endeavour_founds_colony_and_surplus_raises_characteristics(game):
    location, _ = create_world_with_deposit(game, revealed=False)
    game.entities.add(ColonyGrant(name="Old ruins", world=location.ref, points=300))
    other_grant = game.entities.add(ColonyGrant(name="Far ruins", world="a.b", points=200))
    colony = found_with_cost_roll(game, 1, "research", location=location)
    endeavour = services.get_current_endeavour(game)
    assert (endeavour.points, endeavour.target, game.entities.find_all(ColonyGrant)) == (300, 1200, [other_grant])
    assert location.place.revealed
    creation.apply_site_bonus(game, colony, "piety")
    with pytest.raises(UserError, match="one bonus"):
        creation.apply_site_bonus(game, colony, "size")
    advance_days(game, 200)
    with pytest.raises(UserError, match="short"):
        complete_with_points(game, endeavour, 1199)
    complete_with_points(game, endeavour, 1799)
    for _ in range(2):
        resolution.resolve_choice(game, colony, colony.waiting[0], 2)
    assert (get_trait_totals(colony), colony.waiting, colony.due) == ((3, 2, 5, 2), [], 290)
    assert (game.dynasty.wealth, game.dynasty.profit_factor) == (37, 41)


def test_abandoning_the_endeavour_loses_the_investment(game):
    colony, endeavour = found_with_cost_roll(game, 1), services.get_current_endeavour(game)
    run_effects(game, endeavour, *services.abandon_endeavour(game, endeavour))
    assert (colony.stage, game.dynasty.profit_factor) == ("abandoned", 37)


@pytest.mark.parametrize(("roll", "cost"), [(41, 10), (40, 9), (30, 8), (20, 7), (10, 6), (1, 6)])
def test_in_house_test_with_two_passing_officers_reduces_cost(game, roll, cost):
    colony = found_with_cost_roll(game, 5, "mining")
    game.dice = ScriptedDice(30, 31, 1, roll)
    run_effects(game, colony, creation.start_in_house_acquisition(game, colony, [], game.crew))
    assert (colony.invested, game.dynasty.profit_factor) == (cost, 40 - cost)
    with pytest.raises(UserError, match="once"):
        creation.start_in_house_acquisition(game, colony, [], [])


def test_fate_point_rerolls_in_house_test_and_cost_stays_at_least_one(game):
    colony, captain = found_with_cost_roll(game, 1), game.crew[0]
    game.campaign.captain, captain.fate, game.dice = captain.id, 2, ScriptedDice(99, 1)
    run_effects(game, colony, creation.start_in_house_acquisition(game, colony, [], []))
    resolution.resolve_choice(game, colony, colony.waiting[0], 0)
    assert (colony.invested, captain.fate, colony.waiting) == (1, 1, [])


def test_ready_made_colony_has_rulebook_totals(game):
    template = ColonyTemplate(type="mining", size=3, complacency=8, order=8, productivity=10, piety=8)
    colony = creation.claim_colony_grant(game, game.entities.add(ColonyGrant(name="Lost colony", colony=template)))
    assert (get_trait_totals(colony), game.dynasty.profit_factor, game.entities.find_all(ColonyGrant)) == (
        (8, 8, 10, 8),
        46,
        [],
    )


def test_already_counted_colony_leaves_profit_factor_unchanged(game):
    creation.add_existing_colony(game, ColonyPlan("ecclesiastical"), already_counted=True)
    assert (game.dynasty.wealth, game.dynasty.profit_factor) == (36, 40)


def test_a_rivals_colony_pays_once_it_is_seized(game):
    colony = creation.add_existing_colony(game, ColonyPlan("ecclesiastical"), rival="House Krin")
    advance_days(game, 400)
    creation.reveal_colony(game, colony)
    assert (projections.project_colony(game, colony).details, game.dynasty.profit_factor) == (None, 40)
    complete_with_points(game, creation.start_seizure(game, colony))
    assert (game.dynasty.profit_factor, colony.due) == (44, 490)
    assert [tie.title for tie in list_relationships(game)] == ["Rival (House Krin)"]


@pytest.mark.parametrize(("roll", "share"), [(41, 5), (40, 6), (20, 8), (1, 9)])
def test_renegotiation_raises_share_by_degrees_up_to_half(game, roll, share):
    colony = create_colony(game, size=10, default_total=5, backer="The Lathes")
    assert game.dynasty.profit_factor == 45
    scene = run_scene(game, "Talks", ownership.start_renegotiation(game, colony))
    resolution.roll_check(game, scene, scene.waiting[0], "Commerce", game.crew[0], base_target=60, roll=roll)
    assert game.dynasty.profit_factor == 40 + share


def test_buying_out_forfeits_the_investment_and_absconding_does_not(game):
    bought_out_colony = found_with_cost_roll(game, 5, "mining", backer="The Lathes")
    ownership.buy_out_contract(game, bought_out_colony)
    assert (game.dynasty.profit_factor, services.get_current_endeavour(game)) == (35, None)
    plundered_colony = found_with_cost_roll(game, 5, "mining", backer="The Lathes")
    complete_with_points(game, services.get_current_endeavour(game))
    run_effects(game, plundered_colony, ownership.abscond_from_contract(game, plundered_colony))
    advance_days(game, 900)
    assert (game.dynasty.profit_factor, list_relationships(game)[0].title) == (
        35,
        "Rival (The Lathes)",
    )


def test_sold_stake_remains_a_fixed_fraction_as_colony_grows(game):
    colony = create_colony(game, size=5, default_total=3)
    ownership.sell_stake(game, colony, 2)
    assert game.dynasty.profit_factor == 44
    events.adjust_totals(game, colony, {"size": 3})
    changes.finalize_change(game, colony)
    assert game.dynasty.profit_factor == 48  # two thirds of 12
    with pytest.raises(UserError, match="from 1 to 8"):
        ownership.sell_stake(game, colony, 9)
    game.dynasty.wealth = -3
    ownership.sell_stake(game, colony, 8)
    assert (colony.stage, game.dynasty.profit_factor) == ("sold", 0)
