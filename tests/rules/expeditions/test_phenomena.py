"""Tests of lasting phenomena, psychic modifiers and the complications that reach the ship."""

import pytest

from rules.battle.models import Battle
from rules.campaign.engine import run_scene
from rules.dice import Dice
from rules.discovery.models import DiscoverySite, SitePhenomenon
from rules.effects import ChangeHarmTrack
from rules.expeditions import encounters, tables
from rules.expeditions.event_effects import choose_variant
from rules.ships.models import Ship, get_flagship
from rules.skills import Modifier
from rules.treasure.armoury import add_named_item
from rules.worlds import generator
from rules.worlds.models import SystemFeature
from rules.worlds.psychic_modifiers import PsychicModifiers, get_psychic_modifiers
from rules.worlds.repository import save_world_entity
from rules.worlds.surroundings import set_ship_location
from tests.support.colonies import advance_days
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, trigger_hazard
from tests.support.factories import create_game


@pytest.fixture
def game():
    return create_game(explorer_count=2)


@pytest.fixture
def expedition(game):
    """An expedition whose team is only the first explorer."""
    expedition = create_posted_expedition(game)
    expedition.team, expedition.team_chosen, expedition.setting.in_force = [game.crew[0].id], True, []
    return expedition


def add_open_site(game, phenomenon):
    site = DiscoverySite(name="Vault", difficulty=3, stage="open", team=[game.crew[0].id], phenomena=[phenomenon])
    return game.entities.add(site)


def test_warp_touched_expedition_modifies_only_its_team(game, expedition):
    trigger_hazard(game, expedition, "warp-touched")
    table_modifiers = (Modifier("Warp Touched", 20),)
    assert get_psychic_modifiers(game, game.crew[0].id) == PsychicModifiers(
        psy_rating=(Modifier("Warp Touched", 2),), phenomena_roll=table_modifiers, perils_roll=table_modifiers
    )
    assert get_psychic_modifiers(game, game.crew[1].id) == PsychicModifiers()


def test_greater_warp_touched_bonus_applies(game, expedition):
    trigger_hazard(game, expedition, "warp-touched")
    add_open_site(game, SitePhenomenon(id="warp"))
    modifiers = get_psychic_modifiers(game, game.crew[0].id)
    assert [modifier.value for modifier in (*modifiers.psy_rating, *modifiers.perils_roll)] == [3, 30]


def test_system_features_modify_psychic_powers(game):
    system = generator.generate_system(Dice(1))
    system.features = [
        SystemFeature(type="warp-stasis", effects=["becalmed", "dulled-senses", "no-push", "quiet-phenomena"]),
        SystemFeature(type="warp-turbulence", effects=["wild-phenomena", "surging-power"]),
    ]
    set_ship_location(game, save_world_entity(game, system), "outer-reaches")
    assert get_psychic_modifiers(game, game.crew[0].id) == PsychicModifiers(
        unfettered_psy_rating=(Modifier("this system", 1),),
        astropathic_psy_rating=(Modifier("this system", -3),),
        focus_power=(Modifier("this system", -10),),
        phenomena_roll=(Modifier("this system", 10),),
        can_push=False,
        takes_lower_phenomena_roll=True,
        message_time_factor=2,
    )


def test_endless_day_doubles_any_fatigue_of_site_team(game):
    add_open_site(game, SitePhenomenon(id="endless", variant="day"))
    run_scene(game, "March", *(ChangeHarmTrack(who=explorer.id, track="fatigue", gain=1) for explorer in game.crew))
    assert [explorer.fatigue for explorer in game.crew] == [2, 1]


def test_rot_breaks_team_equipment_on_day_30(game, expedition):
    items = [add_named_item(game, game.crew[0].id, name) for name in ("Chainsword", "Auspex", "Backpack")]
    items.append(add_named_item(game, game.crew[1].id, "Lasgun"))
    trigger_hazard(game, expedition, "atmospheric-rot")
    advance_days(game, 29)
    assert not any(item.broken for item in items)
    advance_days(game, 1)
    assert [item.broken for item in items] == [True, True, False, False]


@pytest.mark.parametrize(("variant", "expected"), [("", [True, False, False]), ("electronics", [True, True, False])])
def test_bio_electric_field_disables_devices_until_it_ends(game, expedition, variant, expected):
    items = [add_named_item(game, game.crew[0].id, name) for name in ("Vox-caster", "Auspex", "Lasgun")]
    trigger_hazard(game, expedition, "bio-electric-field", variant)
    assert [item.broken for item in items] == expected
    run_scene(game, "End", *encounters.end_hazard(game, expedition.setting, "bio-electric-field"))
    assert not any(item.broken for item in items)


def test_gamma_ray_burst_damages_ship(game, expedition):
    ship = get_flagship(game)
    trigger_hazard(game, expedition, "silence-amongst-the-stars")
    assert (ship.population, [part for part in ship.components if part.conditions]) == (100, [])
    trigger_hazard(game, expedition, "silence-amongst-the-stars", "gamma-ray-burst", ScriptedDice(*[4] * 9))
    assert (ship.population, [part.conditions for part in ship.components if part.conditions]) == (
        96,
        [["damaged"]] * 2,
    )


def test_eldar_fleet_attacks_only_by_gm_choice(game, expedition):
    encounter = trigger_hazard(game, expedition, "tomb-of-the-ancients", "eldar-fleet")
    [battle] = game.entities.find_all(Battle)
    ships = [game.entities.get(Ship, unit.ship) for unit in battle.units if unit.side == "enemy"]
    assert sorted(ship.hull_id for ship in ships) == ["dauntless"] * 2 + ["sword"] * 3
    assert all(ship.ghosting for ship in ships)
    hazard = tables.get_hazards_by_id()["tomb-of-the-ancients"]
    assert "eldar-fleet" not in {choose_variant(game, encounter, hazard).id for _ in range(100)}
