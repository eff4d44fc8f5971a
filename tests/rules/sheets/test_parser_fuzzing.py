import contextlib
import json
import re
from random import Random

from rules.errors import UserError
from rules.sheets.items import list_item_lines
from rules.sheets.models import NUMBER_FIELDS, ParsedSheet
from rules.sheets.parser import parse_sheets
from rules.treasure.armoury import build_named_item
from tests.rules.sheets.test_foundry_actors import POINTS_ACTOR, STEPS_ACTOR, TEXT_VALUED_ACTOR, VALUES_ACTOR
from tests.support.sheets import LAYOUTS

TOKENS = [
    *'()[]|,;:\n\t-+/#"²٣İ\0', " either ", " or ", "pick one", "(x2)", "(0)", "9" * 30, "1d10", "+SB", "Wounds: ",
    "\n\n", "Armour: ", "Weapons: ", "XP: 1/", "Rank 0", "&#0;", "\ud800",
]  # fmt: skip
JSON_VALUES = [None, "", "-", -5, 10**30, 1.5, True, [], [1], {}, {"a": None}, "(", "\0"]


def check_parser_invariants(text):
    """Parse `text` and answer its questions. Only a UserError may be raised, and the result must be storable."""
    with contextlib.suppress(UserError):
        for sheet in parse_sheets(text):
            while sheet.ambiguities:
                sheet.resolve_ambiguity(0, 0)
            assert all(0 <= value <= NUMBER_FIELDS[key][1] for key, value in sheet.numbers.items()), text
            assert ParsedSheet.model_validate_json(sheet.model_dump_json()).profile == sheet.profile
            assert all(build_named_item(line).name for line in list_item_lines(sheet)), text


def mutate_text(random):
    tokens = re.split(r"(\W)", random.choice(list(LAYOUTS.values())))
    for _ in range(random.randint(1, 12)):
        index = random.randrange(len(tokens) + 1)
        tokens[index : index + random.choice([0, 0, 1, 9])] = [random.choice(random.choice([TOKENS, tokens]))]
    return "".join(tokens)


def mutate_json(random, value):
    if random.random() < 0.06:
        return random.choice(JSON_VALUES)
    if isinstance(value, dict):
        return {key: mutate_json(random, child) for key, child in value.items()}
    return [mutate_json(random, child) for child in value] if isinstance(value, list) else value


def test_mutated_text_is_parsed_or_refused():
    random = Random(1)
    for _ in range(400):
        check_parser_invariants(mutate_text(random))


def test_mutated_actors_are_parsed_or_refused():
    random = Random(1)
    for actor in [POINTS_ACTOR, TEXT_VALUED_ACTOR, STEPS_ACTOR, VALUES_ACTOR] * 50:
        check_parser_invariants(json.dumps(mutate_json(random, actor)))
