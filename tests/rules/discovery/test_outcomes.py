"""Checks each of the 26 card outcomes against the house rule's table."""

import pytest

from rules.campaign.engine import run_effects
from rules.campaign.resolution import consume_insight_card
from rules.campaign.roles import move_to_seat, start_session
from rules.discovery import services
from rules.discovery.cards import CARDS, DiscoveryDeck, is_black, restore_cards
from rules.discovery.effects import OpenSite
from rules.discovery.models import DiscoverySite
from rules.ships.components import ComponentCondition
from rules.ships.models import get_flagship
from rules.treasure import creation
from rules.treasure.generator import TreasureRequest
from rules.treasure.models import HOLD_ID, TreasureItem
from tests.support.decisions import choose_option
from tests.support.dice import ScriptedDice
from tests.support.sites import create_site_with_cards, draw_first_card, roll_pending_check

FILLER_CARD = "A♦"


@pytest.mark.parametrize(
    ("card", "faces", "gauge", "change"),
    [
        ("4♠", [4], "population", 4 + 3),
        ("4♥", [4], "population", -(4 + 3)),
        ("5♣", [], "repair_parts", 3),
        ("5♦", [], "hull_integrity", -3),
        ("6♠", [2], "morale", 2 + 3),
        ("6♥", [2], "morale", -(2 + 3)),
        ("9♦", [5], "population", -3 * 5),
    ],
)
def test_card_changes_exactly_one_ship_attribute(card, faces, gauge, change):
    game, site = create_site_with_cards(card, FILLER_CARD, difficulty=3)
    ship = get_flagship(game)
    ship.population = ship.morale = 90
    before = ship.model_dump()
    draw_first_card(game, site, *faces)
    assert ship.model_dump() == before | {gauge: before[gauge] + change}


@pytest.mark.parametrize(("card", "after"), [("J♠", 44), ("J♥", 36)])
def test_jack_changes_profit_factor(card, after):
    game, site = create_site_with_cards(card, FILLER_CARD, difficulty=4)
    draw_first_card(game, site)
    assert game.dynasty.profit_factor == after


@pytest.mark.parametrize(
    ("team", "drawer", "touched"),
    [
        ([0, 1, 2, 3, 4, 5], 2, {1, 2, 3}),
        ([0, 1, 2, 3, 4, 5], 0, {5, 0, 1}),
        ([5, 0, 2, 3], 0, {5, 0, 2}),
        ([1, 4], 4, {1, 4}),
        ([3], 3, {3}),
    ],
)
def test_neighbours_are_nearest_team_members_without_duplicates(team, drawer, touched):
    game, site = create_site_with_cards("2♠", FILLER_CARD, explorers=6, team=team)
    draw_first_card(game, site, seat_index=drawer)
    assert [explorer.fate for explorer in game.crew] == [2 * (seat_index in touched) for seat_index in range(6)]


def test_neighbours_follow_the_seating_and_the_points_last_one_session():
    game, site = create_site_with_cards("2♣", FILLER_CARD, difficulty=4)
    first, second, third, fourth = game.crew
    move_to_seat(game, third, 2)
    draw_first_card(game, site)
    assert (first.fate, second.fate, third.fate, fourth.fate) == (4, 0, 4, 4)
    start_session(game)
    assert first.fate == first.fate_max


def test_red_two_reduces_fate_points_to_minimum_of_zero():
    game, site = create_site_with_cards("2♥", FILLER_CARD)
    for explorer, fate in zip(game.crew, (3, 1, 3, 2), strict=True):
        explorer.fate = fate
    draw_first_card(game, site)
    assert [explorer.fate for explorer in game.crew] == [1, 0, 3, 0]


def test_each_player_picks_their_own_training():
    game, site = create_site_with_cards("3♠", FILLER_CARD, explorers=2)
    game.crew[1].skills = {"Survival": 20, "Climb": 30}
    draw_first_card(game, site)
    choose_option(game, site, "Swim")
    choose_option(game, site, "Survival")
    assert [explorer.training for explorer in game.crew] == [{"Swim": 1}, {"Survival": 1}]
    assert game.crew[1].skills == {"Climb": 30}


@pytest.mark.parametrize(
    ("skills", "expected_labels"),
    [(["Climb"], ["Swim", "Survival"]), (["Climb +10", "Swim", "Survival +10"], ["Swim"])],
)
def test_free_training_offers_only_least_trained_skills(skills, expected_labels):
    game, site = create_site_with_cards("3♠", FILLER_CARD, explorers=1)
    game.crew[0].profile.skills = skills
    draw_first_card(game, site)
    assert [option.label for option in site.waiting[0].options] == expected_labels


def test_pitfall_damages_explorers_who_fail_agility():
    game, site = create_site_with_cards("3♥", FILLER_CARD, explorers=2)
    game.crew[1].armour, game.crew[1].skills["Toughness"] = 4, 35
    draw_first_card(game, site)
    assert [check.skills for check in site.waiting] == [["Agility"]] * 2
    roll_pending_check(game, site, 30)
    roll_pending_check(game, site, 31, 9, 6)
    assert [explorer.wounds for explorer in game.crew] == [0, 9 + 6 - 4 - 3]


def test_forbidden_lore_corrupts_the_drawer_then_those_who_fail_willpower():
    game, site = create_site_with_cards("10♦", FILLER_CARD, difficulty=3)
    draw_first_card(game, site)
    assert [check.skills for check in site.waiting] == [["Willpower"]] * 3
    roll_pending_check(game, site, 21, 4)
    roll_pending_check(game, site, 20)
    roll_pending_check(game, site, 99, 5)
    assert [explorer.corruption for explorer in game.crew] == [3 + 4, 5, 0, 0]


@pytest.mark.parametrize(
    ("card", "skill"),
    [
        ("7♠", "Navigation (Stellar)"),
        ("7♣", "Trade (Astrographer)"),
        ("8♠", "Navigation (Surface)"),
        ("8♣", "Trade (Explorator)"),
        ("9♠", "Medicae"),
        ("10♣", "Forbidden Lore (Xenos)"),
    ],
)
def test_an_insight_card_leaves_the_deck_until_a_gm_restores_it(card, skill):
    game, site = create_site_with_cards(card, FILLER_CARD, difficulty=3)
    draw_first_card(game, site, seat_index=1)
    assert consume_insight_card(game, game.crew[1], [skill]).degrees == 3
    game.dice = ScriptedDice(CARDS.index(card) + 1, fallback_seed=0)
    next_site = OpenSite(name="Another").create_and_post(game)
    run_effects(game, next_site)
    assert next_site.cards[0].card == CARDS[CARDS.index(card) + 1]
    restore_cards(game, CARDS)
    assert game.entities.get_singleton(DiscoveryDeck).taken == []


@pytest.mark.parametrize(("card", "types"), [("Q♠", ["melee", "ranged"]), ("K♣", ["armour"]), ("A♠", ["component"])])
def test_court_cards_give_treasure_with_the_bonus_to_craftsmanship(card, types):
    game, site = create_site_with_cards(card, FILLER_CARD, difficulty=4)
    draw_first_card(game, site, seat_index=2, fallback_seed=1)
    (item,) = game.entities.find_all(TreasureItem)
    assert item.design.type in types
    assert (list(item.request.types), item.request.bonus) == (types, 4)
    assert item.holder == (HOLD_ID if card == "A♠" else game.crew[2].id)


def test_the_red_queen_breaks_only_the_weapons_of_the_drawer_and_neighbours():
    game, site = create_site_with_cards("Q♥", FILLER_CARD, difficulty=4)
    game.dice = ScriptedDice(fallback_seed=2)
    weapons = [
        creation.grant_treasure(game, TreasureRequest(("melee",)), holder=explorer.id)[0] for explorer in game.crew
    ]
    draw_first_card(game, site, fallback_seed=0)
    assert [weapon.broken for weapon in weapons] == [True, True, False, True]
    assert weapons[0].repair_difficulty == -40
    assert "1 unrecorded weapon" in game.crew[0].notes[0]


def test_red_king_reduces_armour_by_location():
    game, site = create_site_with_cards("K♦", FILLER_CARD)
    game.dice = ScriptedDice(fallback_seed=0)
    (armour,) = creation.grant_treasure(game, TreasureRequest(("armour",)), holder=game.crew[0].id)
    armour_points = armour.get_profile().armour
    draw_first_card(game, site, 1, 1)
    damaged_locations = list(armour.armour_lost)
    assert damaged_locations
    assert all(armour.armour_lost[location] == min(2, armour_points[location]) for location in damaged_locations)
    assert len(damaged_locations) + sum(note.count(",") + 1 for note in game.crew[0].notes) == 2


def test_the_red_ace_damages_components():
    game, site = create_site_with_cards("A♥", FILLER_CARD, difficulty=3)
    draw_first_card(game, site, fallback_seed=0)
    assert sum(ComponentCondition.DAMAGED in part.conditions for part in get_flagship(game).components) == 3


@pytest.mark.parametrize("difficulty", [1, 4])
def test_only_a_black_card_exhausts_the_site_and_every_state_can_be_saved(difficulty):
    for card in CARDS:
        game, site = create_site_with_cards(card, "2♦" if card == FILLER_CARD else FILLER_CARD, difficulty=difficulty)
        draw_first_card(game, site, fallback_seed=0)
        assert (site.stage == "exhausted") == is_black(card)
        assert services.can_draw(site) == (not is_black(card) and not site.waiting)
        assert DiscoverySite.deserialize(site.model_dump_json(), DiscoverySite.version) == site
