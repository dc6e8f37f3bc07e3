"""What the server takes and gives. HTTP and MCP share these."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, StrictStr

from clausewise.limits import QUESTION_CHARACTERS, RULE_TEXT_CHARACTERS, SCENARIO_CHARACTERS, TURNS


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("it should not be blank")
    return text


Words = Annotated[StrictStr, Field(max_length=SCENARIO_CHARACTERS)]
Value = StrictBool | StrictInt | Annotated[StrictFloat, Field(allow_inf_nan=False)] | Words | None
Question = Annotated[StrictStr, Field(max_length=QUESTION_CHARACTERS), AfterValidator(_filled)]
RuleText = Annotated[
    StrictStr, Field(max_length=RULE_TEXT_CHARACTERS, description="A bundle needs it. A rulebook finds its own rule.")
]
Scenario = Annotated[Words, Field(description="What the person says of their situation, in their own words.")]
History = Annotated[
    list[tuple[Question, Value]],
    Field(
        max_length=TURNS,
        description="Each earlier follow_up with its reply: true, false, the person's words, or null if unknown.",
    ),
]
Facts = Annotated[dict[str, Value] | None, Field(description="A rulebook's facts that are known already, by name.")]


def _with_example(**example: Any) -> ConfigDict:
    return ConfigDict(extra="forbid", json_schema_extra={"examples": [example]})


class ScreenRequest(BaseModel):
    """What one person has said so far."""

    model_config = _with_example(scenario="I am 70.", history=[["Do you rent your home?", True]], facts={"people": 2})
    scenario: Scenario = ""
    history: History = []
    facts: Facts = None


class AnswerRequest(ScreenRequest):
    """A question, and all of its dialogue so far."""

    model_config = _with_example(
        question="Can I get a free bus pass?", scenario="I am 40.", history=[["Are you registered blind?", "no"]]
    )
    rule_text: RuleText = ""
    question: Question


class Reason(BaseModel):
    """A condition that is settled, and the words that settled it."""

    condition: str
    quote: str
    holds: bool
    settled_by: str
    words: str
    probability: float


class UnreadReply(BaseModel):
    """A reply that settles nothing, and why."""

    turn: int
    question: str
    words: str
    reading: str


class UnitState(BaseModel):
    """What the reader makes of the words of the rule text from `start` to `end`."""

    start: int
    end: int
    text: str
    state: Literal["entailment", "contradiction", "neutral"]
    probability: float
    settled_by: str | None
    words: str | None


class Logic(BaseModel):
    """How the units that are conditions combine, in outline."""

    conditions: list[int]
    combination: str | None
    outcome: str | None


class RuleUsed(BaseModel):
    """The rulebook's rule that an answer is from."""

    id: str | None
    rule_text: str
    question: str
    logic: Any
    review: str | None
    checked: bool


_ASKING = {
    "decision": "inquire",
    "text": "Do you rent your home?",
    "follow_up": "Do you rent your home?",
    "probability": 1.0,
    "depends_on": ["rent your home"],
    **dict.fromkeys(["notice", "span", "logic", "rule"]),
    **{name: [] for name in ("reasons", "unread", "units")},
}


class Answer(BaseModel):
    """Show the person `text` and `notice`. While there is a `follow_up`, add it to the history with their reply."""

    model_config = _with_example(**_ASKING)
    decision: Literal["yes", "no", "inquire", "irrelevant"]
    text: str
    notice: str | None
    probability: float
    follow_up: str | None
    span: tuple[int, int] | None
    reasons: list[Reason]
    depends_on: list[str]
    unread: list[UnreadReply]
    units: list[UnitState]
    logic: Logic | None
    rule: RuleUsed | None


class Screening(BaseModel):
    """Each rule's answer by its id, and the next question, if one is left."""

    model_config = _with_example(answers={"rent_help": _ASKING}, follow_up=_ASKING["follow_up"], unread=[])
    answers: dict[str, Answer]
    follow_up: str | None
    unread: list[UnreadReply]


class Condition(BaseModel):
    """Something that a rule depends on. The replies to its `asks` settle it."""

    id: str
    quote: str
    span: tuple[int, int]
    question: str
    negated: bool
    test: str | None
    asks: list[str]


class Rule(BaseModel):
    """A rule of the rulebook. To ask about it, pass its `rule_text` and `question`."""

    id: str
    rule_text: str
    question: str
    source: str
    checked: bool
    certainty: float | None
    gives_verdicts: bool
    unused: list[tuple[int, int]]
    conditions: list[Condition]
    logic: Any
    value_questions: Annotated[
        list[str], Field(description="Those that ask for a value, such as an age, not yes or no.")
    ]


class Health(BaseModel):
    """The server answers only once its models are loaded."""

    status: Literal["ready"] = "ready"
    reader: str
