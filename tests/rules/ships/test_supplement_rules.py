"""The special rules of the supplements' hulls and components, outside a battle."""

import pytest

from rules.books import ALL_BOOKS, Book
from rules.campaign.engine import run_scene
from rules.decisions import SkillCheck
from rules.effects import AdvanceDays
from rules.endeavours.models import EndeavourLedger
from rules.errors import UserError
from rules.psychic import focus
from rules.psychic.area import Area, CharacterReference
from rules.ships import homebrew, outfitting, travel
from rules.ships.attack_effects import ResolveHits, WeaponShot
from rules.ships.component_actions import order_component_action
from rules.ships.component_effects import InflictConditions
from rules.ships.components import Component
from rules.ships.effects import ChangeCrewPopulation
from rules.ships.models import create_empty_ship, get_flagship
from rules.ships.paper_ships import parse_paper_ship
from rules.ships.stats import ShipStat
from rules.ships.tables import ComponentKind, load_component_table, load_hull_table
from rules.skill_tests import SHIP_TEST_TAG, SkillTestRequest, roll_test
from rules.stations import Station, post_officer
from rules.treasure import inventory, manual_entry, ship_installation
from rules.warp import navigation
from rules.worlds.hazards import ApplyHazardPenalty
from tests.support.decisions import choose_option, roll_crew_check
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.ships import get_gauge_values


def add_component(game, type_id, **fields):
    return get_flagship(game).add_component(Component(base=type_id, **fields))


def start_action(game, type_id, action_id, *faces):
    component, game.dice = add_component(game, type_id), ScriptedDice(*faces)
    return run_scene(game, "Use", *order_component_action(game, get_flagship(game), component.number, action_id))


@pytest.mark.parametrize(
    ("type_id", "mode_number", "stat", "tag", "expected"),
    [
        ("mezoa_theta", 0, "manoeuvrability", "", 5),
        ("cypra_2", 0, "enemy_augury", "", -15),
        ("belecane_field", 0, "warp_roll", "", -2),
        ("albanov_1", 0, "warp_roll", "", 2),
        ("clemency", 0, "crew_loss", "depressurisation", -4),
        ("clemency", 0, "crew_loss", "", 0),
        ("clan_kin", 0, "morale_loss", "", -1),
        ("x470", 0, "enemy_shooting", "", 5),
        ("shadowblind", 0, "achievement", "criminal", 75),
        ("empyrean_mantle", 0, "enemy_augury", "silent_running", -20),
        ("empyrean_mantle", 0, "enemy_augury", "", 0),
        ("reinforced_prow", 0, "armour", "fore", 2),
        ("arboretum", 0, "max_stores", "", 180),
        ("cogitator_interlink", 0, "crew_rating", "", 5),
        ("conversion_matrix", 5, "speed", "", 5),
        ("field_bracing", 3, "max_hull", "", 6),
        ("flak_turrets", 1, "detection", "", -10),
        ("lux_net", 1, "power", "", 10),
        ("lux_net", 1, "speed", "", -8),
        ("jammer", 1, "enemy_augury", "focused_augury", -20),
        ("spacedock_piers", 0, "repair_purchase", "", 10),
        ("suspension_chambers", 1, "max_population", "", -50),
        ("asteroid_mining", 1, "achievement", "trade", 200),
    ],
)
def test_component_changes_stat(type_id, mode_number, stat, tag, expected):
    game = create_game()
    before = get_flagship(game).get_stat(ShipStat(stat), tag)
    add_component(game, type_id, mode_number=mode_number)
    assert get_flagship(game).get_stat(ShipStat(stat), tag) - before == expected


@pytest.mark.parametrize(
    ("type_id", "skill", "tag", "expected"),
    [
        ("warp_antenna", "Awareness", "astronomican", 20),
        ("warp_antenna", "Awareness", "", 0),
        ("warp_sextant", "Perception", "warp_steering", 20),
        ("warp_sextant", "Navigation (Warp)", "warp_steering", 20),
        ("albanov_1", "Perception", "warp_exit", 10),
        ("repulsor_shield", "Navigation (Stellar)", "nebula", 10),
        ("x470", "Scrutiny", "active_augury", 15),
        ("flag_bridge", "Pilot (Space Craft)", "", 5),
        ("las_burner", "Command", "boarding", 5),
        ("manufactorum", "Tech-Use", "repair", 10),
        ("medicae_deck", "Medicae", "", 20),
        ("cypra_2", "Pilot (Space Craft)", "silent_running", 15),
    ],
)
def test_component_modifies_test(type_id, skill, tag, expected):
    game, request = create_game(), SkillTestRequest(skill, base_target=30, tags=[SHIP_TEST_TAG, tag])
    before = roll_test(game, request).result.target
    add_component(game, type_id)
    assert roll_test(game, request).result.target - before == expected


@pytest.mark.parametrize(
    ("type_id", "craftsmanship", "faces", "expected"),
    [
        ("markov_1", "common", [2], 26),
        ("markov_2", "common", [9], 31),
        ("miloslav_g", "common", [], 20),
        ("albanov_1", "common", [], 80),
        ("starcharts", "common", [3], 37),
        ("starcharts", "good_space", [3], 32),
    ],
)
def test_component_changes_a_trip_of_40_days(type_id, craftsmanship, faces, expected):
    game = create_game(ScriptedDice(*faces))
    add_component(game, type_id, craftsmanship=craftsmanship)
    assert travel.adjust_trip_days(game, get_flagship(game), 40) == expected


@pytest.mark.parametrize(
    ("craftsmanship", "stat", "expected"), [("poor", "warp_roll", -1), ("best", "achievement", 50)]
)
def test_starchart_craftsmanship(craftsmanship, stat, expected):
    game = create_game()
    add_component(game, "starcharts", craftsmanship=craftsmanship)
    assert get_flagship(game).get_stat(ShipStat(stat), "exploration") == expected


def test_arboretum_doubles_the_three_months_of_an_armageddon():
    ship = create_empty_ship("Test", load_hull_table()["armageddon"])
    assert ship.get_gauge_maximum("stores_days") == 90
    ship.add_component(Component(base="arboretum"))
    assert ship.get_gauge_maximum("stores_days") == 180


@pytest.mark.parametrize(("roll", "expected"), [(40, (True, 1)), (41, (False, 0))])
def test_lux_net_adds_a_degree_but_no_chance(roll, expected):
    game = create_game()
    add_component(game, "lux_net", mode_number=1)
    result = roll_test(game, SkillTestRequest("Tech-Use", base_target=30, tags=[SHIP_TEST_TAG, "repair"]), roll).result
    assert (result.passed, result.degrees) == expected  # the Combat Bridge gives +10


@pytest.mark.parametrize(
    ("type_id", "degrees", "faces", "expected_hull"),
    [
        ("stygies", 1, [10, 10], 26),  # 24 less Armour 15
        ("mezoa_macrocannons", 1, [10, 10], 27),  # 26 less Armour 18
        ("star_flare", 2, [1, 1], 27),  # two hits, past Armour
        ("energy_drain", 3, [], 35),
        ("disruption_macrocannons", 1, [10, 10], 35),
    ],
)
def test_weapon_rule_sets_damage(type_id, degrees, faces, expected_hull):
    game = create_game(ScriptedDice(*faces))
    run_scene(
        game, "Hit", ResolveHits(shots=[WeaponShot(weapon=Component(base=type_id).weapon, degrees=degrees)], shields=0)
    )
    assert get_flagship(game).hull_integrity == expected_hull


@pytest.mark.parametrize(("mode_number", "expected"), [(0, (6, 20)), (1, (8, 10))])
def test_energy_drain_takes_speed_or_manoeuvrability(mode_number, expected):
    game = create_game()
    ship, weapon = get_flagship(game), Component(base="energy_drain", mode_number=mode_number).weapon
    ship.battle = "battle"
    run_scene(game, "Hit", ResolveHits(shots=[WeaponShot(weapon=weapon, degrees=1)], shields=0))
    assert (ship.get_stat(ShipStat.SPEED), ship.get_stat(ShipStat.MANOEUVRABILITY)) == expected


@pytest.mark.parametrize(("launched_count", "expected"), [(0, ["unpowered"]), (1, ["depressurised", "unpowered"])])
def test_open_lathe_bay_is_depressurised_without_power(launched_count, expected):
    game = create_game()
    bay, get_flagship(game).battle = add_component(game, "lathe_bay"), "battle"
    del bay.squadrons[:launched_count]
    run_scene(game, "Hit", InflictConditions(component=bay.number, conditions=["unpowered"]))
    assert bay.conditions == expected


def test_grav_repulsors_reduce_asteroid_damage():
    game = create_game(ScriptedDice(5, 5, 5, 5))
    add_component(game, "grav_repulsors", mode_number=3)
    check = SkillCheck(prompt="Steer", skills=["Agility"], aboard=True, failed=[ApplyHazardPenalty(of="asteroids")])
    roll_crew_check(game, run_scene(game, "Rocks", check), 70)
    assert get_flagship(game).hull_integrity == 35 - (24 - 3 - 18)


def test_cold_quarters_cancel_one_loss_a_session():
    game = create_game()
    quarters = add_component(game, "cold_quarters")
    for expected in (100, 93):
        quarters.mode_number = 1
        run_scene(game, "Loss", ChangeCrewPopulation(lose=7))
        assert get_flagship(game).population == expected


def test_euphoric_sustainer_costs_10_morale_for_a_day():
    game = create_game()
    ship, number = get_flagship(game), add_component(game, "euphoric").number
    for mode_number, expected in (1, 110), (0, 90):
        outfitting.set_component_mode(game, ship, number, mode_number)
        assert ship.morale == expected
    with pytest.raises(UserError, match="cannot have that setting"):
        outfitting.set_component_mode(game, ship, number, 0)
    run_scene(game, "Wait", AdvanceDays(days=1))
    assert ship.morale == 100


def test_cloudmining_gives_morale_and_stores():
    game = create_game()
    ship = get_flagship(game)
    ship.morale, ship.stores_days = 80, 100
    start_action(game, "cloudmining", "mine_for_stores", 5, 4)
    assert (ship.morale, ship.stores_days) == (84, 100 - 10 + 30)


def test_plasma_scoop_costs_1d5_hull_for_each_degree_of_failure():
    game = create_game()
    roll_crew_check(game, start_action(game, "plasma_scoop", "scoop", 2, 3), 70)
    assert get_gauge_values(get_flagship(game)) == (30, 95, 95)


def test_refinery_gives_100_points_and_10_power_for_a_year():
    game = create_game()
    ship, scene = get_flagship(game), start_action(game, "plasma_refinery", "refine")
    roll_crew_check(game, scene, 60)
    roll_crew_check(game, scene, 60)
    assert game.entities.get_singleton(EndeavourLedger).held_points == 100
    for days, expected in (364, 55), (1, 45):
        run_scene(game, "Wait", AdvanceDays(days=days, supplied=True))
        assert ship.get_stat(ShipStat.POWER) == expected


@pytest.mark.parametrize(("roll", "expected"), [(89, ""), (90, "destroyed")])
def test_refinery_destroys_the_ship_on_5_degrees(roll, expected):
    game = create_game()
    get_flagship(game).crew_rating = 10
    roll_crew_check(game, start_action(game, "plasma_refinery", "refine"), roll)
    assert get_flagship(game).fate == expected


@pytest.mark.parametrize(
    ("type_id", "action_id", "skill", "difficulty"),
    [
        ("salvage_systems", "salvage", "Tech-Use", -10),
        ("mimic_engine", "mimic", "Perception", 10),
        ("witch_augur", "sense_ships", "Awareness", 0),
        ("chameleon_hull", "change_markings", "Tech-Use", -10),
        ("warp_gate_map", "find_gate", "Navigation (Stellar)", 0),
        ("warp_gate_map", "cross_gate", "Navigation (Stellar)", -20),
    ],
)
def test_action_requests_its_test(type_id, action_id, skill, difficulty):
    [check] = start_action(create_game(), type_id, action_id).waiting
    assert (check.skills[0], check.difficulty) == (skill, difficulty)


def create_psyker_game():
    game = create_game(explorer_count=1)
    psyker = game.crew[0]
    psyker.profile.psy_rating, psyker.wounds_max = 4, 12
    psyker.profile.characteristics.update(WP=40, T=30)
    return game, psyker


def get_sending_target(game, psyker):
    use = focus.PowerUse(psyker=CharacterReference(explorer=psyker.id), entry="Astrotelepathy")
    return roll_test(game, focus.plan_focus(Area(game), psyker, use).request, 50).result.target


def test_choir_chambers_and_null_bay_modify_focus_power():
    game, psyker = create_psyker_game()
    add_component(game, "choir_chambers")
    assert get_sending_target(game, psyker) == 40 + 20 + 10
    choose_option(game, start_action(game, "null_bay", "confine"), "Confine")
    assert (get_sending_target(game, psyker), get_flagship(game).morale) == (10, 97)


def test_warp_disruptor_hurts_its_psyker_and_hinders_astropathy_for_a_day():
    game, psyker = create_psyker_game()
    scene = start_action(game, "warp_disruptor", "disrupt", 30, 2, 3)
    choose_option(game, scene, "Connect")
    assert (psyker.wounds, get_sending_target(game, psyker)) == (5, 60 - 20)
    run_scene(game, "Wait", AdvanceDays(days=1))
    assert get_sending_target(game, psyker) == 60


@pytest.mark.parametrize(("wounds", "expected"), [(6, 0), (12, 5)])
def test_recovery_chambers_heal_daily(wounds, expected):
    game, explorer = create_psyker_game()
    explorer.wounds = wounds
    add_component(game, "recovery_chambers")
    run_scene(game, "Wait", AdvanceDays(days=1))
    assert explorer.wounds == expected  # twice Toughness Bonus 3, then 1 of natural healing


def test_every_catalogue_weapon_can_be_entered_as_homebrew():
    for row in load_component_table().rows:
        if not (profile := row.weapon or row.launcher):
            continue
        numbers = {"Power": row.sizes[0].power, "Space": row.sizes[0].space, "Ship Points": row.points}
        labels = {"torpedo_tubes": "strength capacity", "landing_bay": "strength", "nova_cannon": "damage range"}
        fields = labels.get(row.kind, "strength damage crit range").split()
        numbers |= {field: getattr(profile, field) or "-" for field in fields}
        text = ", ".join(f"{label} {value}" for label, value in numbers.items())
        part = homebrew.add_homebrew_component(create_game(), "Copy", row.kind, row.origin, text, "Rule: as printed")
        copy = part.weapon or part.launcher
        assert [getattr(copy, field) for field in fields] == [getattr(profile, field) for field in fields], row.id


def test_homebrew_strength_can_be_dice():
    text = "Power 4, Space 4, Strength 1d5+1, Damage 1d10+4, Crit 6, Range 5"
    weapon = homebrew.add_homebrew_component(
        create_game(), "Gunz", ComponentKind.MACROBATTERY, "standard", text, ""
    ).weapon
    assert (weapon.strength_dice, weapon.strength) == ("1d5+1", 6)


def test_manual_entry_rejects_a_component_of_a_disabled_book():
    game = create_game()
    assert "Brig" not in manual_entry.get_designs_by_name(game.campaign.enabled_books)
    with pytest.raises(UserError, match="Battlefleet Koronus, which is switched off"):
        manual_entry.add_manual_item(game, manual_entry.build_item("Brig"), None)


@pytest.mark.parametrize(("books", "expected"), [([], [2, 2]), ([Book.BATTLEFLEET_KORONUS], [1, 3])])
def test_treasure_craftsmanship_changes_power(books, expected):
    game = create_game()
    game.campaign.books += books
    item = manual_entry.add_manual_item(game, manual_entry.build_item("Luxury Passenger Quarters", grade="best"), None)
    ship = get_flagship(game)
    component = ship.add_component(ship_installation.take_from_hold(item, ship, game.campaign.enabled_books))
    best_power = component.get_size(ship.hull.hull_class).power
    inventory.set_craftsmanship(game, item, "poor")
    assert [best_power, component.get_size(ship.hull.hull_class).power] == expected


def test_pasted_list_has_craftsmanship_and_totals():
    game = create_game()
    game.campaign.books = list(ALL_BOOKS)
    text = (
        "Sword-class\nSpeed: 9, Detection +25, Manoeuvrability \N{MINUS SIGN}5\nPower 4, Space 38/42, Armour +1\n"
        "Hull Integrity 20/38\nBest craftsmanship Deep Void\nSunsear Laser Battery (Good, Range +1)\n"
        "Poor Mars Macrocannons"
    )
    parsed = parse_paper_ship(game, text, {})
    assert [component.craftsmanship for component in parsed.ship.components] == [
        "best",
        "good_range",
        "poor_damage_range",
    ]
    assert parsed.ship.adjustments == {"speed": 1, "manoeuvrability": -25, "space": 2, "max_hull": 3}
    assert (parsed.ship.hull_integrity, parsed.unread_entries) == (20, ["Power 4", "Armour +1"])


def test_posted_navigator_takes_the_mimic_engine_test():
    game = create_game(explorer_count=2)
    post_officer(game, Station.NAVIGATOR, game.crew[1])
    assert start_action(game, "mimic_engine", "mimic").waiting[0].only == [game.crew[1].id]


def test_crew_steers_with_the_cogitator_interlink_and_the_warp_sextant():
    game = create_game()
    add_component(game, "cogitator_interlink")
    add_component(game, "warp_sextant")
    assert navigation._resolve_secret_test(game, "Perception", [], "test").target == 30 + 5 + 20
