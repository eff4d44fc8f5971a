"""Awarding XP, and spending it on characteristics, skills and talents."""

from rules.characters.careers import ADVANCE_NAMES, ADVANCE_SIZE, MAX_XP, find_career
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.profile import split_entry, split_skill_entry
from rules.characters.tables import find_ability_row, find_skill_row, get_skill_characteristic
from rules.crew import MAX_PURCHASES, MAX_SHEET_ENTRIES, MAX_TARGET_NUMBER, Explorer, Purchase
from rules.errors import UserError
from rules.game import Game
from rules.search import make_comparison_key

TRAINING_STEP, MAX_TRAINING = 10, 20


def award_xp(game: Game, explorer: Explorer, amount: int) -> None:
    """Add `amount`, which may be negative, to the XP of `explorer`. Raises UserError if the total is out of range."""
    if not explorer.xp_spent <= (total := explorer.xp_total + amount) <= MAX_XP:
        raise UserError(
            f"{explorer.name} would have {total:,} XP. It must be from the {explorer.xp_spent:,} spent to {MAX_XP:,}."
        )
    explorer.xp_total = game.log_change("XP", explorer.xp_total, total, explorer_id=explorer.id)


def set_xp(game: Game, explorer: Explorer, xp_total: int, xp_spent: int) -> None:
    """Set and log both XP figures and the rank. Raises UserError if `xp_spent` exceeds `xp_total`."""
    if xp_spent > xp_total:
        raise UserError(f"XP spent ({xp_spent:,}) cannot be more than total XP ({xp_total:,}).")
    previous_rank = explorer.rank
    explorer.xp_total = game.log_change("XP", explorer.xp_total, xp_total, explorer_id=explorer.id)
    explorer.xp_spent = game.log_change("XP spent", explorer.xp_spent, xp_spent, explorer_id=explorer.id)
    game.log_change("Rank", previous_rank, explorer.rank, explorer_id=explorer.id)


def find_advance_cost(explorer: Explorer, characteristic: str) -> int | None:
    """Return the cost of the next advance of `characteristic`; None if none is left or the career is unknown."""
    career, advance_count = find_career(explorer.career), explorer.advance_counts.get(characteristic, 0)
    if career is None or advance_count >= len(ADVANCE_NAMES):
        return None
    return career.get_advance_costs(characteristic)[advance_count]


def buy_characteristic(game: Game, explorer: Explorer, characteristic: str, cost: int | None = None) -> None:
    """Buy the next advance of `characteristic`, at the career's cost unless `cost` is given.

    Typed target numbers of the skills based on it rise with it.
    """
    name, advance_count = CHARACTERISTIC_NAMES[characteristic], explorer.advance_counts.get(characteristic, 0)
    score = explorer.get_sheet_target(name)
    if score is None:
        raise UserError(f"{explorer.name} has no {name} on the sheet. Enter it first.")
    if advance_count >= len(ADVANCE_NAMES):
        raise UserError(f"{explorer.name} has all {len(ADVANCE_NAMES)} advances in {name}.")
    if score + ADVANCE_SIZE > MAX_TARGET_NUMBER:
        raise UserError(f"{name} cannot be more than {MAX_TARGET_NUMBER}.")
    if cost is None and (cost := find_advance_cost(explorer, characteristic)) is None:
        raise UserError("The cost depends on the career. Enter one of the eight careers on the sheet, or give a cost.")
    _record_purchase(game, explorer, f"{name} ({ADVANCE_NAMES[advance_count]})", cost)
    explorer.advance_counts[characteristic] = advance_count + 1
    explorer.set_target(name, game.log_change(name, score, score + ADVANCE_SIZE, explorer_id=explorer.id))
    for skill in explorer.skills:
        if get_skill_characteristic(skill) == characteristic:
            _raise_typed_target(game, explorer, skill, ADVANCE_SIZE)


def buy_skill(game: Game, explorer: Explorer, skill: str, cost: int, training: int | None = None) -> None:
    """Train `skill` to `training`, by default its next level.

    A typed target number rises by the difference. If the earlier training is unknown, the typed number is removed.
    """
    previous_training = explorer.profile.get_training(skill)
    if training is None:
        training = 0 if previous_training is None else min(MAX_TRAINING, previous_training + TRAINING_STEP)
    if previous_training is not None and training <= previous_training:
        raise UserError(f"{explorer.name} has {skill} at +{previous_training} already.")
    key, entry = make_comparison_key(skill), f"{skill} +{training}" if training else skill
    other_entries = [text for text in explorer.profile.skills if make_comparison_key(split_skill_entry(text)[0]) != key]
    _require_capacity(other_entries, "skills")
    _record_purchase(game, explorer, entry, cost)
    explorer.profile.skills = [*other_entries, entry]
    # Only catalogue names are logged, because erasure cannot reach typed text in the journal.
    label = row.name if (row := find_skill_row(skill)) else "a skill"
    game.log_note(f"Trains {label}" + f" to +{training}" * bool(training), explorer_id=explorer.id)
    if previous_training is None:
        explorer.skills.pop(skill, None)
    elif skill in explorer.skills:
        _raise_typed_target(game, explorer, skill, training - previous_training)


def buy_talent(game: Game, explorer: Explorer, talent: str, cost: int) -> None:
    """Add `talent` to the sheet. Sound Constitution adds a Wound, and Psy Rating raises the rating by 1."""
    profile, key = explorer.profile, split_entry(talent)[0]
    if key == make_comparison_key("Psy Rating"):
        _record_purchase(game, explorer, f"Psy Rating {profile.psy_rating + 1}", cost)
        profile.psy_rating = game.log_change(
            "Psy Rating", profile.psy_rating, profile.psy_rating + 1, explorer_id=explorer.id
        )
        return
    adds_wound = key == make_comparison_key("Sound Constitution")
    is_known = make_comparison_key(talent) in map(make_comparison_key, profile.talents)
    if is_known and not (adds_wound or key == make_comparison_key("The Flesh is Weak")):
        raise UserError(f"{explorer.name} has {talent} already.")
    _require_capacity(profile.talents, "talents")
    _record_purchase(game, explorer, talent, cost)
    profile.talents.append(talent)
    game.log_note(f"Gains {row.name if (row := find_ability_row(talent)) else 'a talent'}", explorer_id=explorer.id)
    if adds_wound and profile.wounds:
        profile.wounds = game.log_change("Maximum Wounds", profile.wounds, profile.wounds + 1, explorer_id=explorer.id)


def _require_capacity(entries: list[str], label: str) -> None:
    if len(entries) >= MAX_SHEET_ENTRIES:
        raise UserError(f"A sheet holds {MAX_SHEET_ENTRIES} {label}. Remove one first.")


def _raise_typed_target(game: Game, explorer: Explorer, skill: str, amount: int) -> None:
    target, row = explorer.skills[skill], find_skill_row(skill)
    explorer.skills[skill] = game.log_change(
        row.name if row else "A skill", target, min(MAX_TARGET_NUMBER, target + amount), explorer_id=explorer.id
    )


def _record_purchase(game: Game, explorer: Explorer, name: str, cost: int) -> None:
    if cost > explorer.xp_unspent:
        raise UserError(f"That costs {cost:,} XP, and {explorer.name} has {explorer.xp_unspent:,} to spend.")
    set_xp(game, explorer, max(explorer.xp_total, explorer.xp_spent), explorer.xp_spent + cost)
    explorer.purchases = [*explorer.purchases, Purchase(name=name, cost=cost)][-MAX_PURCHASES:]
