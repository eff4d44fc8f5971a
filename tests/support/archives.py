"""Parses and builds campaign export files, and counts saved rows."""

import gzip
import hashlib

from pydantic_core import from_json, to_json
from sqlalchemy import func, select

from bot.db.models import CAMPAIGN_TABLE, ENTITY_TABLE, JOURNAL_TABLE


def parse_archive(content):
    """Return the lines of an export without its checksum."""
    expanded = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    return [from_json(line) for line in expanded.splitlines()[:-1]]


def build_archive(lines):
    """Return an upload of `lines`, compressed and with a valid checksum."""
    encoded = [to_json(line) for line in lines]
    checksum = to_json({"sha256": hashlib.sha256(b"".join(encoded)).hexdigest()})
    return "campaign.jsonl.gz", gzip.compress(b"\n".join([*encoded, checksum, b""]), compresslevel=3)


def build_log_line(title="A long watch", *, secret=False):
    event = {"who": "", "secret": secret, "fact": "noted", "text": "All is quiet"}
    return {"title": title, "user": None, "time": 1_800_000_000, "day": 0, "undone": False, "facts": [event]}


def find_entity_line(lines, kind):
    """Return the line number and the content of the first entity of `kind`."""
    return next((number, line) for number, line in enumerate(lines, 1) if line.get("thing") == kind)


async def count_rows(repository):
    return [
        (await repository.fetch_rows(select(func.count()).select_from(table)))[0][0]
        for table in (CAMPAIGN_TABLE, ENTITY_TABLE, JOURNAL_TABLE)
    ]
