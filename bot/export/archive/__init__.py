"""A campaign as one file: JSON Lines, gzipped when it is large.

The first line names the format, the entities and the log follow, and the last line holds their checksum.
"""
