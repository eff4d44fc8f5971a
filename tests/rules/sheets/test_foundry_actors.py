import json

import pytest

from rules.sheets.parser import parse_stat_block


def build_item(item_type, name, **system):
    return {"type": item_type, "name": name, "system": system}


POINTS_ACTOR = {
    "name": "Ilse",
    "type": "explorer",
    "system": {
        "characteristics": {
            "strength": {"base": "33", "advance": 0},
            "toughness": {"base": 31, "advance": 10, "unnatural": 4, "total": 1, "cost": 350},
        },
        "wounds": {"max": 13, "value": 2},
        "experience": {"value": 5000},
        "skills": {
            "dodge": {"advance": 0},
            "climb": {"advance": -20},
            "advInt": {"isSpecialist": True, "specialities": {"chemUse": {"advance": 10}}},
            "pilot": {
                "isSpecialist": True,
                "advance": 0,
                "specialities": {"spaceCraft": {"advance": 20}, "flyers": {"advance": -20}},
            },
        },
    },
    "items": [
        build_item("talent", "Peer (Navy)", modifiers={"characteristic": {"toughness": {"characteristicModifier": 3}}}),
        build_item("weapon", "Hook", damage="1d10+1", damageType="rending", penetration="1", **{"class": "melee"}),
        build_item("armour", "Coat", part={"body": 3, "leftArm": 2, "rightArm": 2}),
    ],
}
TEXT_VALUED_ACTOR = {
    "name": "Ilse",
    "type": "npc",
    "system": {
        "characteristics": {
            "weaponSkill": {"base": 30, "advance": "none"},
            "strength": {"base": 28, "advance": "simple"},
            "toughness": {"base": 31, "advance": "intermediate", "unnatural": {"base": 4}},
        },
        "wounds": {"max": 13, "value": 2},
        "skills": {
            "dodge": {"advance": "trained"},
            "climb": {"advance": "untrained"},
            "chemUse": {"advance": "expert"},
            "pilot_spacecraft": {"advance": "veteran"},
        },
    },
    "items": [
        build_item(
            "talent", "Peer (Navy)", modifiers={"characteristic": [{"propertyKey": "toughness", "valueBonus": 3}]}
        ),
        build_item(
            "weapon", "Hook", damage={"formula": "1d10+1", "type": "rending", "penetration": "1"}, **{"class": "melee"}
        ),
        POINTS_ACTOR["items"][2],
    ],
}
STEPS_ACTOR = {
    "name": "Ilse",
    "type": "character",
    "system": {
        "characteristics": {
            "strength": {"base": 33, "advance": None},
            "toughness": {"base": 31, "advance": 2, "unnatural": 2},
        },
        "wounds": {"max": 13, "value": 11},
        "skills": {
            "dodge": {"trained": True, "plus10": False},
            "climb": {"trained": False, "plus10": False},
            "chemUse": {"trained": True, "plus10": True},
            "pilot": {"entries": [{"name": "Space Craft", "plus20": True}]},
        },
    },
    "items": [
        build_item("originPath", "Death World", modifiers={"characteristics": {"toughness": 3}}),
        build_item("cybernetic", "Spare arm", equipped=False, modifiers={"characteristics": {"strength": 10}}),
        build_item("talent", "Peer", specialization="Navy"),
        build_item(
            "weapon",
            "Hook",
            damage={"formula": "1d10", "bonus": 1, "type": "rending", "penetration": 1},
            **{"class": "melee"},
        ),
        build_item("armour", "Coat", equipped=True, armourPoints={"body": 3, "leftArm": 2}),
    ],
}
VALUES_ACTOR = {
    "name": "Ilse",
    "type": "character",
    "system": {
        "characteristics": {"strength": {"value": 33}, "toughness": {"value": 44, "bonusMultiplier": 2}},
        "resources": {"wounds": {"max": 13, "value": 11}},
    },
    "items": [
        build_item("skill", "Dodge", trained=True),
        build_item("skill", "Climb", basic=True, trained=False),
        build_item("skill", "Chem-Use", trained=True, advance10=True),
        build_item("skill", "Pilot", specialization="Space Craft", advance20=True),
        build_item("talent", "Peer (Navy)"),
        build_item(
            "weapon", "Hook", damage="1d10+1 R", penetration=1, special={"tearing": False}, **{"class": "melee"}
        ),
        build_item("armor", "Coat", ap={"body": 3, "arms": 2}),
    ],
}


@pytest.mark.parametrize("actor", [POINTS_ACTOR, TEXT_VALUED_ACTOR, STEPS_ACTOR, VALUES_ACTOR])
def test_each_system_gives_the_same_totals(actor):
    sheet = parse_stat_block(json.dumps(actor, indent=2))
    profile = sheet.profile
    assert (profile.characteristics["S"], profile.characteristics["T"], profile.toughness_bonus) == (33, 44, 8)
    assert (profile.wounds, sheet.numbers["damage"]) == (13, 2)
    assert profile.skills == ["Dodge", "Chem-Use +10", "Pilot (Space Craft) +20"]
    assert (profile.talents, profile.armour) == (["Peer (Navy)"], "Coat (Body 3, Arms 2)")
    assert profile.weapons == ["Hook (Melee; 1d10+4 R; Pen 1)"]


def test_spent_xp_is_the_sum_of_the_costs():
    assert parse_stat_block(json.dumps(POINTS_ACTOR)).numbers["xp_spent"] == 4850


def test_a_bestiary_actors_armour_excludes_the_toughness_bonus():
    system = {
        "characteristics": {"ws": "30", "bs": "-", "t": "40 (+4)"},
        "armourPoints": "9/12/\n10/8",
        "skills": "S: Climb | Ag: Dodge +10\nInt: ComLore (War)",
        "weapons": [{"name": "Talents/\nTraits"}, {"name": "Fear 2", "range": "Frightens."}],
    }
    profile = parse_stat_block(json.dumps({"name": "Brute", "system": system})).profile
    assert (profile.characteristics, profile.armour) == ({"WS": 30, "T": 40}, "Head 1, Body 4, Arms 2, Legs 0")
    assert profile.skills == ["Climb", "Dodge +10", "Common Lore (War)"]
    assert profile.traits == ["Unnatural Toughness (x2)", "Fear (2)"]
