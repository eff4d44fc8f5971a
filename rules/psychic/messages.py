"""Astropathic messages. One is saved only while it is in transit, so their cost does not grow with the campaign."""

from typing import Annotated, ClassVar, Literal

from rules.combinators import group_decisions
from rules.crew import Explorer, Role
from rules.decisions import SkillCheck
from rules.effects import LogNote
from rules.entity import Entity, IndexFields, SavedModel
from rules.errors import UserError
from rules.fight.setup import find_explorer_fight
from rules.flows import Effect, Effects, Flow
from rules.formatting import format_count
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.psychic import focus
from rules.psychic.area import Area, CharacterReference
from rules.psychic.powers import is_soul_bound
from rules.psychic.ship_components import RECEPTION_TAG
from rules.psychic.tables import ReachRow, load_reach_table
from rules.skills import Modifier
from rules.stations import Station, find_officer
from rules.tables import make_row_id_validator
from rules.text import sanitize_line, validate_length, validate_name
from rules.worlds.psychic_modifiers import PsychicModifiers, get_psychic_modifiers

type Reception = Literal["daily", "meditating", "relay", "danger"]

MAX_MESSAGES_IN_TRANSIT, MAX_MESSAGE_LENGTH, MAX_CHOIR_SIZE = 10, 300, 5
CLARITY_PER_ROW, CHOIR_PUSH_BONUS, RELAY_WARD_MODIFIER = -20, 20, -10
RECEPTION_MODIFIERS: dict[Reception, Modifier] = {
    "daily": Modifier("About daily life", 0),
    "meditating": Modifier("Meditating", 10),
    "relay": Modifier("Meditating at a relay", 20),
    "danger": Modifier("In danger", -20),
}
_SECONDS_BY_UNIT = {"round": 5, "minute": 60, "hour": 3_600, "week": 7 * 86_400, "month": 30 * 86_400}
_SECONDS_IN_DAY = 86_400


class MessageContent(SavedModel):
    correspondent: str  # the recipient, or the sender if `is_incoming`
    text: str
    reach: Annotated[str, make_row_id_validator(lambda: load_reach_table().rows_by_id)]
    clarity: int = 0  # the modifier to understand it
    is_incoming: bool = False
    reception: Reception = "daily"


class AstropathicMessage(Entity):
    """A message in transit. One that is on its way to the ship is secret."""

    kind: ClassVar[str] = "astropathic_message"

    content: MessageContent
    arrival_day: int

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.content.correspondent, public=not self.content.is_incoming, open=True)


def list_messages_in_transit(game: Game) -> list[AstropathicMessage]:
    return sorted(game.entities.find_all(AstropathicMessage, open=True), key=lambda message: message.arrival_day)


def list_astropaths(game: Game) -> list[Explorer]:
    """Return the explorers who can act and could take a message: the posted Astropath first, then the Soul-bound."""
    officer = find_officer(game, Station.ASTROPATH)
    psykers = [other for other in game.crew if other is officer or other.profile.psy_rating or is_soul_bound(other)]
    return sorted(
        (explorer for explorer in psykers if explorer.can_act),
        key=lambda explorer: (explorer is not officer, not is_soul_bound(explorer)),
    )


def compute_clarity(reach: ReachRow, psy_rating: int) -> int:
    """Return the modifier to understand a message: -20 for each row up to `reach` that `psy_rating` is short of."""
    rows = load_reach_table().rows
    return CLARITY_PER_ROW * sum(row.psy_rating > psy_rating for row in rows[: rows.index(reach) + 1])


def build_content(game: Game, correspondent: str, text: str, reach_id: str) -> MessageContent:
    """Return validated content. Raises UserError if a field is invalid."""
    if reach_id not in load_reach_table().rows_by_id or not (text := sanitize_line(text)):
        raise UserError("A message needs some text and a distance.")
    text = validate_length(MAX_MESSAGE_LENGTH, "message", text)
    return MessageContent(correspondent=validate_name(correspondent), text=text, reach=reach_id)


def _require_capacity(game: Game, *, is_incoming: bool) -> None:
    """Each direction has its own limit, so that a player's error does not depend on the secret incoming messages."""
    message_count = sum(other.content.is_incoming == is_incoming for other in list_messages_in_transit(game))
    if message_count >= MAX_MESSAGES_IN_TRANSIT:
        raise UserError("The warp carries no more messages for now. Wait until one arrives, or ask a GM to cancel one.")


def _get_system_modifiers(game: Game, reach: ReachRow) -> PsychicModifiers:
    """Only a message that crosses the system's boundary is affected."""
    return get_psychic_modifiers(game, "") if reach.is_interstellar else PsychicModifiers()


def build_sending(
    game: Game, sender: Explorer, content: MessageContent, strength: focus.Strength, choir_size: int | None = None
) -> focus.FocusPower:
    """Return the effect in which `sender` sends `content`. `choir_size` is None away from a relay.

    Raises UserError if too many messages are in transit, or `sender` is in a fight or cannot use `strength`.
    """
    _require_capacity(game, is_incoming=False)
    if find_explorer_fight(game, sender):
        raise UserError(f"{sender.name} is in a fight, and cannot send a message until it is over.")
    reach = load_reach_table()[content.reach]
    use = focus.PowerUse(
        psyker=CharacterReference(explorer=sender.id),
        entry=focus.ASTROTELEPATHY_NAME,
        strength=strength,
        modifier=reach.modifier,
        rating_modifiers=[
            Modifier("choir", min(choir_size or 0, MAX_CHOIR_SIZE)),
            *_get_system_modifiers(game, reach).astropathic_psy_rating,
        ],
    )
    if choir_size is not None:
        choir_bonus = CHOIR_PUSH_BONUS * bool(choir_size and use.push)
        use.table_modifiers = [Modifier("choir", choir_bonus), Modifier("relay wards", RELAY_WARD_MODIFIER)]
    focus.require_usable(Area(game), sender, use)
    clarity = compute_clarity(reach, focus.plan_focus(Area(game), sender, use).psy_rating)
    return focus.FocusPower(use=use, passed=[_DispatchMessage(content=content.model_copy(update={"clarity": clarity}))])


def build_incoming(game: Game, content: MessageContent, psy_rating: int, reception: Reception) -> Effect:
    """Return the effect that sends `content` to the ship from a sender of `psy_rating`. Requires the GM role."""
    game.require_role(Role.GM)
    _require_capacity(game, is_incoming=True)
    clarity = compute_clarity(load_reach_table()[content.reach], psy_rating)
    update = {"clarity": clarity, "is_incoming": True, "reception": reception}
    return _DispatchMessage(content=content.model_copy(update=update))


def cancel_message(game: Game, message: AstropathicMessage) -> None:
    game.require_role(Role.GM)
    game.entities.remove(message)
    content = message.content
    game.log_note(f"A message is lost in the warp: {content.correspondent}", secret=content.is_incoming)


class _DispatchMessage(Effect):
    do: str = "psychic.dispatch"

    content: MessageContent

    def apply(self, game: Game, flow: Flow) -> Effects:
        content, reach = self.content, load_reach_table()[self.content.reach]
        is_secret, factor = content.is_incoming, _get_system_modifiers(game, reach).message_time_factor
        hours = game.roll_and_log("Hours to send", "1d5", secret=is_secret) if reach.is_interstellar else 0
        delay = game.roll_and_log(f"{reach.unit.title()}s in transit", reach.delay, secret=is_secret)
        if factor > 1:
            game.log_note("In this system the message takes twice as long", secret=is_secret)
        day_count = (
            factor * (hours * _SECONDS_BY_UNIT["hour"] + delay * _SECONDS_BY_UNIT[reach.unit]) // _SECONDS_IN_DAY
        )
        if not day_count:
            return _deliver_message(game, content)
        message = game.entities.add(AstropathicMessage(content=content, arrival_day=game.calendar.day + day_count))
        game.log_note(
            f"The message {'from' if is_secret else 'to'} {content.correspondent} arrives in "
            f"{format_count(day_count, 'day')}, on day {message.arrival_day}",
            secret=is_secret,
        )
        return []


def deliver_due_messages(game: Game, days: int) -> Effects:
    """Calendar handler that delivers each message whose day has come, and returns the tests to receive them."""
    effects: Effects = []
    for message in list_messages_in_transit(game):
        if message.arrival_day <= game.calendar.day:
            game.entities.remove(message)
            effects += _deliver_message(game, message.content)
    return group_decisions(effects) if effects else []


def _deliver_message(game: Game, content: MessageContent) -> Effects:
    if not content.is_incoming:
        clarity_text = f" It is faint: {content.clarity} to understand." * bool(content.clarity)
        title = f"An astropathic message reaches {content.correspondent}"
        game.log_events(HeadlineEvent(title=title, summary=f"“{content.text}”{clarity_text}"))
        return []
    game.log_note(f"Message from {content.correspondent}: “{content.text}”", secret=True)
    if not (astropaths := list_astropaths(game)):
        game.log_note("No psyker can receive it, so it is lost", secret=True)
        return []
    game.log_events(HeadlineEvent(title="An astropathic message is coming in"))
    is_posted = astropaths[0] is find_officer(game, Station.ASTROPATH)
    check = SkillCheck(
        prompt="Receive the astropathic message",
        only=[explorer.id for explorer in astropaths[: 1 if is_posted else None]],
        skills=["Psyniscience"],
        tags=[RECEPTION_TAG],
        modifiers=[RECEPTION_MODIFIERS[content.reception], Modifier("faint signal", content.clarity)],
        passed=[_RevealMessage(content=content)],
        failed=[LogNote(text="The message fades before it is understood")],
    )
    return [check]


class _RevealMessage(Effect):
    do: str = "psychic.reveal_message"

    content: MessageContent

    def apply(self, game: Game, flow: Flow) -> None:
        title = f"An astropathic message from {self.content.correspondent}"
        game.log_events(HeadlineEvent(title=title, summary=f"“{self.content.text}”"))
