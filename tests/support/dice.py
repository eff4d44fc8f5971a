"""Deterministic dice for tests."""

from collections import deque

from rules.dice import Dice


class ScriptedDice(Dice):
    """Dice that return `faces` in order.

    A further roll fails the test, unless `fallback_seed` is given to seed random rolls.
    """

    def __init__(self, *faces, fallback_seed=None):
        super().__init__(fallback_seed)
        self.faces, self.strict = deque(faces), fallback_seed is None

    def roll_die(self, sides):
        if not self.faces:
            assert not self.strict, f"no scripted roll remains for a d{sides}"
            return super().roll_die(sides)
        face = self.faces.popleft()
        assert 1 <= face <= sides, f"scripted roll {face} is out of range for a d{sides}"
        return face
