"""The secrets of each entity type, and the commands and controls that may reveal them."""

import re

from tests.visibility.features import FEATURE_SCENARIOS

# Inserted markers begin with "Zq". The others are rule-table text for hidden results, which any GM may read.
RULE_TABLE_MARKERS = "bloodlust|false distress|pirate's lure|lacks a crucial detail"
MARKER_PATTERN = f"zq[a-z]+|{RULE_TABLE_MARKERS}"
CHECKED_BY_VARIANT = "no marker: it differs in the variant campaign"
NO_SECRETS = {}

_FLOW_SECRETS = {"secret log events": CHECKED_BY_VARIANT}
_WORLD_ENTITY_SECRETS = {
    "the seed": "zqseed",
    "the GM's notes": "zqnotes",
    "a hidden part's description": "zqdescription",
}

_IMPORTED_PLACE_MARKERS = "zqrtw zqrock zqshard"
_IMPORTED_MARKERS = f"{_IMPORTED_PLACE_MARKERS} zqbeast zqmemo"

SECRETS_BY_KIND = {
    "battle": {"a ship that runs silent": "zqlurker", "where that is": CHECKED_BY_VARIANT} | _FLOW_SECRETS,
    "cache": {"one that is not posted": "zqcache zqcached"},
    "calendar": NO_SECRETS,
    "market": NO_SECRETS,
    "campaign": NO_SECRETS,
    "colony": {"a rival's, until it is posted": "zqcolony zqrival", "a known rival's figures": CHECKED_BY_VARIANT},
    "colony_almanac": NO_SECRETS,
    "colony_grant": NO_SECRETS,
    "creature": {"an unrevealed one": "zqcreature"} | _WORLD_ENTITY_SECRETS,
    "discovery_deck": NO_SECRETS,
    "draft": NO_SECRETS,
    "dynasty": NO_SECRETS,
    "encounter": {"one that is not sprung": "zqdanger", "hidden enemies": "zqambusher"} | _FLOW_SECRETS,
    "end_phase": {"the names of hidden worlds that paid": "zqworld zqsystem"},
    "endeavour": {"a hidden deposit that it depletes": "zqworld"},
    "endeavour_ledger": NO_SECRETS,
    "expedition": {
        "one that is not posted": "zqexpedition zqhook",
        "its phenomena and complication": CHECKED_BY_VARIANT,
    },
    "explorer": NO_SECRETS,
    "faction": NO_SECRETS,
    "name_index": {"the GM's names of hidden places": "zqmoon zqfar"},
    "item": {
        "one that is not posted": "zqtreasure zqitemnote",
        "a hidden curse": "bloodlust",
        "its rolls": CHECKED_BY_VARIANT,
    },
    "planet": {"an unrevealed one": "zqplanet zqdrifter"} | _WORLD_ENTITY_SECRETS,
    "scene": _FLOW_SECRETS,
    "sector_world": {"a hidden world": "zqworld zqsystem", "its trait and income": CHECKED_BY_VARIANT},
    "ship": {"an NPC ship": "zqship", "an unscanned enemy's components": "zqcomponent", "its crew": CHECKED_BY_VARIANT},
    "signpost": {"a hidden world's name": "zqworld zqrenamedworld"},
    "site": {
        "one that is not posted": "zqsite zqrumour",
        "face-down cards, a rumour's difficulty and phenomena": CHECKED_BY_VARIANT,
    },
    "standing": NO_SECRETS,
    "waypoint": {"secret links, and links to hidden systems": CHECKED_BY_VARIANT},
    "surroundings": {"the name of a hidden system that the ship is in": "zqrenamed"},
    "system": {
        "an unrevealed one, or one whose creation was undone": "zqsystem zqfar zqundone",
        "what came from a workspace file": _IMPORTED_MARKERS,
        "unrevealed parts": "zqworld zqmoon zqterritory zqspecies zqpeople zqpirates",
        "unrevealed deposits and features, unsurveyed worlds, who really built some ruins": CHECKED_BY_VARIANT,
    }
    | _WORLD_ENTITY_SECRETS,
    "voyage": {
        "an event in disguise, or in preview": "false distress, pirate's lure",
        "a portent's truth": "lacks a crucial detail",
        "a daemon's Willpower": CHECKED_BY_VARIANT,
        "a passage's duration and secret tests": CHECKED_BY_VARIANT,
    }
    | _FLOW_SECRETS,
    "yard": {"unreleased homebrew": "zqhull zqpart"},
}
for _module in FEATURE_SCENARIOS.values():
    for _kind, _secrets in getattr(_module, "SECRETS_BY_KIND", {}).items():
        SECRETS_BY_KIND[_kind] = SECRETS_BY_KIND.get(_kind, {}) | _secrets

_PLACE_MARKERS = (
    f"{_IMPORTED_PLACE_MARKERS} zqsystem zqfar zqworld zqmoon zqplanet zqrenamed zqrenamedworld zqdescription zqdrifter"
)
_SURVEY_MARKERS = "zqmoon zqterritory zqpeople zqdescription"
_LURE_MARKERS = "false distress, pirate's lure"

# Markers that players may discover, by the pattern of the command or control that reveals them.
PLAYER_REVEALS = {
    "explore.scan": "zqworld zqdescription",
    "explore.survey": _SURVEY_MARKERS,
    "decision.choose": _LURE_MARKERS,
    "explore.trek|trek.(travel|move|cause)": "zqterritory zqspecies zqpeople",
}

# Steps whose result depends on a secret number, a secret choice or a card draw.
SECRET_DEPENDENT_STEPS = (
    "explore.trek|trek.travel|explore.(scan|survey|identify(@system)?)|site.draw|decision.(crew|choose)"
)

# Markers that a GM may make public, by the pattern of the command or control that reveals them.
GM_REVEALS = PLAYER_REVEALS | {
    "explore.(reveal|target|knowledge|post)": (
        f"{_PLACE_MARKERS} {_SURVEY_MARKERS} zqcreature zqbeast zqspecies zqpirates"
    ),
    "explore.(scan|survey)": f"{_PLACE_MARKERS} {_SURVEY_MARKERS}",
    "explore.(travel|sail)|warp.(travel|set_sail)|sector.(reveal|put_ship)": _PLACE_MARKERS,
    "colony.(found|add|adjust|post|harvest)": _PLACE_MARKERS,
    "npc.(post|fight)|fight.(start|add)": "zqnpc",
    "table.(post|access)": "zqtable zqrow",
    "table.(roll|apply)": "zqfoe",
    "recap.post": "zqdraft",
    "colony.post": "zqcolony zqrival",
    "site.(post|deal)": "zqsite zqrumour",
    "expedition.post": "zqexpedition zqhook",
    "encounter.spring": "zqdanger",
    "encounter.toggle|fight.encounter": "zqambusher",
    "fight.(bring_in|status|condition|edit)": "zqhiddenfoe",
    "treasure.(post|post_cache|give)": "zqtreasure zqcache zqcached zqitemnote",
    "treasure.reveal": "bloodlust",
    "shipyard.(post|decree)": "zqship zqlurker zqcomponent zqpart",
    "shipyard.(release|install|figures)": "zqhull zqpart",
    "battle.(start|add)": "zqship",
    "battle.standing": "zqlurker",
    "battle.pirates": "zqpirates",
}


def find_markers(text):
    return set(re.findall(MARKER_PATTERN, text.casefold()))
