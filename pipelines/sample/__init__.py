"""The embedded, model-written sample."""

from pathlib import Path

AGENT_RULES = Path(__file__).with_name("agent_rules.jsonl")
"""A rulebook whose questions are in an agent's own words."""
