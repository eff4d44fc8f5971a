"""The custom id of a modal. Mobile clients cache modals by id, so it includes a digest of the content."""

from base64 import urlsafe_b64encode
from hashlib import blake2b

MAX_ID_LENGTH = 100


def build_modal_id(control_id: str, content: str) -> str:
    """Append a digest of `content` to the format version in `control_id`: `1|name|...` becomes `1DIGEST|name|...`.

    The digest has 8 characters, or as many as `MAX_ID_LENGTH` leaves.
    """
    digest = urlsafe_b64encode(blake2b(content.encode(), digest_size=6).digest()).decode()
    return control_id.replace("|", f"{digest[: MAX_ID_LENGTH - len(control_id)]}|", 1)
