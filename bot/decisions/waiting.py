"""Describes whose move a waiting entity needs, and since when."""

from dataclasses import dataclass
from string.templatelib import Template

from bot.core.context import Context
from bot.core.live_messages import LiveMessageIndex
from bot.ui import Text, truncate_text
from rules.campaign.assignment import find_decision_officer, list_assignees
from rules.campaign.waits import MAX_NAME_LENGTH, get_turn, get_wait_start, join_names, list_public_decisions
from rules.crew import Explorer, Role
from rules.decisions import SkillCheck, WaitForFlow, get_assignee_ids
from rules.entity import Entity, EntityKey
from rules.flows import Decision, Flow
from rules.game import Game

MAX_PROMPT_LENGTH = 70


@dataclass(frozen=True, slots=True)
class WaitingSummary:
    """A plain `sentence` that says who must do what, and the Unix time `since` which they must, or 0 if unknown."""

    sentence: str
    since: int

    def format_line(self) -> Text:
        """Return `sentence` followed by `since`, which Discord shows in the reader's time zone."""
        return t"{self.sentence}" + Template(f" Waiting since <t:{self.since}:f>." if self.since else "")


def describe_waiting(game: Game, entity: Entity) -> WaitingSummary:
    """Return what the waiting `entity` needs next. It is safe to show to players."""
    if not isinstance(entity, Flow):
        return WaitingSummary("The GM must continue it.", 0)
    decisions = list_public_decisions(entity)
    sentence = _describe_decisions(game, decisions) if decisions else get_turn(entity, game).sentence
    return WaitingSummary(sentence, get_wait_start(entity))


def describe_absence(game: Game, explorer: Explorer) -> str:
    """Return a sentence that says who answers for the absent `explorer`."""
    if deputy := game.find_deputy(explorer):
        return f"{explorer.name} is away. The player of {deputy.name} answers for them."
    return f"{explorer.name} is away. {'The dice roll' if explorer.is_left_to_dice else 'The GM answers'} for them."


def format_message_link(ctx: Context, live_messages: LiveMessageIndex, key: EntityKey) -> Text | None:
    """Return a link to the live message of the entity `key`, or None if none is known."""
    if not (message_ref := live_messages.find_message(ctx.loaded_campaign.campaign_id, key)):
        return None
    path = f"{ctx.channel_scope.guild_id}/{message_ref.channel_id}/{message_ref.message_id}"
    return Template(f"[Go to the message](https://discord.com/channels/{path})")


def _describe_decisions(game: Game, decisions: list[Decision]) -> str:
    decision = decisions[0]
    if isinstance(decision, WaitForFlow):
        return decision.prompt
    subject = join_names(list(dict.fromkeys(_describe_assignees(game, pending) for pending in decisions)), "and")
    actions = {_describe_action(pending) for pending in decisions}
    action = actions.pop() if len(actions) == 1 else "answer"
    prompt = truncate_text(decision.prompt, MAX_PROMPT_LENGTH)
    ending = "" if prompt.endswith((".", "?", "!", "…")) else "."
    if subject.startswith(("the GM", "any explorer")):
        subject = subject[0].upper() + subject[1:]
    return f"{subject} must {action}: {prompt}{ending}"


def _describe_assignees(game: Game, decision: Decision) -> str:
    if officer := find_decision_officer(game, decision):
        return truncate_text(officer.name, MAX_NAME_LENGTH)
    if not (names := [explorer.name for explorer in list_assignees(game, decision)]):
        return "the GM"
    return join_names(names, "or") if get_assignee_ids(decision) or decision.by is Role.CAPTAIN else "any explorer"


def _describe_action(decision: Decision) -> str:
    if not isinstance(decision, SkillCheck):
        return "choose"
    return "spend a Fate Point or accept a failure" if decision.setback else "roll"
