"""The tables' columns; docs/tables.md explains them."""

import pyarrow as pa

_TEXT, _INTEGER, _FLAG = pa.string(), pa.int32(), pa.bool_()


def _required(name: str, kind: pa.DataType = _TEXT) -> pa.Field:
    return pa.field(name, kind, nullable=False)


def _list_of(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


_TURNS = _list_of(question=_TEXT, answer=_FLAG)
_REPLIES = pa.field("replies", _list_of(question=_TEXT, text=_TEXT, answer=_FLAG, reading=_TEXT))
_SIMULATED = _required("simulated", _FLAG)

UTTERANCES = pa.schema(
    [
        _required("utterance_id"),
        _required("split"),
        _required("tuning", _FLAG),
        _required("tree_id"),
        _required("rule_id"),
        ("source_url", _TEXT),
        _required("rule_text"),
        _required("question"),
        _required("scenario"),
        _required("history", _TURNS),
        ("evidence", _TURNS),
        ("decision", _TEXT),
        ("follow_up", _TEXT),
        _REPLIES,
        _SIMULATED,
    ]
)
RULES = pa.schema([_required("rule_id"), _required("rule_text"), _required("in_train", _FLAG)])
RULE_TEXTS = pa.schema(
    [_required("rule_id"), _required("source"), _required("headings", pa.list_(_TEXT)), _required("rule_text")]
)
LEFT_OUT = pa.schema([_required(name) for name in ("source", "reason", "text")])
REJECTS = pa.schema([_required(name) for name in ("file", "position", "reason", "row")])
UNITS = pa.schema(
    [
        _required("rule_id"),
        _required("unit_index", _INTEGER),
        _required("sentence_index", _INTEGER),
        _required("kind"),
        _required("start", _INTEGER),
        _required("end", _INTEGER),
        _required("text"),
    ]
)
ALIGNMENTS = pa.schema(
    [
        _required("rule_id"),
        _required("question"),
        ("unit_index", _INTEGER),
        ("unit_indices", pa.list_(_INTEGER)),
        ("span_start", _INTEGER),
        ("span_end", _INTEGER),
        ("negated", _FLAG),
        ("relation", _TEXT),
        ("distance", _INTEGER),
        ("confidence", pa.float64()),
        _required("corrected", _FLAG),
        _required("votes", _list_of(function=_TEXT, span_start=_INTEGER, span_end=_INTEGER)),
        _required("utterances", _INTEGER),
        ("check", _TEXT),
    ]
)
TREES = pa.schema(
    [
        _required("rule_id"),
        _required("split"),
        _required("tree_id"),
        ("logical_type", _TEXT),
        _required("conditions", pa.list_(_INTEGER)),
        ("combination", _TEXT),
        ("outcome", _TEXT),
    ]
)
SCENARIOS = pa.schema(
    [
        *(_required(name) for name in ("rule_id", "split", "scenario")),
        _required("unit_index", _INTEGER),
        ("state", _TEXT),
        _required("suggested"),
        _required("probability", pa.float64()),
        ("words", _TEXT),
        _required("votes", _list_of(function=_TEXT, entailment=pa.float64(), contradiction=pa.float64())),
        _required("corrected", _FLAG),
        _required("utterances", _INTEGER),
    ]
)
LABEL_COLUMNS = pa.schema(
    [
        _required("units", _list_of(start=_INTEGER, end=_INTEGER)),
        _required("entailment", pa.list_(_TEXT)),
        _required("sources", _list_of(unit_index=_INTEGER, origin=_TEXT, turn=_INTEGER, answer=_FLAG)),
        ("span_start", _INTEGER),
        ("span_end", _INTEGER),
        ("logical_type", _TEXT),
    ]
)
_LABELLED = [*(field for field in UTTERANCES if field.name not in ("evidence", "replies", "simulated")), *LABEL_COLUMNS]
LABELS = pa.schema([*_LABELLED, _REPLIES, _SIMULATED])
AUGMENTED = pa.schema([*_LABELLED, _required("augmentation"), _SIMULATED])

EPISODES = pa.schema(
    [
        *(_required(name) for name in ("id", "split", "start")),
        _required("instructions", pa.list_(_TEXT)),
        _required("states", pa.list_(_TEXT)),
        _required("actions", _list_of(type=_INTEGER, first=_INTEGER, second=_INTEGER, property=_INTEGER)),
    ]
)
_ASKED = {"id": _TEXT, "question": _TEXT, "references": pa.list_(_TEXT)}
CONVERSATIONS = pa.schema(
    [
        _required("id"),
        _required("split"),
        _required("tuning", _FLAG),
        _required("passage"),
        _required("turns", _list_of(**_ASKED, answer=_TEXT, kind=_TEXT, span_start=_INTEGER, span_end=_INTEGER)),
    ]
)
