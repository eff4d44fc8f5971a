"""Assertions on a campaign's validity."""

from rules.validation import apply_repairs, validate_campaign


def assert_importable_and_repairable(game):
    """No violation is fatal, and one round of repairs leaves none. The repairs change `game`."""
    violations = validate_campaign(game)
    assert [violation.message for violation in violations if violation.is_fatal] == []
    if violations:
        apply_repairs(game, violations)
        assert validate_campaign(game) == []
