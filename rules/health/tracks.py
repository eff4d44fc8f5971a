"""The one path by which play changes damage taken, Fatigue, Insanity and Corruption."""

from rules.characters.character import Character
from rules.crew import HARM_TRACK_LABELS, Explorer, HarmTrack
from rules.damage.conditions import add_fatigue
from rules.damage.hits import add_wounds
from rules.damage.models import Hit
from rules.dice import Roll
from rules.formatting import join_with_commas
from rules.game import Game
from rules.models import LOCAL_MODIFIER_REASON


def change_track(
    game: Game, explorer: Explorer, track: HarmTrack, delta: int, roll: Roll | None = None, *, reason: str = ""
) -> None:
    """Add `delta` to `track`, with a minimum of 0, and log it.

    A gain of Insanity or Corruption includes the surroundings and talents, and its thresholds are tested at the end of
    the action.
    """
    if delta > 0 and track == "wounds":
        add_wounds(game, explorer, delta, Hit(damage=delta, in_fight=False, source=reason), roll=roll)
        return
    if delta > 0 and track == "fatigue":
        add_fatigue(game, explorer, delta, roll=roll, reason=reason)
        return
    if delta > 0 and track in ("insanity", "corruption"):
        if immunity := _find_immunity(explorer, track):
            game.log_note(f"Gains no {HARM_TRACK_LABELS[track]}: {immunity}", explorer_id=explorer.id)
            return
        delta, adjustments = _adjust_gain(game, explorer, track, delta)
        reason = join_with_commas(reason, *adjustments)
        if track == "insanity":
            explorer.health.untested_insanity += delta
        else:
            explorer.health.untested_corruption += delta
    before = getattr(explorer, track)
    after = max(0, before + delta)
    game.log_change(HARM_TRACK_LABELS[track], before, after, roll, explorer_id=explorer.id, reason=reason)
    setattr(explorer, track, after)


def add_insanity(game: Game, character: Character, points: int, roll: Roll | None = None, *, reason: str = "") -> None:
    """Add `points` of Insanity to `character`. Only explorers have that track, so anyone else is unchanged."""
    if isinstance(character, Explorer):
        change_track(game, character, "insanity", points, roll, reason=reason)


def add_corruption(
    game: Game, character: Character, points: int, roll: Roll | None = None, *, reason: str = ""
) -> None:
    """Add `points` of Corruption to `character`. Only explorers have that track, so anyone else is unchanged."""
    if isinstance(character, Explorer):
        change_track(game, character, "corruption", points, roll, reason=reason)


def _find_immunity(explorer: Explorer, track: HarmTrack) -> str:
    if explorer.find_condition("pure_faith"):
        return "Pure Faith"
    return "From Beyond" if track == "insanity" and explorer.profile.has_ability("From Beyond") else ""


def _adjust_gain(game: Game, explorer: Explorer, track: HarmTrack, gain: int) -> tuple[int, list[str]]:
    """Return `gain` after the surroundings and talents, and a label for each adjustment."""
    surroundings = game.surroundings
    if track == "insanity":
        adjustments = {LOCAL_MODIFIER_REASON: gain * surroundings.doubles_insanity}
    else:
        adjustments = {
            LOCAL_MODIFIER_REASON: surroundings.corruption_gain,
            "Armour of Contempt": -explorer.profile.has_ability("Armour of Contempt"),
        }
    return gain + sum(adjustments.values()), [f"{label} {value:+}" for label, value in adjustments.items() if value]
