"""The map: a square grid of Void Units, with x to the east, y to the north, and eight headings."""

from math import atan2, cos, degrees, hypot, radians, sin, sqrt
from typing import NamedTuple

from rules.ships.tables import FiringArc

HEADING_LABELS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
EAST, WEST = 2, 6
_HEADING_VECTORS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))


class Pose(NamedTuple):
    x: int
    y: int
    heading: int  # eighths of a circle, clockwise from north

    def move_forward(self, distance: int) -> Pose:
        """Return the pose `distance` VU along the heading. A diagonal move rounds to the nearest square."""
        east, north = _HEADING_VECTORS[self.heading]
        squares = round(distance / sqrt(2)) if east and north else distance
        return Pose(self.x + east * squares, self.y + north * squares, self.heading)

    def move_on_bearing(self, bearing: int, distance: int) -> Pose:
        """Return the pose `distance` VU away on the compass `bearing`, in degrees, with the nearest heading."""
        east, north = distance * sin(radians(bearing)), distance * cos(radians(bearing))
        return Pose(self.x + round(east), self.y + round(north), round(bearing / 45) % 8)

    def get_compass_bearing_to(self, other: Pose) -> int:
        """Return the bearing of `other` in degrees clockwise from north, from 0 to 359."""
        return (self.get_bearing_to(other) + 45 * self.heading) % 360

    def rotate_by(self, eighths: int) -> Pose:
        """Return the pose rotated by `eighths` of a circle; positive is to starboard."""
        return Pose(self.x, self.y, (self.heading + eighths) % 8)

    def get_distance_to(self, other: Pose) -> int:
        return round(hypot(other.x - self.x, other.y - self.y))

    def get_bearing_to(self, other: Pose) -> int:
        """Return the bearing of `other` in degrees clockwise from the bow, from 0 to 359."""
        return round(degrees(atan2(other.x - self.x, other.y - self.y)) - 45 * self.heading) % 360

    def list_arcs_containing(self, other: Pose) -> list[FiringArc]:
        """Return the firing arcs that contain `other`.

        A point on a boundary is in both adjacent arcs. A point on the same square is in the fore arc only.
        """
        if not self.get_distance_to(other):
            return ["fore"]
        east, north = _HEADING_VECTORS[self.heading]
        dx, dy = other.x - self.x, other.y - self.y
        forward, right = dx * east + dy * north, dx * north - dy * east
        membership: dict[FiringArc, bool] = {
            "fore": forward >= abs(right),
            "port": -right >= abs(forward),
            "starboard": right >= abs(forward),
            "aft": -forward >= abs(right),
        }
        return [arc for arc, is_inside in membership.items() if is_inside]


def get_range_modifier(distance: int, weapon_range: int) -> int | None:
    """Return the Ballistic Skill modifier for `distance` (Drydock p. 7), or None if out of range."""
    if 2 * distance <= weapon_range:
        return 10
    if distance <= weapon_range:
        return 0
    return -10 if distance <= 2 * weapon_range else None
