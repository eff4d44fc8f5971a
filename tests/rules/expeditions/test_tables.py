from collections import Counter
from itertools import product

import pytest

from rules.dice import Dice
from rules.expeditions import services, tables
from rules.expeditions.environment import get_hazard_rules
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, create_world
from tests.support.factories import create_game


def test_tables_have_expected_row_counts_and_unique_ids():
    hazards, sites = tables.load_hazard_tables(), tables.load_site_table().rows
    assert len(tables.get_motives_by_id()) == 28
    assert [len(site.dangers.rows) for site in sites] == [5] * 10
    assert (len(tables.get_phenomena_by_id()), len(hazards.complications.rows), len(hazards.traps.rows)) == (15, 10, 4)
    assert len(tables.get_hazards_by_id()) == 50 + 15 + 10 + 4 + len(hazards.attacks.rows) + len(
        tables.load_condition_table().rows
    )
    assert [len(site.rewards) for site in sites] == [3, 3, 3, 3, 2, 3, 3, 3, 2, 3]
    assert len(tables.get_rewards_by_id()) == 28 + 29
    assert all(map(get_hazard_rules, tables.get_hazards_by_id().values()))


def test_two_d10_cover_every_motive_with_rulebook_odds():
    odds = Counter(
        services.roll_motive(create_game(ScriptedDice(*faces))).id for faces in product(range(1, 11), repeat=2)
    )
    assert len(odds) == 28
    assert (odds["martyrs-toil"], odds["a-missing-dynasty"], odds["imperial-cache"]) == (6, 2, 1)


def test_rolls_cover_every_phenomenon_and_ten_rolls_twice():
    rolled_ids = {
        services.roll_phenomena(create_game(ScriptedDice(*faces)))[0] for faces in product(range(1, 10), range(1, 6))
    }
    assert rolled_ids == set(tables.get_phenomena_by_id())
    assert services.roll_phenomena(create_game(ScriptedDice(10, 3, 4, 1, 4, 7, 1))) == ["baleful-stars", "toxic-jungle"]


def test_jungle_site_is_rerolled_on_world_without_ecosystem():
    game = create_game()
    lifeless_world = create_world(game, habitability="inhospitable")
    game.dice = ScriptedDice(8, 7)
    assert services.roll_site(game, lifeless_world).id == "caverns"


@pytest.mark.parametrize("part", ["motive", "site", "phenomena", "complication"])
def test_rolling_a_part_again_changes_it_and_nothing_else(part):
    def snapshot_parts():
        return {"site": posted_expedition.setting.site} | posted_expedition.model_dump(
            include={"motive", "phenomena", "complication"}
        )

    game = create_game(Dice(3))
    posted_expedition = create_posted_expedition(game)
    for _ in range(20):
        before = snapshot_parts()
        services.change_expedition_part(game, posted_expedition, part, [])
        assert [name for name, value in snapshot_parts().items() if value != before[name]] == [part]


def test_nob_and_boss_profiles_derive_from_ork_profile():
    ork, nob, boss = (tables.load_foe_table()[foe].profile for foe in ("stranded-ork", "ork-nob", "ork-boss"))
    assert list(ork.characteristics.values()) == [36, 18, 48, 46, 30, 20, 33, 25, 22]
    for profile, increase, wounds in (nob, 5, 22), (boss, 10, 27):
        assert profile.characteristics == {k: v + increase * (k != "Ag") for k, v in ork.characteristics.items()}
        assert (profile.wounds, "Size (Hulking)" in profile.traits) == (wounds, True)


def test_hulking_orks_move_at_agility_bonus_plus_one():
    assert {tables.load_foe_table()[foe].profile.movement for foe in ("ork-nob", "ork-boss")} == {"4/8/12/24"}
