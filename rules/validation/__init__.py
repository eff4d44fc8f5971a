"""Campaign validation: references, table ids, limits and the invariants that span entities."""

from rules.validation.changes import describe_new_violations
from rules.validation.repairs import apply_repairs
from rules.validation.validator import CampaignValidator, validate_campaign, validate_log_entry
from rules.validation.violations import Severity, Violation

__all__ = [
    "CampaignValidator",
    "Severity",
    "Violation",
    "apply_repairs",
    "describe_new_violations",
    "validate_campaign",
    "validate_log_entry",
]
