"""The stage of EvaluateRetrieval."""

from pathlib import Path

from clausewise.errors import ClausewiseError
from model.retrieval.settings import WORDS_ALONE, fetch_retrieval_model
from pipelines.engine.reads import Content, Input, option
from pipelines.engine.stage import Facts, Stage, model_content
from pipelines.formats.discovery import find_files


def retrieval_model_content(stage: Stage) -> Content:
    """What stands for --retrieval-model in a key."""
    fetch_retrieval_model(name := stage.options["retrieval_model"])
    return name if name == WORDS_ALONE else model_content(name)


class EvaluateRetrieval(Stage):
    """The retriever's best rule texts for each of OR-ShARC's questions, and their recall."""

    @Input
    def files(self) -> list[Path]:
        if not self.options["data"]:
            raise ClausewiseError("--data is needed: a folder with OR-ShARC's id2snippet.json and its questions.")
        return find_files(Path(self.options["data"]), (".json", ".jsonl"))

    model_name = option("retrieval_model")
    model = Input(retrieval_model_content)

    def build(self, out: Path) -> Facts:
        from pipelines.steps.retrieve.evaluation import evaluate_retrieval

        return evaluate_retrieval(out, self.files, self.model_name, self.device)
