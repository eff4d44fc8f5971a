"""Tests of Planetary Traits: assignment, End phase income and benefits."""

from collections import Counter

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.errors import UserError
from rules.sector import end_phase, ledger, ownership
from rules.sector.benefits import BattleCircumstances, compute_benefits
from rules.sector.models import list_sector_worlds
from rules.sector.tables import load_trait_tables
from rules.worlds.repository import PlaceLocation, save_world_entity
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.sectors import create_controlled_world, create_system, link_in_sequence


@pytest.fixture
def game():
    return create_game(ScriptedDice(), explorer_count=2)


@pytest.fixture
def legio(game):
    return ownership.create_faction(game, "Legio")


def add_worlds_and_get_benefits(game, faction, *trait_specs):
    for trait_spec in trait_specs:
        create_controlled_world(game, faction, *trait_spec.split(":"))
    return compute_benefits(game, faction)


def run_end_phase(game, *labels):
    phase, effects = end_phase.start_end_phase(game)
    run_effects(game, phase, *effects)
    for label in labels:
        choice = phase.waiting[0]
        resolution.resolve_choice(game, phase, choice, [option.label for option in choice.options].index(label))
    return phase


def test_trait_tables_match_source_lists():
    counts = {"forge": 3, "armoury": 3, "hive": 4, "fortress": 1, "agri": 2, "war": 3, "research": 2, "knight": 3}
    assert Counter(trait.type for trait in load_trait_tables().traits.rows) == counts
    assert {trait.name for trait in load_trait_tables().traits.rows if not trait.active} == {
        "Sacrificial Protocols", "Additional Supplies", "Supply Route", "Mining World", "Paradise World",
        "Bountiful World", "Archaeotech Graveyard", "Technological Archives", "Advanced Production Facilities",
        "Glory and Honour",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("trait", "kinds"),
    [
        ("dedicated-production", ["warhound", "reaver", "warbringer-nemesis", "warlord", "", ""]),
        ("favoured-scion", ["questoris", "questoris", "cerastus", "cerastus", "", ""]),
    ],
)
def test_trait_sub_roll_sets_speciality(game, trait, kinds):
    game.dice = ScriptedDice(1, 2, 3, 4, 5, 6)
    named_worlds = [ownership.register_world(game, create_system(game, f"Star {face}")) for face in range(6)]
    for named_world in named_worlds:
        ownership.set_trait(game, named_world, trait)
    assert [named_world.world.speciality for named_world in named_worlds] == kinds


def test_type_change_removes_trait_and_only_war_world_rerolls(game, legio):
    named_world = ownership.register_world(game, create_system(game, "Fields"))
    game.dice = ScriptedDice(2, 1, 2, 3, 4, 3)
    ownership.set_world_type(game, named_world, "agri")
    ownership.set_controller(game, named_world, legio)
    ownership.set_world_type(game, named_world, "agri")
    assert (named_world.world.trait, named_world.world.bounty) == ("bountiful-world", 100)
    ownership.set_world_type(game, named_world, "ravaged")
    assert (named_world.world.trait, named_world.world.bounty) == ("", 0)
    ownership.set_world_type(game, named_world, "war")
    assert named_world.world.trait == "archaeotech-graveyard"
    ownership.set_world_type(game, named_world, "hive")
    assert named_world.world.trait == ""
    with pytest.raises(UserError, match="Garrison is for the type Fortress World"):
        ownership.set_trait(game, named_world, "garrison")


def test_a_player_chooses_their_home_worlds_trait_once(game, legio):
    named_world, legio.player = ownership.register_world(game, create_system(game, "Home")), game.crew[0].id
    ownership.set_home_world(game, legio, named_world)
    ownership.set_world_type(game, named_world, "hive")
    game.user_id = 102
    with pytest.raises(UserError, match="player of Legio"):
        ownership.choose_trait(game, named_world, "mining-world")
    game.user_id = 101
    ownership.choose_trait(game, named_world, "mining-world")
    with pytest.raises(UserError, match="chosen already"):
        ownership.choose_trait(game, named_world, "supply-route")
    assert named_world.world.trait == "mining-world"


def test_sector_world_tracks_planet_name_and_visibility(game):
    system = create_system(game, "Hesper")
    planet = next(place for place in system.places if place.body)
    ownership.register_world(game, PlaceLocation(system, planet))
    assert list_sector_worlds(game, gm=False) == []
    planet.name, planet.revealed = "Hesper Prime", True
    save_world_entity(game, system)
    assert [named_world.name for named_world in list_sector_worlds(game, gm=False)] == ["Hesper Prime"]
    system.places.remove(planet)
    save_world_entity(game, system)
    assert list_sector_worlds(game, gm=True) == []


def test_dedicated_production_discounts_30_once_per_titan_kind(game, legio):
    benefits = add_worlds_and_get_benefits(
        game, legio, *["dedicated-production:warhound"] * 2, "dedicated-production:reaver"
    )
    assert [benefits.get_price("titan", 180, kind) for kind in ("warhound", "reaver", "warlord")] == [150, 150, 180]
    assert [benefits.get_repair_price(3, 6, kind) for kind in ("warhound", "warlord")] == [18, 36]
    assert benefits.get_price("titan_weapon", 20, "warhound") == 20


def test_two_archives_discount_upgrades_by_10_to_minimum_of_5(game, legio):
    benefits = add_worlds_and_get_benefits(game, legio, *["technological-archives"] * 2)
    assert [benefits.get_price("upgrade", cost) for cost in (30, 15, 10, 3)] == [20, 5, 5, 3]


def test_favoured_scion_discounts_5_once_per_knight_kind(game, legio):
    benefits = add_worlds_and_get_benefits(game, legio, *["favoured-scion:cerastus"] * 2, "favoured-scion:questoris")
    assert [benefits.get_price("scion", 85, kind) for kind in ("cerastus", "questoris", "")] == [80, 80, 85]
    assert [benefits.get_price("scion_weapon", cost, "cerastus") for cost in (15, 5)] == [10, 5]


def test_weapon_stores_count_once_and_discount_scion_weapons_only_for_household(game, legio):
    benefits = add_worlds_and_get_benefits(game, legio, *["weapon-stores"] * 2)
    assert [benefits.get_price("titan_weapon", cost) for cost in (40, 15)] == [30, 10]
    assert benefits.get_price("extra_scion_weapon", 15) == 15
    legio.household = True
    assert [add_worlds_and_get_benefits(game, legio).get_price("extra_scion_weapon", cost) for cost in (15, 8)] == [
        10,
        5,
    ]


@pytest.mark.parametrize(
    ("trait", "perk", "of_two"),
    [
        ("adapt-and-evolve", "enemy_weapon", 1),
        ("portable-bulwark", "ground_assets", 3),
        ("remembrancer-scholarum", "battle_honour", 1),
        ("noble-scholarum", "tested_crews", 5),
        ("annals-of-war", "kill_experience", 1),
        ("expert-training", "training", 1),
        ("additional-supplies", "limited_uses", 2),
    ],
)
def test_an_active_trait_counts_once_and_a_passive_one_for_each_world(game, legio, trait, perk, of_two):
    assert add_worlds_and_get_benefits(game, legio, trait, trait).get_total(perk) == of_two


@pytest.mark.parametrize(
    ("place", "defending", "expected"),
    [(0, True, (500, 2, 30)), (1, True, (0, 2, 30)), (2, True, (0, 0, 20)), (0, False, (0, 0, 30))],
)
def test_garrison_and_preservation_teams_apply_within_one_link(game, legio, place, defending, expected):
    systems = link_in_sequence(game, create_system(game, "A"), create_system(game, "B"), create_system(game, "C"))
    create_controlled_world(game, legio, "garrison", system=systems[0])
    planet = next(candidate for candidate in systems[0].places if candidate.body)
    create_controlled_world(game, legio, "preservation-teams", system=PlaceLocation(systems[0], planet))
    faction_benefits = compute_benefits(game, legio, BattleCircumstances(systems[place].id, defending))
    assert (
        faction_benefits.get_total("battlegroup"),
        faction_benefits.get_total("stratagems"),
        faction_benefits.own_salvage,
    ) == expected


def test_battle_result_adds_salvage_and_honour_and_rolls_once_per_banner(game, legio):
    add_worlds_and_get_benefits(game, legio, "adapt-and-evolve", "remembrancer-scholarum", "expert-training")
    add_worlds_and_get_benefits(game, legio, *["advanced-production-facilities"] * 2)
    graveyard_world = create_controlled_world(game, legio, "archaeotech-graveyard").world
    game.dice, banners = ScriptedDice(3, 3, 2, 4, 4), {"questoris": 2, "cerastus": 1, "acastus": 1}
    ledger.record_battle_result(
        game,
        legio,
        BattleCircumstances(graveyard_world.system, True, graveyard_world.id),
        lost=False,
        own_losses=400,
        enemy_losses=300,
        banners=banners,
    )
    assert (legio.armoury, legio.honour) == (140 + 45, 1)
    assert game.events[-5].roll.total == 4
    assert [event.result for event in game.events[-4:]] == ["a new Scion", "nothing", "a new Scion", "nothing"]
    game.dice = ScriptedDice(1)
    ledger.record_battle_result(
        game,
        legio,
        BattleCircumstances(graveyard_world.system, False, graveyard_world.id),
        lost=True,
        own_losses=400,
        enemy_losses=0,
        banners={},
    )
    assert (legio.armoury, legio.honour) == (185 + 80, 1)


def test_crew_and_seneschal_rolls_give_expected_ranks(game, legio):
    add_worlds_and_get_benefits(game, legio, "noble-scholarum", "glory-and-honour")
    legio.household, game.dice = True, ScriptedDice(5, 6, 2, 3, 5, 6)
    for roll in [ledger.roll_crew] * 2 + [ledger.roll_seneschal] * 4:
        roll(game, legio)
    results = [event.result for event in game.events[-6:]]
    assert (results[0], results[1] != "Tested") == ("Tested", True)
    assert results[2:] == ["Tested", "Seasoned", "Seasoned", "Hardened"]


def test_an_end_phase_pays_each_passive_trait(game, legio):
    for trait in ("mining-world", "mining-world", "paradise-world", "paradise-world", "archaeotech-graveyard"):
        create_controlled_world(game, legio, trait, armoury=10, honour=1)
    create_controlled_world(game, legio, "bountiful-world").world.bounty = 140
    game.dice = ScriptedDice(1, 2, 3, 6, 6, 6)
    run_end_phase(game)
    assert (legio.armoury, legio.honour) == (50 + 60 + 180 + 100 + 140, 5 + 2)


def test_production_rush_doubles_income_then_permanently_reduces_it_by_150(game, legio):
    create_controlled_world(game, legio, "sacrificial-protocols", armoury=250)
    choices = ["Production Rush"], ["No rush"], ["Production Rush"], []
    incomes = [run_end_phase(game, *labels).statements[0].sum_field("armoury") for labels in choices]
    assert (incomes, legio.armoury) == ([500, 100, 200, 0], 800)


def test_supply_route_is_one_per_faction_repair_only_and_expires(game, legio):
    ally = ownership.create_faction(game, "Ally")
    add_worlds_and_get_benefits(game, legio, *["supply-route"] * 3)
    phase = run_end_phase(game, "Legio")
    assert [option.label for option in phase.waiting[0].options] == ["Ally", "Nobody"]
    resolution.resolve_choice(game, phase, phase.waiting[0], 0)
    assert (phase.over, legio.supply, ally.supply, ally.armoury) == (True, 100, 100, 0)
    with pytest.raises(UserError, match="needs 20 Armoury"):
        ledger.record_purchase(game, ally, "upgrade", 20, "", "An upgrade")
    ledger.record_repair(game, ally, 5, 6)
    assert run_end_phase(game, *["Nobody"] * 3).statements[1].lapsed == 40
    assert (ally.supply, ally.armoury) == (0, 0)


def test_two_adapt_and_evolve_worlds_salvage_one_weapon_and_15_per_cent(game, legio):
    add_worlds_and_get_benefits(game, legio, *["adapt-and-evolve"] * 2)
    ledger.record_battle_result(
        game, legio, BattleCircumstances(), lost=True, own_losses=0, enemy_losses=1000, banners={}
    )
    assert legio.armoury == 150
    assert sum("one enemy weapon" in getattr(event, "text", "") for event in game.events) == 1


def test_trait_benefits_current_controller_only(game, legio):
    named_world, enemy = create_controlled_world(game, legio, "paradise-world"), ownership.create_faction(game, "Enemy")
    ownership.set_home_world(game, legio, named_world)
    ownership.set_controller(game, named_world, enemy)
    run_end_phase(game)
    assert (legio.honour, enemy.honour) == (0, 1)


def test_two_factions_cannot_supply_same_recipient(game, legio):
    ally = ownership.create_faction(game, "Ally")
    create_controlled_world(game, legio, "supply-route")
    create_controlled_world(game, ally, "supply-route")
    assert [option.label for option in run_end_phase(game, "Ally").waiting[0].options] == ["Legio", "Nobody"]


def test_a_world_with_no_income_is_not_asked_to_rush(game, legio):
    create_controlled_world(game, legio, "sacrificial-protocols")
    assert run_end_phase(game).over


def test_purchase_with_possible_discount_requires_kind(game, legio):
    add_worlds_and_get_benefits(game, legio, "dedicated-production:warhound")
    legio.armoury = 500
    with pytest.raises(UserError, match=r"Give the kind.*Warhound"):
        ledger.record_purchase(game, legio, "titan", 180, "", "A Titan")
    with pytest.raises(UserError, match="Give the kind"):
        ledger.record_repair(game, legio, 2, 6)
    ledger.record_purchase(game, legio, "titan", 180, "warhound", "A Titan")
    ledger.record_purchase(game, legio, "titan", 300, "other", "A Titan")
    assert legio.armoury == 50
