"""Reading tables in each layout, and reading back each export."""

import json
from contextlib import suppress
from random import Random

import pytest

from rules.custom_tables import writers
from rules.custom_tables.parser import parse_content
from rules.custom_tables.ranges import list_range_problems
from rules.errors import UserError
from rules.table_overrides import CustomRow, TableDefinition

PERCENTILE_ROWS = [(1, 50, "Calm"), (51, 75, "Storm, with hail"), (76, 100, "3 raiders")]
PERCENTILE_LAYOUTS = [
    "01–50 Calm\n51-75 Storm, with hail\n76-00 3 raiders",
    "Omens (d100)\r\n\r\n01 - 50: Calm\r\n51 — 75: Storm,\r\nwith hail\r\n76+ 3 raiders\r\n",
    "1d100 Result\n01-50\nCalm\n51-75\nStorm, with hail\n76-100\n3 raiders",
    "- **01-50** Calm\n- **51-75** Storm, with hail\n- **76-00** 3 raiders",
    "50 or less: Calm\n51 to 75: Storm, with hail\n76 or more: 3 raiders",
    "# Omens\n\n| d100 | Result |\n|:--|--:|\n| 01-50 |**Calm**|\n| 51-75 | Storm, with hail |\n| 76-00 | 3 raiders |",
    "d% | Omen\n--|--\n01-50 | Calm\n51-75 | Storm, with hail\n76-00 | 3 raiders",
    "|d100|Omen|d100|Omen|\n|-|-|-|-|\n| 01-50 | Calm | 76-00 | 3 raiders |\n| 51-75 | Storm, with hail | | |",
    'Roll,Result\n1-50,Calm\n51-75,"Storm, with hail"\n76-100,3 raiders',
    "Omens;\n;\nRoll;Result\n1-50;Calm\n51-75;Storm, with hail\n76-100;3 raiders\n;",
    "Result\tRoll\nCalm\t1-50\nStorm, with hail\t51-75\n3 raiders\t76-100",
    'Min,Max,Text\n1,50,Calm\n51,75,"Storm, with hail"\n76,100,3 raiders',
    '1,50,Calm\n51,75,"Storm, with hail"\n76,100,3 raiders',
    'Result,Weight\nCalm,50\n"Storm, with hail",25\n3 raiders,25',
]


def parse_table(text, **options):
    return parse_content(text, **options).pack.tables[0]


def list_rows(table):
    return [(row.low, row.high, row.text) for row in table.rows]


@pytest.mark.parametrize("text", PERCENTILE_LAYOUTS)
def test_percentile_layouts_give_the_same_table(text):
    table = parse_table(text)
    assert (table.formula, list_rows(table)) == ("1d100", PERCENTILE_ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "3 pirates\n10 crates, sealed\nA ghost",
        "Finds:\n• 3 pirates\n• 10 crates, sealed\n• A ghost",
        "1. 3 pirates\n2. 10 crates, sealed\n3. A ghost",
        "1. 3 pirates\n1. 10 crates, sealed\n1. A ghost",
        "1) 3 pirates\n2)\n10 crates, sealed\n3) A ghost",
        "20 things to find\n1 3 pirates\n2 10 crates, sealed\n3 A ghost",
        "1.\t3 pirates\n2.\t10 crates, sealed\n3.\tA ghost",
        "| Find |\n|---|\n| 3 pirates |\n| 10 crates, sealed |\n| A ghost |",
        '["3 pirates", "10 crates, sealed", "A ghost"]',
    ],
)
def test_quantities_are_not_read_as_rolls(text):
    table = parse_table(text)
    assert table.formula == "1d3"
    assert list_rows(table) == [(1, 1, "3 pirates"), (2, 2, "10 crates, sealed"), (3, 3, "A ghost")]


@pytest.mark.parametrize(
    ("text", "formula", "last_range"),
    [
        ("2-6 A\n7 B\n8-12 C", "2d6", (8, 12)),
        ("00-49 A\n50-99 B", "1d100-1", (50, 99)),
        ("d100\n00-49 A\n50-99 B", "1d100-1", (50, 99)),
        ("1-8 A\n9 B\n0 C", "1d10", (10, 10)),
        ("01-99 A\n00 B", "1d100", (100, 100)),
        ("11-36 A\n41-66 B", "1d36", (19, 36)),
        ("1 1d5 raiders\n2 2d10 crates", "1d2", (2, 2)),
    ],
)
def test_dice_follow_from_the_ranges(text, formula, last_range):
    table = parse_table(text)
    assert (table.formula, list_rows(table)[-1][:2], list_range_problems(table)) == (formula, last_range, [])


def test_gaps_overlaps_and_unreachable_rows_are_named():
    assert list_range_problems(parse_table("d100\n01-40 A\n35-60 B\n71-95 C\n101-120 D")) == [
        "Gap: no row covers 61–70, 96–100. Such a roll is made again.",
        "Overlap: several rows cover 35–40. One of them is picked at random.",
        "Only a modifier to 1d100 reaches 101–120.",
    ]


def test_foundry_rows_of_every_version_are_read():
    results = [
        {
            "type": 0,
            "text": "<p><b>Calm</b>: all &amp; sundry</p><p>[[/r 1d5]] days</p>",
            "range": [1, 15],
            "weight": 1,
        },
        {"type": "text", "name": "Rope", "description": "Long.", "range": [16, 50]},
        {"type": "document", "text": "Loot", "documentCollection": "RollTable", "range": [51, 60]},
        {"type": "text", "text": "@UUID[RollTable.abc]{Loot} of @UUID[Actor.x]{Vask}", "range": [61, 0]},
    ]
    table = parse_table(json.dumps({"name": "Omens", "formula": "d100", "results": results}))
    assert (table.name, table.formula) == ("Omens", "1d100")
    assert list_rows(table) == [
        (1, 15, "Calm: all & sundry 1d5 days"),
        (16, 50, "Rope: Long."),
        (51, 60, "[[Loot]]"),
        (61, 100, "[[Loot]] of Vask"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "No rows"),
        ("Roll,Result\n01-May,A\n06-Oct,B", "into the date"),
        ("1-5 A\n10-6 B", "10-6"),
        ("x\n" * 1001, "1,001 rows"),
        ("1-99999 A\n", "at most 1,000 sides"),
        ('{"results": [{"range": [1]}]}', "Result 1"),
        ('{"name": "Actor"}', "no list of results"),
        ('{"name": ', "cut short"),
        ('{"format": "voidfarer-pack", "version": 2}', "version 1"),
        ('{"format": "voidfarer-pack", "version": 1, "tables": [{}]}', "tables 1 name"),
    ],
)
def test_unreadable_text_is_refused_with_its_cause(text, message):
    with pytest.raises(UserError, match=message):
        parse_content(text)


@pytest.mark.parametrize(
    ("write_table", "file_name"),
    [(writers.write_markdown, "t.md"), (writers.write_csv, "Omens.csv"), (writers.write_foundry, "t.json")],
)
def test_exports_are_read_back_unchanged(write_table, file_name):
    texts = ['=SUM(A1), "b"', "a | *b* <i>c</i> \\ [[Loot]]", "-1d5 Morale; test Command -10", "12"]
    rows = [CustomRow(low=2 + 3 * index, high=4 + 3 * index, text=text) for index, text in enumerate(texts)]
    table = TableDefinition(name="Omens", formula="2d6+1", rows=rows)
    assert parse_table(write_table(table), file_name=file_name) == table


def test_mutated_text_is_read_or_refused():
    random, parsed_count = Random(21), 0
    fragments = [*'|,;\t\n"-0[]{}*#+', "00", "d0", "99999", "\\", "-5", "\ud800", "Weight", "Max", "d66"]
    for _ in range(2_000):
        text = random.choice(PERCENTILE_LAYOUTS)
        for _ in range(random.randint(1, 6)):
            index = random.randrange(len(text) + 1)
            text = text[:index] + random.choice(fragments) + text[index + random.choice((0, 1, 5, 40)) :]
        with suppress(UserError):
            table = parse_table(text, file_name=random.choice(("", "t.csv")))
            assert TableDefinition.model_validate_json(table.model_dump_json()) == table
            parsed_count += 1
    assert parsed_count > 1_000


def test_name_column_comes_first_and_effect_column_last():
    table = parse_table("Roll,Effect,Description,Name\n1,Morale -1,Decks burn,Riot")
    assert list_rows(table) == [(1, 1, "Riot: Decks burn; Morale -1")]
