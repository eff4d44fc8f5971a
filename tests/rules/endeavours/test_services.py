from collections import Counter

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_effects, run_scene
from rules.dice import Dice
from rules.endeavours import deposit_refs, services, tables
from rules.endeavours.effects import ChangeAchievementPoints, GainObjectiveBonus
from rules.endeavours.grants import ColonyGrant, list_head_starts
from rules.endeavours.models import Endeavour, EndeavourLedger, Objective, ObjectiveBonus
from rules.endeavours.standing import GainStanding, RollMisfortune, UseStanding, list_relationships
from rules.errors import UserError
from rules.flows import Effect
from rules.ships.components import Component
from rules.ships.models import get_flagship
from rules.worlds import generator
from rules.worlds.deposits import add_deposit
from rules.worlds.repository import PlaceLocation, save_world_entity
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


class LogSurplus(Effect):
    do: str = "test.surplus"

    def apply(self, game, flow):
        game.log_note(f"surplus {flow.surplus}")


def create_endeavour(game, size="lesser", **fields):
    return services.begin_endeavour(game, services.build_endeavour("Venture", size).model_copy(update=fields))


def run_completion(game, endeavour):
    run_effects(game, endeavour, *services.complete_endeavour(game, endeavour))


@pytest.mark.parametrize(("size", "points", "profit"), [("lesser", 900, 2), ("greater", 1200, 3), ("grand", 1500, 5)])
def test_completion_pays_once_with_one_more_for_each_full_hundred_over(size, points, profit):
    game = create_game()
    endeavour = create_endeavour(game, size, points=points - 1)
    with pytest.raises(UserError, match="1 Achievement Points short"):
        run_completion(game, endeavour)
    run_scene(game, "", ChangeAchievementPoints(gain=300))
    run_completion(game, endeavour)
    assert game.dynasty.profit_factor == 40 + profit + 2
    with pytest.raises(UserError, match="already complete"):
        run_completion(game, endeavour)


def test_hard_bargain_adds_one_profit_factor_for_whole_crew():
    game = create_game(explorer_count=2)
    for explorer in game.crew:
        explorer.profile.talents = ["Hard Bargain"]
    run_completion(game, create_endeavour(game, "greater", points=1200, profit=3))
    assert game.dynasty.profit_factor == 40 + 3 + 1


def test_points_and_bonuses_are_held_for_next_endeavour():
    game = create_game()
    bonus_effect = GainObjectiveBonus(boon=ObjectiveBonus(theme="creed", points=25, why="Heretic Gold"))
    run_scene(game, "", ChangeAchievementPoints(gain=15), ChangeAchievementPoints(gain=50), bonus_effect, bonus_effect)
    endeavour = create_endeavour(game, objectives=[Objective(name="Preach", points=300, themes=["creed"])])
    assert (endeavour.points, game.entities.get_singleton(EndeavourLedger).held_points) == (65, 0)
    services.achieve_objective(game, endeavour, endeavour.objectives[0])
    assert endeavour.points == 390


def test_on_endeavour_flag_tracks_open_endeavours():
    game = create_game()
    first, second = create_endeavour(game), create_endeavour(game)
    assert services.get_current_endeavour(game) is second
    services.abandon_endeavour(game, second)
    assert services.get_current_endeavour(game) is first
    assert get_flagship(game).on_endeavour
    services.abandon_endeavour(game, first)
    assert not get_flagship(game).on_endeavour


def test_a_component_counts_once_for_an_objective_of_its_themes():
    game = create_game()
    get_flagship(game).add_component(Component(base="luxury_quarters"))
    endeavour = create_endeavour(game)
    for themes, earned in [(["trade", "criminal"], 400), (["military"], 300), ([], 300)]:
        services.achieve_objective(game, endeavour, objective := Objective(name="Deal", points=300, themes=themes))
        assert objective.earned == earned


def test_saved_completion_effects_read_the_surplus():
    game = create_game()
    endeavour = create_endeavour(game, "greater", points=1650, profit=0, pays=False, on_complete=[LogSurplus()])
    run_completion(game, Endeavour.deserialize(endeavour.model_dump_json(), 1))
    assert (game.events[-1].text, game.dynasty.profit_factor) == ("surplus 450", 40)


@pytest.mark.parametrize(
    ("size", "dice", "expected_abundance"), [("lesser", 1, 84), ("greater", 3, 71), ("grand", 5, 63)]
)
def test_a_deposit_is_depleted_by_table_1_19(size, dice, expected_abundance):
    game = create_game()
    planet = save_world_entity(game, generator.generate_planet(Dice(1), None))
    deposit = add_deposit(game, location := PlaceLocation(planet, planet.world), "archeotech", abundance=90)
    ref = deposit_refs.make_deposit_ref(location, deposit)
    endeavour = create_endeavour(game, size, points=1500, deposit=ref)
    game.dice = ScriptedDice(2, *[4] * dice)
    services.achieve_objective(game, endeavour, Objective(name="Dig", points=0, deposit=ref))
    run_completion(game, endeavour)
    assert deposit.abundance == expected_abundance
    assert deposit_refs.format_visible_label(game, ref) == ""


def test_duplicate_peer_is_ignored_and_favours_accumulate():
    game = create_game(ScriptedDice(4))
    peer, favour = GainStanding(bond="peer", faction="Navy"), GainStanding(bond="favour", faction="Krin", worth="1d5")
    run_scene(game, "", peer, peer, favour, favour)
    relationships = list_relationships(game)
    assert [relationship.count for relationship in relationships] == [1, 2]
    run_scene(game, "", UseStanding(tie=relationships[1].id, sell=True))
    assert (relationships[1].count, game.dynasty.profit_factor) == (1, 44)


def test_misfortunes_have_the_stated_odds():
    table = tables.load_endeavour_tables().misfortunes
    assert Counter(table.get_row(roll).loss for roll in range(1, 101)) == {0: 49, 1: 16, 2: 25, "1d5": 10}


def test_one_favour_cancels_only_one_misfortune():
    game = create_game(ScriptedDice(70, 70))
    run_scene(game, "", GainStanding(bond="favour", faction="Navy"))
    for scene in [run_scene(game, "", RollMisfortune()) for _ in range(2)]:
        resolution.resolve_choice(game, scene, scene.waiting[0], 1)
    assert (game.dynasty.profit_factor, list_relationships(game)) == (38, [])


def test_a_head_start_counts_on_its_own_world_or_anywhere():
    game = create_game()
    for world in "a.b", "c.d", "":
        game.entities.add(ColonyGrant(name="Ruins", world=world, points=200))
    assert {grant.world for grant in list_head_starts(game, "a.b")} == {"a.b", ""}
