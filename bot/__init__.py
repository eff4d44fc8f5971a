"""The bot runtime: action execution, persistence and rendering, shared by all features."""
