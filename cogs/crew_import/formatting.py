"""The text of an import's preview."""

from collections.abc import Iterator, Sequence

from bot.ui import Text, format_subtext, join_markdown, join_with_dots, truncate_text
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.profile import split_skill_entry
from rules.crew import Explorer
from rules.sheets.merging import MERGED_FIELDS, find_assumed_xp, get_explorer_number
from rules.sheets.models import NUMBER_FIELDS, ParsedSheet

MAX_UNREAD_LINES, MAX_UNREAD_LENGTH = 5, 60
_SHOWN_FIELDS = ("wounds", "damage", "fatigue", "fate_max", "fate", "psy_rating", "insanity", "corruption")


def format_numbers(sheet: ParsedSheet) -> Iterator[Text | None]:
    """Yield the lines of the career, characteristics and other numbers that were read from `sheet`."""
    numbers, profile = sheet.numbers, sheet.profile
    yield join_with_dots(sheet.texts.get("career"), sheet.texts.get("home_world"))
    scores = []
    for name in CHARACTERISTIC_NAMES:
        multiplier = profile.get_multiplier(name)
        scores.append(t"{name} **{numbers.get(name, '–')}**{f' (×{multiplier})' * (multiplier > 1)}")
    yield join_markdown(" · ", scores[:5])
    yield join_markdown(" · ", scores[5:])
    for fields in (_SHOWN_FIELDS, ("xp_total", "xp_spent")):
        if parts := [t"{NUMBER_FIELDS[key][0]} **{numbers[key]:,}**" for key in fields if key in numbers]:
            yield join_markdown(" · ", parts)
    if xp := find_assumed_xp(sheet):
        yield t"Rank {numbers['rank']}, so **{xp:,}** XP is assumed."


def format_missing_fields(sheet: ParsedSheet, merged: Explorer) -> Text | None:
    """Return a line that names the main values that `sheet` lacks, or None while a question may yet supply them."""
    labels = [NUMBER_FIELDS[key][0] for key in (*CHARACTERISTIC_NAMES, "wounds") if key not in sheet.numbers]
    labels += [f"Fate Points ({merged.fate_max} assumed)"] * ("fate_max" not in sheet.numbers)
    labels += ["skills"] * (not sheet.entries.get("skills"))
    return format_subtext(f"Not on the sheet: {', '.join(labels)}.") if labels and not sheet.ambiguities else None


def get_lists_by_title(
    sheet: ParsedSheet, explorer: Explorer | None, merged: Explorer, item_lines: list[str]
) -> dict[str, list[str]]:
    """Return the lists of the preview. `merged` is `explorer`, or a new one, as saving `sheet` would leave it."""
    skills = []
    for entry in sheet.entries.get("skills", ()):
        target = merged.get_sheet_target(split_skill_entry(entry)[0])
        skills.append(entry if target is None else f"{entry}: {target}")
    lists = {
        "Skills": skills,
        "Talents": sheet.entries.get("talents", []),
        "Traits": sheet.entries.get("traits", []),
        "Psychic powers": sheet.entries.get("powers", []),
        "New items": item_lines,
    }
    if explorer:
        lists["Changes"] = _list_changes(explorer, merged)
        lists["Kept from play"] = [
            f"{NUMBER_FIELDS[key][0]} {value:,}"
            for key in MERGED_FIELDS
            if sheet.numbers.get(key, value := get_explorer_number(merged, key)) != value
        ]
        lists["Typed targets that stay"] = [f"{skill} {target}" for skill, target in merged.skills.items()]
    return {title: entries for title, entries in lists.items() if entries}


def _list_changes(explorer: Explorer, merged: Explorer) -> list[str]:
    changes = [f"Name {explorer.name} → {merged.name}"] * (explorer.name != merged.name)
    for skill, target in explorer.skills.items():
        if skill not in merged.skills:
            changes.append(f"{skill} {target} (typed) → {merged.get_sheet_target(skill)}")
    changes += [f"Armour {explorer.armour} (typed) → the sheet's"] * (explorer.armour != merged.armour)
    for key in MERGED_FIELDS:
        before, after = get_explorer_number(explorer, key), get_explorer_number(merged, key)
        changes += [f"{NUMBER_FIELDS[key][0]} {before:,} → {after:,}"] * (0 < before != after)
    old_entries, entries = (
        [*other.profile.skills, *other.profile.talents, *other.profile.traits] for other in (explorer, merged)
    )
    names = {split_skill_entry(entry)[0] for entry in entries}
    return changes + [f"{entry} is removed" for entry in old_entries if split_skill_entry(entry)[0] not in names]


def format_list(title: str, entries: Sequence[str], max_length: int) -> Text:
    """Return one line of `entries`, cut to `max_length` characters."""
    return t"**{title}** {truncate_text(' · '.join(entries), max_length)}"


def format_unread(unread: Sequence[str]) -> list[Text]:
    """Return the heading and the first lines of `unread`."""
    lines: list[Text] = [t"- {truncate_text(line, MAX_UNREAD_LENGTH)}" for line in unread[:MAX_UNREAD_LINES]]
    if len(unread) > MAX_UNREAD_LINES:
        lines.append(t"- and {len(unread) - MAX_UNREAD_LINES} more")
    return [t"### Not read", *lines] if lines else []


def build_report(lists_by_title: dict[str, list[str]], unread: list[str], max_length: int) -> str | None:
    """Return the full text of the lists and of `unread`, or None if the preview shows all of it."""
    is_cut = len(unread) > MAX_UNREAD_LINES or any(len(line) > MAX_UNREAD_LENGTH for line in unread)
    if not (is_cut or any(len(" · ".join(entries)) > max_length for entries in lists_by_title.values())):
        return None
    sections = (lists_by_title | {"Not read": unread}).items()
    return "\n".join("\n".join([title.upper(), *entries, ""]) for title, entries in sections if entries)
