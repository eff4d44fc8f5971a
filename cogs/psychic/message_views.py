"""The controls that send, list and cancel astropathic messages."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import LOCK_EMOJI, MAX_SELECT_OPTIONS, ScreenPart, SelectField, SelectOption, TextField, truncate_text
from cogs.psychic import focus_views
from rules.campaign.engine import run_scene
from rules.crew import Explorer, Role
from rules.entity import MAX_NAME_LENGTH
from rules.game import Game
from rules.health.recovery import end_round_conditions
from rules.models import Campaign
from rules.psychic import messages
from rules.psychic.area import Area
from rules.psychic.powers import MAX_PSY_RATING
from rules.psychic.tables import load_reach_table

_MAX_EXCERPT_LENGTH = 40


def build_message_parts(game: Game, psyker: Explorer | None) -> Iterator[ScreenPart]:
    """Yield the messages in transit that the user may see, and the controls for new ones."""
    visible = [
        other for other in messages.list_messages_in_transit(game) if game.is_gm or not other.content.is_incoming
    ]
    options = [
        SelectOption(
            message.id,
            f"{f'{LOCK_EMOJI} From' if message.content.is_incoming else 'To'} {message.content.correspondent}",
            f"arrives on day {message.arrival_day}, “{truncate_text(message.content.text, _MAX_EXCERPT_LENGTH)}”",
        )
        for message in visible[:MAX_SELECT_OPTIONS]
    ]
    if options:
        yield t"**Messages in transit** on day {game.calendar.day}"
        yield [f"{option.label}: {option.description}" for option in options[: messages.MAX_MESSAGES_IN_TRANSIT]]
    if psyker:
        yield _ask_sending.build_button(psyker, "Send a message…")
    if game.is_gm:
        yield _ask_incoming.build_button(game.campaign, "Message to the ship…")
        yield _cancel_message.build_select(game.campaign, "Cancel a message…", options)


def _build_content_fields(correspondent_label: str) -> list[TextField | SelectField]:
    reaches = [
        SelectOption(
            row.id,
            row.name,
            f"Clear at Psy Rating {row.psy_rating}, test {row.modifier:+}, "
            + (f"{row.delay} {row.unit}s" if row.delay else "at once"),
        )
        for row in load_reach_table().rows
    ]
    return [
        TextField("correspondent", correspondent_label, max_length=MAX_NAME_LENGTH),
        TextField("text", "Message", max_length=messages.MAX_MESSAGE_LENGTH, multiline=True),
        SelectField("reach", "Distance", reaches),
    ]


def _read_content(ctx: Context) -> messages.MessageContent:
    return messages.build_content(ctx.game, *map(ctx.fields.get_text, ("correspondent", "text", "reach")))


@control_handler("psychic.ask_send", Explorer, Role.EXPLORER, StalenessPolicy.BROWSE)
def _ask_sending(ctx: Context, sender: Explorer) -> Response:
    focus_views.require_control(ctx.game, sender)
    choirs = [
        SelectOption(str(size), f"At a relay, with a choir of {size} more" if size else "At a relay, alone")
        for size in range(messages.MAX_CHOIR_SIZE + 1)
    ]
    return _submit_sending.build_modal(
        sender,
        "Astropathic message",
        *_build_content_fields("To"),
        focus_views.build_strength_field(Area(ctx.game), sender),
        SelectField("choir", "Relay and choir", choirs, "+1 Psy Rating for each other Astropath", required=False),
    )


@control_handler("psychic.send", Explorer, Role.EXPLORER, StalenessPolicy.SHARED)
def _submit_sending(ctx: Context, sender: Explorer) -> Response:
    game, fields = ctx.game, ctx.fields
    focus_views.require_control(game, sender)
    choir_size = fields.get_int("choir", "The choir", 0, messages.MAX_CHOIR_SIZE) if fields.get_text("choir") else None
    end_round_conditions(game, sender)
    effect = messages.build_sending(
        game, sender, _read_content(ctx), focus_views.get_selected_strength(ctx), choir_size
    )
    return focus_views.run_psychic_scene(ctx, "Astropathic message", effect)


@control_handler("psychic.ask_incoming", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _ask_incoming(ctx: Context, campaign: Campaign) -> Response:
    receptions = [
        SelectOption(reception, f"{modifier.reason} ({modifier.value:+})", selected=reception == "daily")
        for reception, modifier in messages.RECEPTION_MODIFIERS.items()
    ]
    return _submit_incoming.build_modal(
        campaign,
        "Message to the ship",
        *_build_content_fields("From"),
        TextField("psy_rating", "Sender's Psy Rating", hint="Blank: enough for the distance", required=False),
        SelectField("reception", "When it arrives, the Astropath is", receptions, required=False),
    )


@control_handler("psychic.incoming", Campaign, Role.GM, StalenessPolicy.SHARED)
def _submit_incoming(ctx: Context, campaign: Campaign) -> Response:
    psy_rating = ctx.fields.get_int("psy_rating", "Psy Rating", 1, MAX_PSY_RATING, MAX_PSY_RATING)
    selected = ctx.fields.get_text("reception")
    reception: messages.Reception = next((key for key in messages.RECEPTION_MODIFIERS if key == selected), "daily")
    effect = messages.build_incoming(ctx.game, _read_content(ctx), psy_rating, reception)
    run_scene(ctx.game, "Astropathic message", effect)
    return ctx.build_summary()


@control_handler("psychic.cancel_message", Campaign, Role.GM, StalenessPolicy.SHARED)
def _cancel_message(ctx: Context, campaign: Campaign, message_id: str) -> Response:
    messages.cancel_message(ctx.game, ctx.game.entities.require(messages.AstropathicMessage, message_id))
    return ctx.build_summary()
