import pytest

from rules.campaign.engine import run_effects
from rules.discovery import services
from rules.discovery.models import SitePhenomenon
from rules.discovery.projections import list_visible_sites
from rules.ships.checks import list_check_modifiers
from rules.ships.models import get_flagship
from rules.treasure import repairs
from rules.treasure.generator import ItemDesign
from rules.treasure.models import TreasureItem
from tests.support.dice import ScriptedDice
from tests.support.sites import create_site_with_cards, draw_first_card, roll_pending_check, run_analysis


def create_site_with_phenomena(*phenomenon_ids, cards=("J♠", "J♥"), variant="", **options):
    game, site = create_site_with_cards(*cards, **{"explorers": 1} | options)
    site.phenomena = [SitePhenomenon(id=phenomenon_id, variant=variant) for phenomenon_id in phenomenon_ids]
    return game, site


def run_day_at_site(game, site):
    site.waiting = []
    run_effects(game, site, *services.spend_day(game, site))


def get_first_check_modifier(game, site):
    check = site.waiting[0]
    return sum(modifier.value for modifier in list_check_modifiers(game, check, check.skills[0]))


@pytest.mark.parametrize(
    ("card", "names"),
    [
        ("8♥", ["Temperature", "Rage of storms", "Atmospheric rot", "Corruptive rain", "Chemical rivers"]),
        ("7♦", ["Strange gravity", "Baleful stars", "Irradiated", "Endless night", "Warp touched"]),
    ],
)
def test_each_face_of_the_d5_gives_its_phenomenon(card, names):
    for face, name in enumerate(names, 1):
        game, site = create_site_with_cards(card, "J♠")
        draw_first_card(game, site, face, fallback_seed=0)
        assert site.phenomena[0].name.startswith(name)


def test_duplicate_phenomenon_is_rerolled_and_phenomena_persist_after_redeal():
    game, site = create_site_with_phenomena("storms", cards=("8♥", "J♠"))
    draw_first_card(game, site, 2, 4, fallback_seed=0)
    run_effects(game, site, *services.redeal_cards(game, site))
    assert [phenomenon.id for phenomenon in site.phenomena] == ["storms", "rain"]


@pytest.mark.parametrize(("phenomenon", "analysis", "pitfall"), [("storms", 10, -20), ("temperature", 10, -40)])
def test_weather_penalizes_ground_tests_but_not_the_scan(phenomenon, analysis, pitfall):
    game, site = create_site_with_phenomena(phenomenon, cards=("3♥", "J♠"))
    run_effects(game, site, *services.leave_site(game, site))
    run_effects(game, site, *services.revisit_site(game, site))
    assert get_first_check_modifier(game, site) == -20 + 15
    services.join_team(game, site, game.crew[0])
    run_analysis(game, site, 0, 99)
    assert site.last.target == analysis
    draw_first_card(game, site)
    assert get_first_check_modifier(game, site) == pitfall


def test_baleful_stars_cost_morale_each_visit_and_hinder_command_and_willpower():
    game, site = create_site_with_cards("7♥", "10♥", "J♠", explorers=1, difficulty=3)
    get_flagship(game).morale = 75
    draw_first_card(game, site, 2, 4)
    assert get_flagship(game).morale == 75 - 3 * 4
    assert [term.value for term in site.waiting[0].skill_modifiers["Command"]] == [-30]
    roll_pending_check(game, site, 1, target=90)
    draw_first_card(game, site)
    assert get_first_check_modifier(game, site) == -60
    roll_pending_check(game, site, 1, target=90)
    run_effects(game, site, *services.leave_site(game, site))
    game.dice = ScriptedDice(1)
    run_effects(game, site, *services.revisit_site(game, site))
    assert get_flagship(game).morale == 75 - 3 * 4 - 3


def test_rain_tests_the_team_after_a_days_analysis_but_not_after_hours():
    game, site = create_site_with_phenomena("rain", explorers=3, team=[0, 1])
    run_analysis(game, site, 0, 99)
    assert not site.waiting
    run_analysis(game, site, 1, 99)
    roll_pending_check(game, site, 30)
    roll_pending_check(game, site, 31)
    assert ([explorer.corruption for explorer in game.crew], site.waiting) == ([0, 1, 0], [])


def test_chemicals_apply_once_per_visit_before_draw_and_penalize_agility():
    game, site = create_site_with_phenomena("chemicals", cards=("3♥", "J♠"))
    draw_first_card(game, site)
    assert not site.draws
    roll_pending_check(game, site, 31, 7, 8, 1)
    assert game.crew[0].characteristic_damage == {"Ag": 15}
    assert game.crew[0].find_condition("numbed")
    assert get_first_check_modifier(game, site) == -20  # the damage lowers the base target
    roll_pending_check(game, site, 1)
    draw_first_card(game, site)
    assert site.stage == "exhausted"


def test_rot_reduces_armour_each_day():
    game, site = create_site_with_phenomena("rot")
    game.crew[0].armour, game.dice = 5, ScriptedDice(fallback_seed=0)
    for expected_armour in 3, 1, 0:
        run_day_at_site(game, site)
        assert game.crew[0].armour == expected_armour
    assert sum("less reliable" in note for note in game.crew[0].notes) == 1


def test_endless_day_doubles_the_fatigue_of_radiation_which_can_be_fatal():
    game, site = create_site_with_phenomena("radiation", "endless", variant="day")
    for fatigue, is_dying in (2, False), (3, True):  # a collapse leaves Fatigue at the Toughness Bonus
        run_day_at_site(game, site)
        roll_pending_check(game, site, 99, target=35)
        assert (game.crew[0].fatigue, bool(game.crew[0].find_condition("dying"))) == (fatigue, is_dying)


@pytest.mark.parametrize(("variant", "days", "penalty"), [("night", 7, 0), ("night", 8, -20), ("day", 8, 0)])
def test_endless_night_penalty_starts_after_seven_days(variant, days, penalty):
    game, site = create_site_with_phenomena("endless", variant=variant, cards=("10♥", "J♠"))
    site.hours = days * 24
    draw_first_card(game, site)
    assert get_first_check_modifier(game, site) == -20 + penalty


def test_world_lists_visible_sites_with_phenomena_scaled_by_difficulty():
    game, site = create_site_with_phenomena("warp", difficulty=3)
    site.world = "system.planet"
    ((phenomenon,),) = [projection.phenomena for projection in list_visible_sites(game, "system.planet")]
    assert "+3 Psy Rating, and +30" in phenomenon.summary
    assert list_visible_sites(game, "system.moon") == list_visible_sites(game, "") == []
    site.stage = "rumour"
    assert list_visible_sites(game, "system")[0].phenomena == ()
    site.stage = "secret"
    assert list_visible_sites(game, "system") == []


@pytest.mark.parametrize("variant", ["low", "high"])
def test_low_and_high_gravity_require_no_test(variant):
    game, site = create_site_with_phenomena("gravity", variant=variant)
    run_day_at_site(game, site)
    assert not site.waiting


def test_zero_gravity_tests_agility_once_a_visit_and_causes_no_damage():
    game, site = create_site_with_phenomena("gravity", variant="zero")
    run_day_at_site(game, site)
    roll_pending_check(game, site, 99)
    assert (site.last.target, game.crew[0].wounds, game.crew[0].conditions[0].id) == (50 - 20, 0, "prone")
    run_day_at_site(game, site)
    assert not site.waiting


@pytest.mark.parametrize(("grade", "qualities"), [("good", ()), ("common", ("Unreliable",))])
def test_rot_makes_a_gun_one_step_less_reliable_until_it_is_restored(grade, qualities):
    game, site = create_site_with_phenomena("rot")
    gun = game.entities.add(TreasureItem(design=ItemDesign("ranged", "rifle", grade), holder=game.crew[0].id))
    original_profile = gun.get_profile()
    run_day_at_site(game, site)
    run_day_at_site(game, site)
    assert gun.get_profile().weapon.qualities == qualities
    repairs.restore_item(game, gun)
    assert gun.get_profile() == original_profile
