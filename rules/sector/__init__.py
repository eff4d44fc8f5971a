"""The sub-sector: a map of the systems, the warp routes between them, and Planetary Traits."""
