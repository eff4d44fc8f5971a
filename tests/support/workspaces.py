"""Builders of small workspace files in the format of Rogue Trader Generator Tools."""

import json


def build_node(kind, name, *children, notes="", **fields):
    return {"id": 1, "type": kind, "nodeName": name, "customDescription": notes, "children": list(children), **fields}


def build_system_node(name="Tessaly", *, inner=(), primary=(), outer=(), extras=(), **fields):
    zones = [
        build_node("zone", "Inner Cauldron", *inner, zone="InnerCauldron", zoneSize="Weak"),
        build_node("zone", "Primary Biosphere", *primary, zone="PrimaryBiosphere", zoneSize="Normal"),
        build_node("zone", "Outer Reaches", *outer, zone="OuterReaches", zoneSize="Dominant"),
    ]
    return build_node("system", name, *extras, *zones, **{"star": "Luminous", "starColor": "Golden"} | fields)


def build_planet_node(name="Tessaly b", *children, **fields):
    defaults = {
        "body": "Small and Dense", "gravity": "Low", "atmosphericPresence": "Thin", "atmosphericComposition": "Tainted",
        "climate": "Cold World", "habitability": "LimitedEcosystem", "zone": "PrimaryBiosphere", "inhabitants": "None",
        "environment": None,
    }  # fmt: skip
    return build_node("planet", name, *children, **defaults | fields)


def build_orbital_features_node(*children, **fields):
    return build_node("orbital-features", "Orbital Features", *children, **fields)


def build_xenos_node(name="Herd Beast", **fields):
    defaults = {
        "stats": {"weaponSkill": 24, "ballisticSkill": 0, "toughness": 45, "willPower": 12}, "wounds": 14,
        "movement": "3/6/9/18", "armour": "All 2", "skills": ["Awareness (Per)"], "traits": ["Bestial", "Sturdy"],
        "weapons": ["Horns (Melee; 1d10+4 I)"],
    }  # fmt: skip
    return build_node("xenos", name, **defaults | fields)


def build_ship_node(name="Tern", *, notes="", is_bare=False, **fields):
    essential_names = (
        "Strelov 1 Warp Engine", "Geller Field", "Single Void Shield Array", "Voidsmen Quarters",
        "Lathe Pattern Class 1 Drive", "Combat Bridge", "M-1.r Life Sustainer", "Mark-201.b Auger Array",
    )  # fmt: skip
    components = {
        "EssentialComponents": [{"componentName": essential_name} for essential_name in essential_names],
        "SupplementalComponents": [{"componentName": "Main Cargo Hold"}],
        "WeaponComponents": [
            {"componentName": "Sunsear Laser Battery", "slot": "Prow"},
            {"componentName": "Thunderstrike Macrocannons", "slot": "Dorsal"},
        ],
    }
    defaults = {"race": "Human", "shipClass": "Transport", "shipName": "Vagabond-class Trader"}
    return build_node("ship", name, notes=notes, ship=defaults | ({} if is_bare else components) | fields)


def build_treasure_node(name="Cursed Artefact Rifle", **fields):
    defaults = {
        "origin": "CursedArtefact", "treasureType": "RangedWeapon", "treasureName": {"content": "Rifle"},
        "craftsmanship": "Poor", "markOfTheCurse": {"content": "Bloodlust"}, "quirk1": {"content": "Lucky"},
        "quirk2": None,
    }  # fmt: skip
    return build_node("treasure", name, **defaults | fields)


def serialize_workspace(*roots):
    return json.dumps(
        {"version": "2.0.5", "rootNodes": roots, "nodeIdCounter": 9}, indent=2, ensure_ascii=False
    ).encode()
