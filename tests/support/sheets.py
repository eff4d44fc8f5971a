"""One invented character in the layouts that people keep sheets in."""

SCORES = {"WS": 41, "BS": 36, "S": 33, "T": 44, "Ag": 38, "Int": 52, "Per": 35, "WP": 47, "Fel": 29}
SKILLS = ["Awareness", "Common Lore (Imperium)", "Silent Move +10", "Tech-Use +20"]
TALENTS = ["Quick Draw", "Resistance (Fear)", "Gutter Oracle"]
_NAMES = [
    "Weapon Skill", "Ballistic Skill", "Strength", "Toughness", "Agility", "Intelligence", "Perception", "Willpower",
    "Fellowship",
]  # fmt: skip
_PAIRS = list(zip(_NAMES, SCORES.values(), strict=True))
_HEADER, _VALUES = list(SCORES), list(map(str, SCORES.values()))
_SKILL_TEXT, _TALENT_TEXT = ", ".join(SKILLS), ", ".join(TALENTS)
_LISTS = f"Wounds: 13\nSkills: {_SKILL_TEXT}\nTalents: {_TALENT_TEXT}"


def _join_rows(template, separator="\n"):
    return separator.join(
        template.format(name=name, score=score, bonus=score // 10, base=score - 5) for name, score in _PAIRS
    )


BOOK_BLOCK = """Ilse Varn Profile
WS BS S T Ag Int Per WP Fel
41 36 33 44 38 52 35 47 29
Movement: 3/6/9/18 Wounds: 13
Skills: Awareness (Per), Common Lore
(Imperium) (Int), Silent
Move (Ag) +10, Tech-
Use +20 (Int).
Talents: Quick Draw, Resis-
tance (Fear), Gutter
Oracle†.
Armour: Boarding coat (Arms 2, Body 3).
Weapons: Hook (1d10+5 R; Pen 1; Unbalanced), deck gun (Basic; 30m;
S/2/–; 1d10+4 I; Pen 0; Clip 8; Rld 2Full; Scatter).
Gear: Lamp, 2 frag grenades.
"""

PLAYER_SHEET = f"""Name: Ilse Varn   Career: Explorator
Home World: Forge World
Total XP: 7,500   Spent XP: 7,200
{_join_rows("{name}: {score}")}
Fate Points: 2
Insanity: 3
{_LISTS}
Weapons:
Boat hook: 1d10+1 R, Pen 1, Unbalanced
Best Craftsmanship bolt pistol
Armour: Boarding coat (Arms 2, Body 3)
Gear: Lucky cog, 2 frag grenades
"""

LAYOUTS = {
    "book": BOOK_BLOCK,
    "book_one_cell_a_line": "\n".join(["Ilse Varn", *_HEADER, *_VALUES, _LISTS]),
    "book_interleaved": "\n".join(["Ilse Varn", *(f"{key}\n{score}" for key, score in SCORES.items()), _LISTS]),
    "player_sheet": PLAYER_SHEET,
    "inline": f"Ilse Varn\n{' '.join(f'{key}{score}' for key, score in SCORES.items())}\n{_LISTS}",
    "inline_pipes": f"**Ilse Varn**\n{' | '.join(f'**{key}** {score}' for key, score in SCORES.items())}\n{_LISTS}",
    "inline_slashes": f"Ilse Varn\n{'/'.join(_HEADER)}\n{'/'.join(_VALUES)}\n{_LISTS}",
    "lower_case": f"name: Ilse Varn\n{' '.join(f'{key.lower()}: {score}' for key, score in SCORES.items())}\n{_LISTS}",
    "dashes": f"Ilse Varn\n{_join_rows('{name} – {score}')}\n{_LISTS}",
    "leader_dots": f"Ilse Varn\n{_join_rows('{name}........{score}')}\n{_LISTS}",
    "abbreviation_in_brackets": "Ilse Varn\n"
    + "".join(f"{name} ({key}): {score}%\n" for key, (name, score) in zip(SCORES, _PAIRS, strict=True))
    + _LISTS,
    "bonus_first": f"Ilse Varn\n{_join_rows('{name} {bonus} {score}')}\n{_LISTS}",
    "bonus_in_brackets": f"Ilse Varn\n{_join_rows('{name}: {score} ({bonus})')}\n{_LISTS}",
    "sums": f"Ilse Varn\n{_join_rows('{name} {base} (+5 Advance) = {score}')}\n{_LISTS}",
    "open_sums": f"Ilse Varn\n{_join_rows('{name}: {base} + 5')}\n{_LISTS}",
    "total_first": f"Ilse Varn\n{_join_rows('{name}: {score} ({base}+5)')}\n{_LISTS}",
    "total_column": "Ilse Varn\nStat\tBase\tAdvances\tTotal\tBonus\n"
    + _join_rows("{name}\t{base}\t5\t{score}\t{bonus}")
    + f"\n\n{_LISTS}",
    "total_row": "\n".join(
        [
            "Ilse Varn",
            "\t".join(["", *_HEADER]),
            "\t".join(["Base", *(str(score - 5) for score in SCORES.values())]),
            "\t".join(["Advances", *"5" * 9]),
            "\t".join(["Total", *_VALUES]),
            _LISTS,
        ]
    ),
    "bbcode": f"[size=5][b]Ilse Varn[/b][/size]\n[table][tr][td]{'[/td][td]'.join(_HEADER)}[/td][/tr]\n"
    f"[tr][td]{'[/td][td]'.join(_VALUES)}[/td][/tr][/table]\n[b]Wounds:[/b] 13/13\n"
    f"[spoiler=Skills][list][*]{'[*]'.join(SKILLS)}[/list][/spoiler]\n[u]Talents[/u]\n{chr(10).join(TALENTS)}",
    "mediawiki": '== Ilse Varn ==\n{| class="wikitable"\n'
    f'! {" !! ".join(_HEADER)}\n|-\n| {" || ".join(_VALUES)}\n|}}\n'
    "'''Wounds:''' 13\n=== Skills ===\n* " + "\n* ".join(SKILLS) + "\n=== Talents ===\n* " + "\n* ".join(TALENTS)
    + "\n=== Early life ===\nBorn Aboard",
    "wikidot": f"+ Ilse Varn\n||~ {' ||~ '.join(_HEADER)} ||\n|| {' || '.join(_VALUES)} ||\n{_LISTS}",
    "described_talents": f"Ilse Varn\n{_join_rows('{name}: {score}')}\nWounds 13\n\nSKILLS\nAwareness (35)\n"
    "Common Lore: Imperium (52)\nSilent Move +10 (48)\nTechUse (Int) +20 [72]\n\nTALENTS\n"
    "Quick Draw - Ready is a Free Action, once a round.\nResistance (Fear): +10 to resist.\n"
    "Gutter Oracle: reads omens, badly.",
    "grouped_training": f"Ilse Varn\n{_join_rows('{name}: {score}')}\nWounds: 13\nUntrained: Climb, Swim\n"
    f"Trained: Awareness, Common Lore (Imperium)\n+10: Silent Move\n+20: Tech Use\nTalents: {_TALENT_TEXT}",
    "tick_columns": f"Ilse Varn\n{_join_rows('{name}: {score}')}\nWounds: 13\n"
    "Skill\tB\tT\t+10\t+20\tSkill\tB\tT\t+10\t+20\nAwareness\tx\tx\t\t\tClimb\tx\t\t\t\n"
    "Common Lore (Imperium)\t\tx\t\t\tSilent Move\tx\tx\tx\t\nTech-Use\t\tx\tx\tx\tSwim\tx\t\t\t\n"
    f"Talents: {_TALENT_TEXT}",
    "copied_row": "\t".join(["Name", *_HEADER, "Wounds", "Skills", "Talents"])
    + "\n"
    + "\t".join(["Ilse Varn", *_VALUES, "13", _SKILL_TEXT, _TALENT_TEXT]),
    "csv_row": f'Name,{",".join(_NAMES)},Wounds,Skills,Talents\r\n'
    f'"Ilse Varn",{",".join(_VALUES)},13,"{_SKILL_TEXT}","{chr(10).join(TALENTS)}"\r\n',
    "csv_fields": f"Field;Value\nName;Ilse Varn\n{_join_rows('{name};{score}')}\nWounds;13\n"
    f"Skills;{_SKILL_TEXT}\nTalents;{_TALENT_TEXT}",
    "csv_units_and_totals": f'Name,{",".join(_HEADER)},Wounds,Skills,Talents\n,{"%," * 9},,\n'
    f'Ilse Varn,{",".join(_VALUES)},13,"{_SKILL_TEXT}","{_TALENT_TEXT}"\nTotal,{",".join(_VALUES)},13,,',
    "csv_notes_first": f"Notes;Value;Field\n;Ilse Varn;Name\n{_join_rows('was 12;{score};{name}')}\n;13;Wounds\n"
    f"checked;{_SKILL_TEXT};Skills\nchecked;{_TALENT_TEXT};Talents",
    "code_block": f"```text\n{BOOK_BLOCK}```",
    "no_header": "\t".join(["Ilse Varn", *_VALUES]) + f"\n{_LISTS}",
}  # fmt: skip
