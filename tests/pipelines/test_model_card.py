"""A bundle says what went into it."""

from pipelines.steps.model_card import write_model_card


def test_a_bundle_names_each_network_and_data_set(smoke_run):
    card = (smoke_run / "bundle" / "README.md").read_text()
    assert all(f"| {part} | tiny | MIT |" in card for part in ("segmenter", "decision", "span", "rephraser"))
    assert card.count("model-written sample: MIT") == 2


def test_a_card_gives_known_terms_and_guesses_none(tmp_path):
    models = {"known": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@main", "own": str(tmp_path / "a|<b>")}
    write_model_card(tmp_path, {}, models, {"Dialogues": "files or sharc"})
    card = (tmp_path / "README.md").read_text()
    assert "ANLI, which is non-commercial" in card and "If they are ShARC" in card
    assert r"| own | a\|\<b\> | Not known" in card and str(tmp_path) not in card
