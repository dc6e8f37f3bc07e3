"""Typed facts about a person, and the tests over them that a rulebook's conditions may be."""
