"""The stage of EvaluateRetrieval."""

from pathlib import Path

from clausewise.errors import ClausewiseError
from pipelines.engine.reads import Input, Setting
from pipelines.engine.stage import Facts, Stage
from pipelines.formats.discovery import find_files
from pipelines.steps.retrieve.model_choice import model_content, usable_model


class EvaluateRetrieval(Stage):
    """The retriever's best rule texts for each of OR-ShARC's questions, and their recall."""

    @Input
    def files(self) -> list[Path]:
        if not self.options["data"]:
            raise ClausewiseError("--data is needed: a folder with OR-ShARC's id2snippet.json and its questions.")
        return find_files(Path(self.options["data"]), (".json", ".jsonl"))

    model_name = Setting(lambda stage: usable_model(stage.options["retrieval_model"]))
    model = Input(lambda stage: model_content(stage.options["retrieval_model"]))

    def build(self, out: Path) -> Facts:
        from pipelines.steps.retrieve.evaluation import evaluate_retrieval

        return evaluate_retrieval(out, self.files, self.model_name, self.device)
