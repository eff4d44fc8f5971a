"""Stat blocks as JSON-compatible records."""

from typing import Any

from rules.characters.profile import Profile


def serialize_profile(profile: Profile) -> dict[str, Any]:
    """Return the fields that the records of creatures, NPCs and explorers share."""
    return {
        "characteristics": profile.characteristics,
        "wounds": profile.wounds,
        "movement": profile.movement,
        "armour": profile.armour,
        "skills": profile.skills,
        "talents": profile.talents,
        "traits": profile.traits,
        "weapons": profile.weapons,
        "gear": profile.gear,
        "psy_rating": profile.psy_rating,
        "powers": profile.powers,
    }
