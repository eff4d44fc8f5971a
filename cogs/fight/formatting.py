"""The text of a fight's screens."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.ui import Text, format_events, format_subtext, join_markdown, join_with_dots, truncate_text
from bot.ui.markdown import get_utf16_length, render_markdown
from rules.fight import weapons
from rules.fight.context import Combatant, FightContext
from rules.fight.projections import CombatantProjection
from rules.fight.weapons import FightWeapon
from rules.log_events import HeadlineEvent

ENVIRONMENT_LABELS = {
    "darkness": "Darkness", "fog": "Fog", "mud": "Mud", "snow": "Deep snow or ice", "weather": "Foul weather",
}  # fmt: skip
MAX_NAME_LENGTH, MAX_STATES_LENGTH, MAX_ROSTER_LENGTH = 26, 70, 1900


def format_battlefield(fight_ctx: FightContext) -> str:
    fight = fight_ctx.fight
    return join_with_dots(
        *(ENVIRONMENT_LABELS[name] for name in fight.environment),
        "Smoke" * (fight.round <= fight.smoke_until_round > 0),
        f"Cover gives {fight.cover_points} armour" if fight.cover_points else "No cover",
    )


def format_distance(combatant: CombatantProjection, origin: CombatantProjection | None) -> str:
    if origin is None or combatant is origin:
        return ""
    return "in melee" if origin.number in combatant.engaged_with else f"{abs(combatant.position - origin.position)} m"


def _format_details(combatant: CombatantProjection, origin: CombatantProjection | None, *, is_brief: bool) -> str:
    if combatant.exit_label:
        return combatant.exit_label
    opponents = [number for number in combatant.engaged_with if not origin or number != origin.number]
    melee = f"fighting {', '.join(map(str, opponents))}" if opponents and combatant.is_explorer else ""
    states = truncate_text(", ".join(combatant.states), 20 if is_brief else MAX_STATES_LENGTH)
    health = "" if combatant.health == "unhurt" else combatant.health
    return ", ".join(filter(None, (format_distance(combatant, origin), health, melee * (not is_brief), states)))


def _iter_roster_lines(combatants: Sequence[CombatantProjection], *, is_brief: bool) -> Iterator[Text]:
    origin = next((combatant for combatant in combatants if combatant.is_acting), None)
    for _, group in groupby(combatants, key=lambda combatant: combatant.group):
        first, *_others = members = list(group)
        emoji = "🔵" if first.side == "explorers" else "🔴"
        emoji = "▶️" if origin in members else emoji if any(not member.exit_label for member in members) else "⚫"
        name = first.name if len(members) == 1 else first.name.removesuffix(f" {first.number}")
        name = truncate_text(name, 14 if is_brief else MAX_NAME_LENGTH)
        initiative = "" if first.initiative is None or is_brief else f" ({first.initiative})"
        if len(members) == 1:
            yield t"{emoji} `{first.number}` **{name}**{initiative} {_format_details(first, origin, is_brief=is_brief)}"
            continue
        parts: list[Text] = [
            t"`{member.number}` {_format_details(member, origin, is_brief=is_brief) or 'acting' * member.is_acting}"
            for member in members
            if not member.exit_label
        ]
        out_count = len(members) - len(parts)
        out_text = f"({out_count} out of the fight)" if out_count else ""
        yield t"{emoji} **{name}**{initiative} {join_markdown(' · ', [*parts, out_text])}"


def _take_within_length(lines: Sequence[Text], max_length: int) -> list[Text]:
    taken: list[Text] = []
    for line in lines:
        if (max_length := max_length - get_utf16_length(render_markdown(line)) - 1) < 0:
            break
        taken.append(line)
    return taken


def format_roster(combatants: Sequence[CombatantProjection]) -> list[Text]:
    """Return a line for each explorer and group in Initiative order, with distances from the acting combatant."""
    for is_brief in (False, True):
        lines = list(_iter_roster_lines(combatants, is_brief=is_brief))
        if len(taken := _take_within_length(lines, MAX_ROSTER_LENGTH)) == len(lines):
            return lines
    return [*taken, format_subtext(f"And {len(lines) - len(taken)} more, shown in the image.")]


def format_recent_events(fight_ctx: FightContext, max_lines: int, max_length: int) -> list[Text]:
    """Return the latest public log lines that fit in `max_length` characters."""
    events = [event for event in fight_ctx.fight.recent if not (event.secret or isinstance(event, HeadlineEvent))]
    lines = [format_subtext(line) for line in format_events(fight_ctx.game, events[-max_lines:])]
    return _take_within_length(lines[::-1], max_length)[::-1]


def format_weapon(combatant: Combatant, weapon: FightWeapon) -> str:
    """Return the damage and ammunition of `weapon`, such as "1d10+5 X, Pen 4, 20 shots"."""
    profile, ammunition = weapon.profile, weapons.get_ammunition(combatant, weapon)
    parts = [
        f"{profile.damage} {profile.damage_type}" * weapon.is_harmful,
        f"Pen {profile.penetration}" * bool(profile.penetration),
        "" if ammunition is None else f"ammo {ammunition}",
        "jammed" * weapons.is_jammed(combatant, weapon),
    ]
    return ", ".join(filter(None, parts))
