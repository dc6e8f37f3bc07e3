"""The options of the public tasks. A value comes from the command line, else the config file, else the profile."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import luigi
from luigi.configuration import get_config

from clausewise.errors import ClausewiseError, shorten
from clausewise.networks.hub import fetch_model
from clausewise.plugins import Plugin
from labeling.registry import LABELERS
from labeling.semantic_models import EMBEDDING_MODEL, ENTAILMENT_MODEL, EVIDENCE_MODEL, MODEL_OPTIONS
from model.flow.datasets.table import DATASETS
from model.flow.settings import VARIANTS, FlowSettings
from model.readers.chat.settings import CHAT, ChatSettings, checked_url
from model.readers.factored.combiner_settings import CombinerSettings
from model.readers.factored.settings import ScenarioSettings
from model.registry import DEFAULT_AUGMENTATIONS, READERS
from model.retrieval import settings as retrieval
from model.settings import DecisionSettings, RephraserSettings, SpanSettings, StudentSettings
from pipelines.engine.chat_choice import CHAT_VOTES, chat_choices, has_outside_answers
from pipelines.engine.labeler_choice import bundle_choices, fetch_labeler_models, model_name
from pipelines.engine.profiles import AUGMENTATIONS, PROFILES, SAMPLE_SEGMENTER, SAMPLE_STUDENT, flow_profile
from pipelines.engine.segmenter_choice import segmenter_choice
from pipelines.engine.store.runs import check_name
from pipelines.formats.columns import parse_columns
from pipelines.formats.registry import FORMATS
from segmenter.pointer.settings import SegmenterSettings
from segmenter.registry import SEGMENTERS

CONFIG_SECTION = "clausewise"
NETWORKS: dict[str, Any] = {
    "segmenter": SegmenterSettings,
    "decision": DecisionSettings,
    "scenario": ScenarioSettings,
    "combiner": CombinerSettings,
    "student": StudentSettings,
    "span": SpanSettings,
    "rephraser": RephraserSettings,
    "flow": FlowSettings,
}
_NAMES: set[str] = set()
_SEGMENTERS = f"{', '.join(SEGMENTERS.names)}, module:name, a trained segmenter or a units file."


class Option(luigi.OptionalParameter):
    """Luigi holds the value as given, or None. `resolve` converts it, so that a bad one gets our message."""

    expected_type = object

    def __init__(self, fallback: Any, about: str, convert: Callable[[Any], Any] = str, choices: Sequence[str] = ()):
        told = [about, f"One of {', '.join(choices)}." if choices else "", f"Default: {fallback}." if fallback else ""]
        super().__init__(default=None, positional=False, description=" ".join(filter(None, told)))
        self.fallback, self.convert, self.choices = fallback, convert, choices

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        _NAMES.add(name)

    def value(self, name: str, given: Any) -> Any:
        flag = f"--{name.replace('_', '-')}"
        try:
            value = None if given is None else self.convert(given)
        except ClausewiseError:
            raise
        except (ValueError, TypeError) as error:
            raise ClausewiseError(f"{flag} cannot be {shorten(given)}: {error}") from None
        if self.choices and value not in self.choices:
            raise ClausewiseError(f"{flag} cannot be {shorten(given)}. Choose from {', '.join(self.choices)}.")
        return value


class Flag(Option):
    def __init__(self, about: str) -> None:
        super().__init__(False, about, lambda given: luigi.BoolParameter().parse(given))

    @classmethod
    def _parser_kwargs(cls, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {**super()._parser_kwargs(*args, **kwargs), "nargs": "?", "const": "true"}


def _path(*keywords: str) -> Callable[[Any], str]:
    return lambda given: given if given in keywords else str(Path(given).expanduser().absolute())


def _reader(given: Any) -> str:
    if given != CHAT:
        READERS.find(str(given))
    return str(given)


def _augmentations(given: Any) -> list[str]:
    kinds = {kind.strip() for kind in (given.split(",") if isinstance(given, str) else given)} - {"none"}
    if not kinds <= set(AUGMENTATIONS):
        raise ValueError(f"it should be none, or some of {','.join(AUGMENTATIONS)}")
    return sorted(kinds)


def _share(given: Any) -> float:
    if not 0 <= float(given) <= 1:
        raise ValueError("it should be from 0 to 1, such as 0.9")
    return float(given)


def whole_number(least: int) -> Callable[[Any], int]:
    def convert(given: Any) -> int:
        if not least <= int(given) < 2**32:
            raise ValueError(f"it should be from {least} to {2**32 - 1}")
        return int(given)

    return convert


def _network_options(network: str) -> Any:
    """A mixin with an option for each of a network's settings, such as --decision-epochs."""
    about = "The profile and --dataset set this." if network == "flow" else "The profile sets this; under cpu, {}."
    options = {
        f"{network}_{field.name}": Option(None, about.format(field.default), field.type)
        for field in dataclasses.fields(NETWORKS[network])
        if isinstance(field.type, type)
    }
    return type(f"{network.title()}Hyperparameters", (), options)


class CommonOptions(luigi.Task):
    out = Option("artifacts", "The store.", _path())
    name = Option(None, "A name for this run.")
    profile = Option("cpu", "The models and their settings.", choices=list(PROFILES))
    seed = Option(0, "Seeds all training.", whole_number(0))
    data = Option("sample", "sample, sharc (a download), or a folder, zip or file.", _path("sample", "sharc"))


class DataOptions:
    columns = Option({}, "A JSON object from our column names to those of a dialogue log.", parse_columns)
    format = Option(None, f"{', '.join(FORMATS.names)} or your module:name. By default, each file's suffix chooses.")
    skip_invalid = Flag("Store bad rows in rejects/ and go on.")
    rules = Option(None, "Documents to search for the rule text of a dialogue that names none.", _path())
    min_match = Option(
        None, f"The score that a rule text from --rules needs. {retrieval.ABOUT_MIN_MATCH}", retrieval.match_score
    )
    retrieval_model = Option(retrieval.DEFAULT_MODEL, "The sentence model that searches rule texts, or none.")
    replies = Option(None, "A filled-in replies.csv, which says what people's replies meant.", _path())
    reply_model = Option(EVIDENCE_MODEL, "The entailment model for replies that plain words leave unread, or none.")


class ChatOptions:
    chat_url = Option(None, "An OpenAI-compatible server. Texts are sent there if an option says `chat`.", checked_url)
    chat_model = Option(None, "The model's name on that server. Any key goes in OPENAI_API_KEY.")
    chat_max_tokens = Option(ChatSettings.max_tokens, "The limit of one reply.", whole_number(1))
    chat_workers = Option(ChatSettings.workers, "Requests at a time.", whole_number(1))


class PointerOptions(_network_options("segmenter")):  # type: ignore[misc]
    edu_corpus = Option(None, "gum (a download), sample, or a folder of DISRPT files.", _path("sample", "gum"))
    device = Option("auto", "A torch device.")


class SegmenterOptions(PointerOptions):
    segmenter = Option("pointer", _SEGMENTERS)


class UnitOptions(DataOptions, SegmenterOptions):
    conditions = Option("split", "How EDUs become conditions.", choices=["split", "paper"])
    runner = Option("local", "local, dask, or a Dask scheduler's address.")
    dask_workers = Option(None, "Processes for --runner dask; one a core by default.", whole_number(1))


class LabelOptions(UnitOptions, ChatOptions):
    labeler = Option("semantic", f"What ties questions to spans: {', '.join(LABELERS.names)}, a bundle or module:name.")
    min_confidence = Option(None, "Abstain below this confidence, from 0 to 1. The labeller sets the default.", _share)
    embedding_model = Option(EMBEDDING_MODEL, "The semantic labeller's sentence encoder.", model_name)
    entailment_model = Option(ENTAILMENT_MODEL, "The semantic labeller's entailment model.", model_name)
    functions = Option(None, "module:name, your own labeling functions; chat; or chat,module:name.")
    corrections = Option(None, "A file or folder of alignments that overrule the labeller.", _path())
    gold = Option(None, "A file or folder of alignments that measure the labeller.", _path())


class DecisionOptions(LabelOptions, *map(_network_options, ["decision", "scenario", "combiner", "student"])):  # type: ignore[misc]
    reader = Option("factored", f"The model that decides: {', '.join(READERS.names)}, chat or module:name.", _reader)
    augment = Option(None, f"none, or some of {','.join(AUGMENTATIONS)}. The reader sets the default.", _augmentations)


class SpanOptions(LabelOptions, _network_options("span")):  # type: ignore[misc]
    pass


class RephraserOptions(LabelOptions, _network_options("rephraser")):  # type: ignore[misc]
    pass


class EvaluationOptions(DecisionOptions, SpanOptions, RephraserOptions):
    bundle_weights = Option("int8", "How a bundle stores its large matrices.", choices=["int8", "float32"])
    ask_about = Option("open", "Which spans a question may be about.", choices=["open", "any", "nothing"])
    split = Option("dev", "What to predict.", choices=["dev", "test", "tuning"])


class ScoringOptions(EvaluationOptions):
    predictions = Option(None, "A file of answers made elsewhere, to score in place of a reader's.", _path())


class FlowOptions(_network_options("flow")):  # type: ignore[misc]
    dataset = Option("scone-scene", "What to train on.", choices=list(DATASETS))
    variant = Option("delta", "The Flow layer.", choices=VARIANTS)
    history = Option(None, "Whose earlier answers the model sees: gold (the default, but for SCONE) or predicted.")
    data = Option("official", "official (a download), or a folder or zip.", _path("official"))
    split = Option("dev", "What to predict.", choices=["dev", "test"])
    device = PointerOptions.device


class DraftOptions(DataOptions, SegmenterOptions, ChatOptions):
    drafter = Option("wording", "What drafts a rule.", choices=["wording", CHAT])
    entailment_model = Option(ENTAILMENT_MODEL, "What checks a draft against its text, or none.", model_name)
    rulebook = Option(None, "An earlier rulebook, whose edits are kept. It is never written to.", _path())
    segmenter = Option("rules", _SEGMENTERS)  # A draft should need no training.
    conditions = UnitOptions.conditions


class RetrievalOptions:
    data = Option(None, "A folder or zip with OR-ShARC's files.", _path())
    retrieval_model = DataOptions.retrieval_model
    device = PointerOptions.device


def declared_by(*classes: type) -> dict[str, Option]:
    """The options of these classes, by name. A later class's take the place of an earlier one's."""
    attributes = {name: getattr(owner, name, None) for owner in classes for name in dir(owner) if name in _NAMES}
    return {name: option for name, option in attributes.items() if isinstance(option, Option)}


def configured() -> dict[str, Any]:
    """The [clausewise] section of Luigi's config file."""
    config = get_config()
    section = dict(config.data.get(CONFIG_SECTION, {}) if hasattr(config, "data") else {})
    if not hasattr(config, "data") and config.has_section(CONFIG_SECTION):
        keys = set(config.options(CONFIG_SECTION)) - set(config.defaults())
        section = {key: config.get(CONFIG_SECTION, key) for key in keys}
    values = {key.replace("-", "_"): value for key, value in section.items()}
    if unknown := sorted(values.keys() - _NAMES):
        raise ClausewiseError(f"The config file's [{CONFIG_SECTION}] section has {unknown[0]!r}, which is no option.")
    return values


def resolve(declared: Mapping[str, Option], given: Mapping[str, Any], only_scores: bool = False) -> dict[str, Any]:
    """The value of each of a task's options. A task that `only_scores` makes no labels for answers from outside."""

    def value(name: str, chosen: Mapping[str, Any]) -> Any:
        return declared[name].value(name, chosen.get(name, declared[name].fallback))

    profile = value("profile", given)
    edu_corpus = given.get("edu_corpus") or ("sample" if given.get("data", "sample") == "sample" else "gum")
    for_corpus = SAMPLE_SEGMENTER if (profile, edu_corpus) == ("cpu", "sample") else {}
    for_data = SAMPLE_STUDENT if (profile, given.get("data", "sample")) == ("cpu", "sample") else {}
    chosen = {**PROFILES[profile], **for_corpus, **for_data, **given, "edu_corpus": edu_corpus}
    if "labeler" in declared and (of_bundle := bundle_choices(value("labeler", chosen))):
        if named := next((option for option in MODEL_OPTIONS if option in given), None):
            raise ClausewiseError(
                f"A bundle as --labeler brings its own models. Leave out --{named.replace('_', '-')}."
            )
        chosen |= of_bundle
    if "dataset" in declared:
        dataset = DATASETS[value("dataset", given)]
        chosen = flow_profile(profile, dataset, given.get("flow_architecture", "flowqa")) | chosen
    options = {name: value(name, chosen) for name in sorted(declared)}
    if "dataset" in options:
        dataset.check_architecture(options["flow_architecture"])
        options["history"] = _flow_history(options)
    for network, settings in NETWORKS.items():
        if f"{network}_learning_rate" in options:
            options |= _hyperparameters(network, settings, options)
    if "reader" in options and options["augment"] is None:
        options["augment"] = DEFAULT_AUGMENTATIONS.get(options["reader"], [])
    if options["name"]:
        check_name(options["name"])
    if "segmenter" in options and (path := segmenter_choice(options["segmenter"]).path):
        options["segmenter"] = str(path.resolve())  # latest/ may move on while this run reads from it.
    if options.get("format"):
        FORMATS.find(options["format"])
    options |= chat_choices(options)
    if "labeler" in options and not (only_scores and has_outside_answers(options)):
        labeler = LABELERS.find(options["labeler"])
        if options["functions"] or options.get(CHAT_VOTES):
            _check_takes_functions(labeler, options["functions"])
        fetch_labeler_models(options)
    if "drafter" in options and options["entailment_model"] != "none":
        fetch_model(options["entailment_model"], "To draft from the wording alone, pass --entailment-model none.")
    return options


def _check_takes_functions(labeler: Plugin, functions: str | None) -> None:
    """Refuse --functions now, and not after a segmenter has been trained."""
    from labeling.alignment.labelers.storing import make_labeler

    if functions:
        Plugin.find(functions)
    make_labeler(labeler.load(), functions=[])


def _flow_history(options: Mapping[str, Any]) -> str:
    allowed = DATASETS[options["dataset"]].histories
    if options["history"] not in (None, *allowed):
        raise ClausewiseError(f"With {options['dataset']}, --history can be {' or '.join(allowed)}.")
    return options["history"] or allowed[0]


def _hyperparameters(network: str, settings: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    values = {field.name: options[f"{network}_{field.name}"] for field in dataclasses.fields(settings)}
    try:
        complete = settings(**{name: value for name, value in values.items() if value is not None})
    except ClausewiseError as error:
        raise ClausewiseError(f"Among the --{network}-… options, {error}") from None
    return {f"{network}_{name}": value for name, value in dataclasses.asdict(complete).items()}
