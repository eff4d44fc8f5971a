"""A psyker who sustains a power, another whose turn it is in a fight, and a secret message on its way."""

from rules.campaign.engine import run_scene
from rules.damage.conditions import add_condition
from rules.fight.models import FightTurn
from rules.fight.setup import create_fight
from rules.psychic import messages
from rules.psychic.powers import format_sustained_detail
from tests.support.fights import create_group
from tests.support.psykers import make_psyker

STEP_PATTERN = "psychic"
SECRETS_BY_KIND = {"astropathic_message": {"a message on its way to the ship": "zqsender zqmessage"}}


def _prepare_psykers(game):
    psyker, fighter = make_psyker(game), game.crew[1]
    psyker.profile.powers, fighter.profile.psy_rating = ["Bolt (Willpower; 1d10 E)"], 2
    add_condition(game, psyker, "sustaining", detail=format_sustained_detail("Bolt", 5))
    content = messages.build_content(game, "Zqsender", "Zqmessage", "segmentum")
    run_scene(game, "Message", messages.build_incoming(game, content, 18, "daily"))
    fight = create_fight(game, "Witch hunt", [fighter], [create_group("warp-witch")])
    fight.agenda, fight.round, fight.queue, fight.turn = [], 1, [2], FightTurn(actor=1, half_actions=2)


async def set_up(harness):
    await harness.edit_game(_prepare_psykers)
    await harness.gm.run_command("fight show")
