"""The name, version and limits of the export format. docs/campaign.md states them."""

FORMAT, VERSION = "voidfarer-campaign", 1

MAX_UPLOAD_BYTES = 25 << 20
MAX_EXPANDED_BYTES = 128 << 20
MAX_LINE_BYTES = 8 << 20
MAX_LINE_COUNT = 2_000_000  # more than `MAX_EXPANDED_BYTES` of the shortest log entries
MAX_ENTITY_COUNT = 500_000
# Import fills in omitted fields, so the rows can be larger than the file.
MAX_STORED_BYTES = 2 * MAX_EXPANDED_BYTES
