"""Tests of the talents, traits and Bestial Natures of the shipped stat blocks."""

import pytest

from rules.characters.profile import split_entry
from rules.characters.tables import find_ability_row
from rules.dice import Dice
from rules.expeditions.fight_groups import build_creature_group, build_foe_group
from rules.expeditions.tables import load_foe_table
from rules.fight import turn_phases
from rules.worlds.creatures import roll_creature
from rules.worlds.tables import load_species_tables
from tests.support.dice import ScriptedDice
from tests.support.fights import Duel

# Only a GM can adjudicate these, or they concern tests that a foe never takes.
NO_EFFECT_IN_PLAY = {"Air of Authority", "Mimic", "Mutation", "Mutations", "Unremarkable"}
FANGS = ["Fangs (Melee; 1d10+3 R; Pen 0)"]


def test_every_shipped_ability_is_applied_or_has_no_effect_in_play():
    groups = [build_foe_group(row) for row in load_foe_table().rows]
    groups += [
        build_creature_group(roll_creature(Dice(seed), archetype_id, nature.id))
        for archetype_id, table in load_species_tables().natures.items()
        for nature in table.rows
        for seed in range(8)
    ]
    assert all(group.profile.psy_rating == group.profile.get_rating("Psy Rating") for group in groups)
    unapplied_names = set()
    for entry in {entry for group in groups for entry in group.profile.list_ability_entries()}:
        row = find_ability_row(entry)
        if not (row and any(getattr(row, name) for name in row.model_fields_set - {"id", "name", "summary", "page"})):
            unapplied_names.add(split_entry(entry)[0])
    assert unapplied_names - {split_entry("Psy Rating")[0]} == {split_entry(name)[0] for name in NO_EFFECT_IN_PLAY}


def create_duel(*traits, weapons=FANGS, distance=1, **options):
    duel = Duel("Lasgun", distance=distance, traits=["Natural Weapons", *traits], weapons=weapons, **options)
    duel.get_state(1).reaction_order, duel.get_state(2).held_weapons = "never", ["0"]
    return duel


def test_overbearing_adds_damage_for_each_size_step():
    duel = create_duel("Size (Enormous)", "Unstoppable", weapons=["Trample (Melee; 1d10+3 I; Pen 0; Overbearing)"])
    duel.perform("attack", 65, 4, actor=2)
    assert (duel.get_last_target_number(), duel.explorer.wounds) == (40 + 30, 4 + 3 + 2 - 3)


def test_a_long_dive_doubles_the_charge_bonuses():
    duel = create_duel("Doom Diver", distance=120)
    duel.perform("charge", 65, 2, actor=2)
    assert (duel.get_last_target_number(), duel.explorer.wounds) == (40 + 30, 2 + 3 + 6 - 3)


def test_a_deadly_ambusher_hits_the_surprised_through_half_their_armour():
    duel = create_duel("Deadly Ambusher")
    duel.get_state(1).surprised, duel.explorer.armour = True, 5
    duel.perform("attack", 6, actor=2)
    assert duel.explorer.wounds == 6 + 3 - 3 - 2


def test_potent_toxins_add_a_penalty_and_damage():
    duel = create_duel("Toxic", "Potent Toxins")
    duel.perform("attack", 35, 1, 35, 5, actor=2)
    assert (duel.get_last_target_number(), duel.explorer.wounds) == (30 - 20, 1 + (5 + 2 - 3))


def test_deadly_touch_poisons_without_a_wound():
    duel = create_duel("Toxic", "Deadly Touch", weapons=["Sting (Melee; 1d10 R; Pen 0)"])
    duel.perform("attack", 35, 2, 90, 7, actor=2)
    assert duel.explorer.wounds == 7 - 3


@pytest.mark.parametrize(("distance", "expected_wounds"), [(10, 7 - 3), (11, 0)])
def test_fumes_reach_ten_metres(distance, expected_wounds):
    duel = create_duel("Toxic", "Poisonous Presence", distance=distance)
    duel.game.dice = ScriptedDice(90, 7)
    turn_phases.open_turn(duel.ctx, duel.ctx.combatants[1])
    assert duel.explorer.wounds == expected_wounds


@pytest.mark.parametrize(("face", "expected_reason"), [(3, ""), (4, "fled")])
def test_a_vanisher_escapes_after_a_hit_above_its_toughness_bonus(face, expected_reason):
    duel = create_duel("Vanisher", distance=60)
    duel.perform("attack", 35, face)
    turn_phases.open_turn(duel.ctx, duel.ctx.combatants[2])
    assert duel.get_state(2).exit_reason == expected_reason
