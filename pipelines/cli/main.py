"""The command line. Each command's module is imported only when it runs, so that `runs` need not load torch."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from clausewise.errors import ClausewiseError
from labeling.semantic_models import EVIDENCE_MODEL
from model.readers.chat.settings import ChatSettings
from model.retrieval.settings import ABOUT_MIN_MATCH, match_score


def main(argv: Sequence[str] | None = None) -> int:
    arguments = vars(_parser().parse_args(argv))
    module, function = arguments.pop("handler").split(":")
    try:
        getattr(importlib.import_module(f"pipelines.cli.{module}"), function)(**arguments)
    except BrokenPipeError:  # As when the output goes to `head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ClausewiseError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="clausewise", epilog="Pipelines run as: luigi --module workflow TASK")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(handler: str, about: str, *shared: argparse.ArgumentParser) -> argparse.ArgumentParser:
        added = commands.add_parser(handler.partition(":")[2], help=about, description=about, parents=shared)
        added.set_defaults(handler=handler)
        return added

    as_json, store, bundle, log, search = (argparse.ArgumentParser(add_help=False) for _ in range(5))
    search.add_argument("--retrieval-model", metavar="NAME", help="for --rules, or none (default: a bundle's own)")
    search.add_argument("--min-match", type=match_score, metavar="SCORE", help=f"for --rules. {ABOUT_MIN_MATCH}")
    log.add_argument("--rules", type=Path, metavar="PATH", help="documents to search, for dialogues with no rule text")
    log.add_argument("--columns", default="{}", help="a JSON object from our column names to a dialogue log's")
    log.add_argument("--format", dest="input_format", metavar="NAME", help="a built-in format, or your module:name")
    log.add_argument("--skip-invalid", action="store_true", help="name bad rows, and succeed without them")
    as_json.add_argument("--json", action="store_true", dest="as_json", help="print JSON")
    store.add_argument("--out", type=Path, default=Path("artifacts"), help="the store (default: artifacts)")
    reader = bundle.add_mutually_exclusive_group(required=True)
    reader.add_argument("--bundle", type=Path, metavar="DIR", help="a trained reader")
    reader.add_argument("--rulebook", type=Path, metavar="FILE", help="answer from a rulebook, with no bundle")
    reader.add_argument("--chat-url", metavar="URL", help="ask an OpenAI-compatible server, with no bundle")
    bundle.add_argument("--chat-model", metavar="NAME", help="the model's name on that server")
    bundle.add_argument("--chat-max-tokens", type=int, default=ChatSettings.max_tokens, metavar="N", help="of a reply")
    bundle.add_argument(
        "--chat-workers", type=int, default=ChatSettings.workers, metavar="N", help="requests at a time"
    )
    bundle.add_argument("--device", default="auto")
    bundle.add_argument("--entailment-model", metavar="NAME", help="what reads a person's own words, or none")
    bundle.add_argument("--segmenter", help="your module:function or units file, if the bundle was made with one")
    bundle.add_argument("--reader", help="your module:name, if the bundle was made with your own reader")
    bundle.add_argument("--labeler", help="your module:name, if the bundle was made with it")
    bundle.add_argument("--functions", help="your module:name, if the bundle was made with it")

    score = command("score:score", "ShARC's official figures for a prediction file", as_json, log, search)
    score.add_argument("gold", type=Path, metavar="GOLD")
    score.add_argument("predictions", type=Path, metavar="PREDICTIONS")

    predict = command("reading:predict", "a reader's answers, in ShARC's official form", bundle, log, search)
    predict.add_argument("data", type=Path, metavar="INPUT", help="ShARC records, a dialogue log or transcripts")
    predict.add_argument("--output", type=Path, required=True, metavar="FILE")

    ask = command("reading:ask", "a dialogue about a rule text, in the terminal", bundle, search)
    rule = ask.add_mutually_exclusive_group()
    rule.add_argument(
        "--rule", type=Path, metavar="FILE", help="the rule text; a rulebook needs neither this nor --rules"
    )
    rule.add_argument("--rules", type=Path, metavar="PATH", help="documents to search for the question's rule text")
    ask.add_argument("--question", help="asked for if it is left out")
    ask.add_argument("--scenario", help="asked for if it and --question are left out")
    ask.add_argument("--screen", action="store_true", help="go through all of a rulebook's rules")
    ask.add_argument(
        "--fact",
        action="append",
        default=[],
        dest="facts",
        metavar="NAME=VALUE",
        help="a rulebook's fact that is known",
    )

    serve = command("serve:serve", "a reader over HTTP or MCP, and a page for checking a rulebook", bundle)
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    serve.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes any free one")
    serve.add_argument("--log", type=Path, metavar="FILE", help="append each finished dialogue to this .jsonl file")
    serve.add_argument("--edit", action="store_true", help="add a page that edits the rulebook, for this machine only")
    serve.add_argument("--mcp", action="store_true", help="offer tools over standard input and output, and not HTTP")
    serve.add_argument("--retrieval-model", metavar="NAME", help="what searches a rulebook's rules, or none")

    rules = commands.add_parser("rules", help="check, test or show a rulebook").add_subparsers(
        required=True, metavar="ACTION"
    )

    def on_file(action: str, about: str) -> argparse.ArgumentParser:
        added = rules.add_parser(action, help=about, description=about)
        added.set_defaults(handler=f"rules:{action}")
        added.add_argument("file", type=Path, metavar="FILE", help="a rulebook")
        return added

    on_file("check", "name the line of each fault")
    test = on_file("test", "run each rule's examples")
    test.add_argument("--entailment-model", default=EVIDENCE_MODEL, metavar="NAME", help="for scenarios, or none")
    test.add_argument("--device", default="auto")
    page = on_file("page", "write a page that shows each rule")
    page.add_argument("--output", type=Path, default=Path("rulebook.html"), metavar="FILE")

    segment = command("segment:segment", "the units of a document, or of a folder or zip of them", as_json)
    segment.add_argument("path", type=Path, metavar="PATH", help="FILE#Heading names one section")
    segment.add_argument(
        "--by", choices=["file", "section"], help="what one rule text is (default: file for .txt and .md, else section)"
    )
    segment.add_argument("--left-out", action="store_true", help="list the passages that are in no rule text")
    segment.add_argument("--segmenter", default="rules", help="rules (default), sentences, module:function or a path")
    segment.add_argument("--conditions", default="split", choices=["split", "paper"])
    segment.add_argument("--device", default="auto")

    sample = command("sample:sample", "copy out the sample's pages, chat export and rulebook, for the tutorial")
    sample.add_argument("folder", type=Path, nargs="?", default=Path(), metavar="FOLDER", help="default: this one")

    diff = command("diff:diff", "how two runs' labels differ", store, as_json)
    diff.add_argument(
        "names", nargs="*", metavar="RUN", help="OLD NEW, by id or name (default: the last two that differ)"
    )
    diff.add_argument("--gold", type=Path, metavar="FILE", help="measure both runs, and say which is better")
    diff.add_argument("--examples", type=int, default=3, metavar="N", help="of each kind of change (default: 3)")

    compare = command("compare:compare", "which of two readers is more accurate", store, as_json, log, search)
    compare.add_argument("first", metavar="A", help="a run, by id, name or folder, or a prediction file")
    compare.add_argument("second", metavar="B", help="the same")
    compare.add_argument("--gold", type=Path, metavar="FILE", help="the data with its answers (default: a run's)")
    compare.add_argument("--examples", type=int, default=5, metavar="N", help="fixed and broken (default: 5)")

    export = command("export:export", "a run's alignments, to check in another tool", store)
    export.add_argument("--to", required=True, choices=["label-studio"])
    export.add_argument("--output", type=Path, required=True, metavar="FILE")
    export.add_argument("--run", metavar="RUN", help="by id or name (default: the latest with alignments)")

    command("store:runs", "list the runs", store, as_json)
    gc = command("store:gc", "free the disk that old runs take", store)
    gc.add_argument("--keep", type=int, default=5, metavar="N", help="recent runs to keep (default: 5)")
    gc.add_argument("--dry-run", action="store_true", help="only say what would be freed")
    return parser
