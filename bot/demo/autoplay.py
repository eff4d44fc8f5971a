"""Plays the game automatically, using only the content of the messages."""

from typing import TYPE_CHECKING

from discord import ButtonStyle

from bot.demo.paper_records import CHARACTER_NAMES

if TYPE_CHECKING:  # SimCord is installed only with the demo
    from bot.demo.simulator import Json, MessageSnapshot, SimulatedGuild, SimulatedReply, SimulatedUser

DEFAULT_TARGET_NUMBER = 55  # entered whenever a modal asks for a skill's target number
MAX_AUTOPLAY_STEPS = 200
_AUTOPLAY_BUTTON_LABELS = ("Leave it to the crew", "Take its turn", "Carry on")


async def autoplay_decisions(server: SimulatedGuild, reply: SimulatedReply) -> SimulatedReply:
    """Use the first option of each check, choice and battle turn that follows `reply`; return the last reply.

    Raises RuntimeError after MAX_AUTOPLAY_STEPS steps.
    """
    messages_by_id = {snapshot.message.id: snapshot for snapshot in reply.public_messages}
    for _ in range(MAX_AUTOPLAY_STEPS):
        pending_controls = [
            (snapshot, control) for snapshot in messages_by_id.values() if (control := _find_next_control(snapshot))
        ]
        if not pending_controls:
            return reply
        snapshot, control = pending_controls[-1]
        person = _find_acting_user(server, snapshot, control)
        reply = await _use_control(person, snapshot, control)
        if "|decision.open" in control["custom_id"] and (
            panel_control := _find_next_control(panel := reply.messages[-1])
        ):
            reply = await _use_control(person, panel, panel_control)
        messages_by_id |= {message.message.id: message for message in reply.public_messages}
    raise RuntimeError(f"autoplay exceeded MAX_AUTOPLAY_STEPS; last reply:\n{reply.text}")


async def autoplay_fight(server: SimulatedGuild) -> None:
    """Press the main button of the latest fight, as the user whose turn it is, until the fight has an outcome.

    Raises RuntimeError after MAX_AUTOPLAY_STEPS steps.
    """
    for _ in range(MAX_AUTOPLAY_STEPS):
        snapshot = next(message for message in reversed(server.gm.visible_messages) if message.find_button("Log"))
        if not snapshot.find_button("My options"):
            return
        control = next(control for control in snapshot.controls if control.get("style") == ButtonStyle.primary.value)
        marker = "For {}" if "|decision." in control["custom_id"] else "{} acts now"
        players = zip(server.players, CHARACTER_NAMES, strict=False)
        person = next((player for player, name in players if marker.format(name) in snapshot.text), server.gm)
        await person.use_control(snapshot, control)
    raise RuntimeError(f"autoplay exceeded MAX_AUTOPLAY_STEPS; last message:\n{snapshot.text}")


async def _use_control(person: SimulatedUser, snapshot: MessageSnapshot, control: Json) -> SimulatedReply:
    reply = await person.use_control(
        snapshot, control, [option["value"] for option in control.get("options", [])[:1]] or None
    )
    return await person.submit_modal(reply, target=DEFAULT_TARGET_NUMBER) if reply.modal_fields else reply


def _find_next_control(snapshot: MessageSnapshot) -> Json | None:
    for control in snapshot.controls:
        is_primary = control.get("style", ButtonStyle.primary.value) == ButtonStyle.primary.value
        if (is_primary and "|decision." in control["custom_id"]) or control.get("label") in _AUTOPLAY_BUTTON_LABELS:
            return control
    return None


def _find_acting_user(server: SimulatedGuild, snapshot: MessageSnapshot, control: Json) -> SimulatedUser:
    captain, label = server.players[0], control.get("label", "")
    players = list(zip(server.players, CHARACTER_NAMES, strict=False))
    if best_taker := next((player for player, name in players if f"the sheets: {name}" in snapshot.text), None):
        return best_taker
    for player, character_name in players:
        for name in player.actor.name, character_name:
            if label.startswith(f"{name}:") or f"For {name}" in snapshot.text:
                return player
    can_captain_act = (
        label == _AUTOPLAY_BUTTON_LABELS[0] or "For any" in snapshot.text or "For the Captain" in snapshot.text
    )
    return captain if can_captain_act else server.gm
