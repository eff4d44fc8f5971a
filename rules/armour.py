"""Armour Points by hit location, from a character's sheet, profile and worn items."""

import re
from functools import lru_cache
from math import ceil
from typing import Literal, NamedTuple, get_args

from rules.characters.character import Character
from rules.crew import Explorer
from rules.dice import normalize_text
from rules.entity import Entity
from rules.game import Game

type Location = Literal["head", "body", "left_arm", "right_arm", "left_leg", "right_leg"]

LOCATIONS: tuple[Location, ...] = get_args(Location.__value__)
_MAX_ROLL_BY_LOCATION: dict[Location, int] = {
    "head": 10, "right_arm": 20, "left_arm": 30, "body": 70, "right_leg": 85, "left_leg": 100,
}  # fmt: skip
FLAK_BLAST_POINTS = 5
_AREA_PATTERN = r"(?:(?:left|right) )?(?:all|head|body|torso|chest|arms?|legs?)\b"
_AREA_LIST_PATTERN = rf"\b{_AREA_PATTERN}(?:(?:, and |, ?| and | & | ?/ ?){_AREA_PATTERN})*"
_POINTS_PATTERN = r"\b\d{1,3}\b"


class ArmourLayer(NamedTuple):
    """Armour Points by location from one source."""

    points: dict[Location, int]
    impenetrable: bool = False  # ignores Penetration
    primitive: bool = False
    flak: bool = False
    good: bool = False  # Good craftsmanship: +1 against the first attack of a round
    stacks: bool = False  # adds to the best other layer, as an implant does
    innate: bool = False  # part of the body, so it cannot be removed


class ArmourAttack(NamedTuple):
    """The properties of an attack that change the Armour Points against it."""

    penetration: int = 0
    primitive: bool = False
    doubles_armour: bool = False  # as Scatter does at Long Range
    is_indirect_blast: bool = False
    is_first_attack: bool = False  # the first against this target in the round


class ForceField(NamedTuple):
    """A field that stops a hit on a d100 of at most `rating`, and overloads on one of at most `overload_threshold`."""

    name: str
    rating: int
    overload_threshold: int = 0


class Wearable(Entity):
    """Base class for an entity that can protect the explorer indexed as its `parent`."""

    armour_lost: dict[Location, int] = {}  # `get_armour_layer` subtracts these points

    def get_armour_layer(self) -> ArmourLayer | None:
        """Return the armour that this entity provides, or None if it currently provides none."""
        raise NotImplementedError

    def get_force_field(self) -> ForceField | None:
        """Return the force field that this entity currently provides, or None."""
        return None

    def list_bionic_locations(self) -> tuple[Location, ...]:
        """Return the locations that this entity replaces with bionics."""
        return ()

    def absorb_critical_damage(self, game: Game, location: Location, critical_damage: int) -> int:
        """Return how much of `critical_damage` at `location` this entity prevents, after applying its cost."""
        return 0

    def overload_force_field(self) -> None:
        """Disable the field that `get_force_field` returned. The caller logs it."""
        raise NotImplementedError


def format_location(location: str) -> str:
    """Return the display name of `location`, such as "Left Arm" for "left_arm"."""
    return location.replace("_", " ").title()


def get_hit_location(roll: int) -> Location:
    """Return the location for the d100 `roll`. For an attack, the caller reverses the digits first."""
    return next(location for location, max_roll in _MAX_ROLL_BY_LOCATION.items() if roll <= max_roll)


@lru_cache(maxsize=1024)
def parse_armour_text(text: str) -> ArmourLayer:
    """Return the armour in a stat block's `text`, such as "Hide (Body 2)". The result is cached: do not mutate it.

    Also reads "Arms, Body, Legs 3", "4 All", "4/2/5/2" (head, arms, body, legs) and a bare number. A named location
    outranks "All". Text with no number gives no points.
    """
    text = normalize_text(text).lower()
    entries = re.findall(rf"({_AREA_LIST_PATTERN}):? ?(?:ap ?)?\(?({_POINTS_PATTERN})", text)
    reversed_entries = re.findall(rf"({_POINTS_PATTERN})(?: ?ap)? \(?(?:(?:to|on) )?({_AREA_LIST_PATTERN})", text)
    if len(reversed_entries) > len(entries):
        entries = [(areas, value) for value, areas in reversed_entries]
    if not entries and (match := re.search(r"\b" + " ?/ ?".join([r"(\d{1,3})"] * 4), text)):
        entries = list(zip(("head", "arms", "body", "legs"), match.groups(), strict=True))
    if not entries and (match := re.search(_POINTS_PATTERN, text)):
        entries = [("all", match[0])]
    default_points = max((int(value) for areas, value in entries if "all" in areas), default=0)
    named_points: dict[Location, int] = {}
    for areas, value in entries:
        for area in re.findall(_AREA_PATTERN, areas):
            suffix = {"torso": "body", "chest": "body"}.get(area, area).removesuffix("s").replace(" ", "_")
            for location in LOCATIONS:
                if location.endswith(suffix):
                    named_points[location] = max(named_points.get(location, 0), int(value))
    points = {location: value for location in LOCATIONS if (value := named_points.get(location, default_points))}
    is_primitive = bool(re.search(r"(?<!non-)(?<!not )primitive", text))
    return ArmourLayer(points, primitive=is_primitive, flak="flak" in text, good=bool(re.search(r"\bgood\b", text)))


def get_sheet_armour_layer(explorer: Explorer) -> ArmourLayer:
    """Return the armour on `explorer`'s sheet, less the points lost at each location."""
    return _subtract_lost_points(explorer, ArmourLayer(dict.fromkeys(LOCATIONS, explorer.armour)))


def _subtract_lost_points(character: Character, layer: ArmourLayer) -> ArmourLayer:
    lost_points = character.armour_lost
    return layer._replace(
        points={location: max(0, value - lost_points.get(location, 0)) for location, value in layer.points.items()}
    )


def get_machine_armour(character: Character) -> int:
    """Return the Armour Points from the Machine trait or The Flesh is Weak, which also count against fire."""
    profile = character.profile
    talent_rank = max(len(profile.list_arguments("The Flesh is Weak")), profile.get_rating("The Flesh is Weak"))
    return max(profile.get_rating("Machine", default=0), talent_rank)


def list_wearables(game: Game, character: Character) -> list[Wearable]:
    """Return the entities that `character` holds that can protect them. Only an explorer holds any."""
    if not isinstance(character, Explorer):
        return []
    return [
        entity
        for entity_type in Wearable.__subclasses__()
        for entity in game.entities.find_all(entity_type, parent=character.id)
    ]


def reduce_armour_points(game: Game, character: Character, location: Location, points: int | None) -> None:
    """Take `points` from each of `character`'s worn layers at `location`, or all their points if it is None."""
    sheet_points = character.armour if isinstance(character, Explorer) else 0
    maximum = max(sheet_points, parse_armour_text(character.profile.armour).points.get(location, 0))
    if maximum:
        lost_points = min(maximum, character.armour_lost.get(location, 0) + (points or maximum))
        character.armour_lost = character.armour_lost | {location: lost_points}
    for entity in list_wearables(game, character):
        layer = entity.get_armour_layer()
        if layer and not layer.stacks and (remaining_points := layer.points.get(location, 0)):
            lost_points = entity.armour_lost.get(location, 0) + (points or remaining_points)
            entity.armour_lost = entity.armour_lost | {location: lost_points}


def list_armour_layers(game: Game, character: Character) -> list[ArmourLayer]:
    """Return `character`'s layers from the profile's text, traits, sheet and worn items."""
    # A stat block's armour text already includes its traits, so they are a separate layer and not an addition.
    trait_points = max(character.profile.get_rating("Natural Armour", default=0), get_machine_armour(character))
    return [
        _subtract_lost_points(character, parse_armour_text(character.profile.armour)),
        ArmourLayer(dict.fromkeys(LOCATIONS, trait_points), innate=True),
        *([get_sheet_armour_layer(character)] if isinstance(character, Explorer) else []),
        *filter(None, (entity.get_armour_layer() for entity in list_wearables(game, character))),
    ]


def compute_armour_points(game: Game, character: Character, attack: ArmourAttack | None = None) -> dict[Location, int]:
    """Return `character`'s Armour Points at each location against `attack`, or the nominal points if it is None."""
    layers = list_armour_layers(game, character)
    return {location: combine_armour_layers(layers, location, attack) for location in LOCATIONS}


def combine_armour_layers(layers: list[ArmourLayer], location: Location, attack: ArmourAttack | None = None) -> int:
    """Return the Armour Points of the best of `layers` at `location`, plus those that stack, after Penetration."""
    penetration = attack.penetration if attack else 0
    stacked_points = sum(_compute_layer_points(layer, location, attack) for layer in layers if layer.stacks)
    candidates = [max(0, stacked_points - penetration)]
    for layer in layers:
        if not layer.stacks:
            points = _compute_layer_points(layer, location, attack)
            candidates.append(points + candidates[0] if layer.impenetrable else points + stacked_points - penetration)
    return max(candidates)


def _compute_layer_points(layer: ArmourLayer, location: Location, attack: ArmourAttack | None) -> int:
    points = layer.points.get(location, 0)
    if not (points and attack):
        return points
    if layer.flak and attack.is_indirect_blast:
        points = max(points, FLAK_BLAST_POINTS)
    points += layer.good and attack.is_first_attack
    if layer.primitive and not attack.primitive:
        points = ceil(points / 2)
    return points * (2 if attack.doubles_armour or (attack.primitive and not layer.primitive) else 1)
