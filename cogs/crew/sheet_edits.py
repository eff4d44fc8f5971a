"""The edits that `/crew set` and the modals make to an explorer's sheet."""

from collections.abc import Mapping

from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.crew import HARM_TRACK_LABELS, MAX_SHEET_NOTES, MAX_TARGET_NUMBER, Explorer
from rules.errors import UserError
from rules.game import Game
from rules.search import make_comparison_key
from rules.skills import list_skill_names
from rules.text import validate_name

MAX_TOUGHNESS_BONUS = 20
MAX_SHEET_SKILLS, MAX_NOTE_LENGTH = 80, 200
SHEET_FIELD_LABELS: dict[str, str] = {
    "fate_max": "Fate Points each session",
    "fate": "Fate Points",
    "armour": "Armour",
    "wounds_max": "Maximum Wounds",
}
SHEET_FIELD_LABELS.update(HARM_TRACK_LABELS.items())


def get_undamaged_scores(explorer: Explorer) -> dict[str, int | None]:
    """Return each characteristic's score before damage, or None if it is unknown, by abbreviation."""
    return {abbreviation: explorer.get_sheet_target(name) for abbreviation, name in CHARACTERISTIC_NAMES.items()}


def set_characteristic(game: Game, explorer: Explorer, characteristic: str, score: int) -> None:
    """Set and log the undamaged score of `characteristic`, an abbreviation. A `score` of 0 removes it."""
    name, previous_score = CHARACTERISTIC_NAMES[characteristic], get_undamaged_scores(explorer)[characteristic] or 0
    if score == previous_score:
        return
    game.log_change(name, previous_score, score, explorer_id=explorer.id)
    explorer.set_target(name, score)


def _set_toughness_bonus(game: Game, explorer: Explorer, bonus: int) -> None:
    """Store `bonus` as stated if Toughness is unknown. Otherwise replace the tens digit of Toughness."""
    if bonus > MAX_TOUGHNESS_BONUS:
        raise UserError(f"A Toughness Bonus is at most {MAX_TOUGHNESS_BONUS}. To set Toughness itself, use skill: T.")
    if (score := get_undamaged_scores(explorer)["T"]) is None:
        explorer.stated_toughness_bonus = game.log_change(
            "Toughness Bonus", explorer.stated_toughness_bonus, bonus, explorer_id=explorer.id
        )
        return
    tens_digit, remainder = divmod(bonus, explorer.profile.get_multiplier("T"))
    if remainder or not 0 < tens_digit < MAX_TARGET_NUMBER // 10:
        raise UserError(f"The bonus comes from Toughness {score}, and cannot be {bonus}. Change that with skill: T.")
    set_characteristic(game, explorer, "T", 10 * tens_digit + score % 10)


def is_toughness_bonus(text: str) -> bool:
    """Return whether `text` names the Toughness Bonus."""
    return make_comparison_key(text) in map(make_comparison_key, ("TB", "Toughness Bonus"))


def set_skill(game: Game, explorer: Explorer, skill: str, target: int) -> None:
    """Set the characteristic, the Toughness Bonus or the typed target number that `skill` names. 0 removes it."""
    if is_toughness_bonus(skill):
        _set_toughness_bonus(game, explorer, target)
        return
    if characteristic := find_characteristic(skill):
        set_characteristic(game, explorer, characteristic, target)
        return
    if skill not in explorer.skills and len(explorer.skills) >= MAX_SHEET_SKILLS:
        raise UserError(f"A sheet holds {MAX_SHEET_SKILLS} skills. To remove one, set its target to 0.")
    label = skill if skill in list_skill_names() else "A custom skill"  # erasure cannot reach typed text in the log
    game.log_change(label, explorer.skills.get(skill, 0), target, explorer_id=explorer.id)
    explorer.set_target(skill, target)


def set_sheet_fields(game: Game, explorer: Explorer, values: Mapping[str, int | None]) -> None:
    """Set and log each field of SHEET_FIELD_LABELS whose value in `values` is not None.

    A change of `fate_max` alone preserves the number of Fate Points already spent.
    """
    if values.get("fate") is None and (fate_max := values.get("fate_max")) is not None:
        values = {**values, "fate": max(0, explorer.fate + fate_max - explorer.fate_max)}
    for field_name, label in SHEET_FIELD_LABELS.items():
        if (value := values.get(field_name)) is not None:
            previous_value = getattr(explorer, field_name) or 0
            setattr(explorer, field_name, game.log_change(label, previous_value, value, explorer_id=explorer.id))
    if values.get("armour") is not None:
        explorer.armour_lost = {}


def add_note(game: Game, explorer: Explorer, note: str) -> None:
    """Append `note` to the sheet. Raises UserError if it already has MAX_SHEET_NOTES."""
    if len(explorer.notes) >= MAX_SHEET_NOTES:
        raise UserError(f"A sheet holds {MAX_SHEET_NOTES} notes. Delete one on /crew sheet first.")
    explorer.notes.append(validate_name(note, MAX_NOTE_LENGTH))
    # The text is not logged, because /crew forget-me could not erase it.
    game.log_note("Adds a note to the sheet", explorer_id=explorer.id)
