import json
import tempfile
from pathlib import Path

import pytest
from records import save

from clausewise import ClausewiseError
from pipelines.formats.discovery import EDU_SUFFIXES, find_files
from pipelines.steps.segment.edus import ingest_edus

SENTENCES = [(["You", "can", "apply", "if", "you", "rent", "."], [0, 3]), (["Ask", "us", "."], [0])]


def lines(words, starts, mark="Seg=B-seg", first=1):
    rows = [f"{first + n}\t{word}" + "\t_" * 7 + f"\t{mark if n in starts else '_'}\n" for n, word in enumerate(words)]
    return "".join(rows)


def conllu(mark="Seg=B-seg"):
    return "# newdoc id = d\n" + "".join(f"# sent_id = d-{n}\n{lines(*s, mark)}\n" for n, s in enumerate(SENTENCES, 1))


def read(tmp_path, **files):
    for name, content in files.items():
        save(tmp_path / "corpus" / name.replace("_", "."), content)
    out = Path(tempfile.mkdtemp(dir=tmp_path))
    facts = ingest_edus(out, find_files(tmp_path / "corpus", EDU_SUFFIXES), False)
    return json.loads((out / "edus" / "train.json").read_bytes()), facts


TOK = "# newdoc_id = d\n" + lines(*SENTENCES[0]) + lines(*SENTENCES[1], first=8)
EXTRA_ROWS = "2-3\tcanapply" + "\t_" * 8 + "\n2.1\tx" + "\t_" * 8 + "\n"


@pytest.mark.parametrize(
    "files",
    [
        {"train_conllu": conllu()},
        {"train_conllu": conllu("Seg=B-Seg|SpaceAfter=No")},
        {"train_conllu": conllu("SpaceAfter=No|BeginSeg=Yes")},
        {"train_conllu": "\ufeff" + conllu().replace("\n\n", "\n\n\n").replace("\n", "\r\n").rstrip()},
        {"train_conllu": conllu().replace("2\tcan", EXTRA_ROWS + "2\tcan")},
        {"train_tok": TOK},
        {"train_tok": TOK.replace("Seg=B-seg", "BeginSeg=Yes")},
        {"train_tok": TOK, "train_conllu": conllu()},
    ],
)
def test_every_form_gives_the_same_sentences(tmp_path, files):
    assert read(tmp_path, **files)[0] == [[f"d-{n}", *sentence] for n, sentence in enumerate(SENTENCES, 1)]


def test_masked_documents_are_skipped_and_counted(tmp_path):
    sentences, facts = read(tmp_path, train_conllu=conllu() + "# newdoc id = r\n" + lines(["__", "___", "."], [0]))
    assert (len(sentences), facts["masked"]) == (2, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (conllu()[:50], "line 3: a word's line"),
        (conllu("_"), "marks no EDU"),
        (conllu().encode() + b"1\t\xff", "UTF-8"),
    ],
)
def test_a_broken_file_is_refused(tmp_path, content, message):
    with pytest.raises(ClausewiseError, match=message):
        read(tmp_path, train_conllu=content)
