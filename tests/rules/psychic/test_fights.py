"""Powers, Phenomena and Perils in a fight."""

import pytest

from rules.campaign.engine import run_effects
from rules.dice import Dice
from rules.errors import UserError
from rules.fight import availability, turn_phases
from rules.fight.models import FightTurn
from rules.fight.turns import ContinueFight
from rules.psychic import focus, outcomes, tables
from rules.psychic.area import Area
from rules.psychic.powers import parse_power
from rules.validation import validate_campaign
from tests.support.dice import ScriptedDice
from tests.support.fights import Duel

BOLT = "Bolt (Willpower; 1d10+PR E)"


def create_duel(**options):
    duel = Duel("Autopistol", **options)
    duel.explorer.profile.psy_rating = 4
    return duel


def use_power(duel, *faces, actor=1, target=2, entry=BOLT, **options):
    duel.fight.turn, duel.game.dice = FightTurn(actor=actor, half_actions=2), ScriptedDice(*faces, fallback_seed=1)
    area, ctx = Area(duel.game, duel.fight), duel.ctx
    psyker, target = (area.build_reference(ctx.combatants[number].character) for number in (actor, target))
    focus.spend_fight_action(ctx, ctx.actor, parse_power(entry))
    use = focus.PowerUse(psyker=psyker, target=target, entry=entry, **options)
    run_effects(duel.game, duel.fight, focus.FocusPower(use=use))
    assert not duel.game.dice.faces


def test_a_power_is_a_half_action_that_damages_its_target():
    duel = create_duel(traits=["Daemonic"])
    use_power(duel, 50, 6)
    assert (duel.foe.wounds, duel.fight.turn.half_actions) == (6 + 4 - 3, 1)  # Daemonic does not double the bonus
    with pytest.raises(UserError, match="one psychic power"):
        focus.spend_fight_action(duel.ctx, duel.ctx.actor, parse_power("Other"))


@pytest.mark.parametrize(("last_die", "is_reached"), [(3, False), (4, True)])
def test_a_radius_uses_the_distances_of_the_fight(last_die, is_reached):
    duel = create_duel(distance=20)
    use_power(duel, 99, 48, 4, 4, 4, 4, last_die, 99, *[99] * is_reached)
    assert bool(duel.foe.find_condition("prone")) == is_reached


def test_a_foe_is_a_renegade_whose_numbers_stay_secret():
    duel = create_duel(psy_rating=6)
    use_power(duel, 11, 45, 19, 2, actor=2, target=1)  # 45 + 5 x 6 is Perils
    assert (duel.explorer.wounds, bool(duel.foe.find_condition("powers_blocked"))) == (2 + 6 - 3, True)
    assert not any("Psy Rating" in event.model_dump_json() for event in duel.game.events if not event.secret)


def test_breath_leech_forbids_running():
    duel = create_duel()
    use_power(duel, 99, 33)
    duel.fight.turn, ctx = FightTurn(actor=2, half_actions=2), duel.ctx
    action_ids = {row.id for row in availability.list_available_actions(ctx, ctx.actor, ctx.combatants[1])}
    assert action_ids & {"run", "advance"} == {"advance"}


def test_a_locked_in_psyker_tests_once_each_turn():
    duel = create_duel()
    use_power(duel, 99, 75, 25)
    for roll in 31, 30:
        assert not duel.explorer.can_act
        duel.game.dice, ctx = ScriptedDice(roll), duel.ctx
        turn_phases.open_turn(ctx, ctx.combatants[1])
    assert duel.explorer.can_act


def test_a_summoned_daemon_joins_the_fight_and_leaves_on_time():
    duel = create_duel()
    use_power(duel, 99, 75, 59, 2, 3, 4, 2)
    ctx = duel.ctx
    daemon = ctx.combatants[3]
    assert daemon.get_distance(ctx.combatants[1]) == 9
    for _ in range(2):
        assert daemon.is_active
        turn_phases.close_turn(ctx, daemon)
    assert not daemon.is_active


@pytest.mark.parametrize("actor", [1, 2])
def test_every_row_leaves_a_valid_fight(actor):
    for index, row in enumerate(tables.get_outcomes_by_id().values()):
        duel = create_duel(
            distance=2, fate=index % 2, psy_rating=3, weapons=["Gun (Pistol; 30m; S/-/-; 1d10 I; Clip 6)"]
        )
        duel.fight.turn, duel.game.dice = FightTurn(actor=actor, half_actions=1), Dice(index)
        effects = outcomes.apply_outcome(Area(duel.game, duel.fight), duel.ctx.actor.character, row)
        run_effects(duel.game, duel.fight, *effects, ContinueFight())
        assert validate_campaign(duel.game) == [], row.id
