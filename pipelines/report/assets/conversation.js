// Holds a dialogue. It keeps the history, and `ask` gives each answer, in the form of Answer.to_dict().

const REPLIES = [
  ["Yes", true],
  ["No", false],
  ["I don’t know", null],
];
const replyLabel = (reply) => REPLIES.find(([, value]) => value === reply)?.[0] ?? String(reply);

function reasonsOf({ reasons, decision }) {
  const items = reasons.map(({ quote, holds, words }) =>
    element("li", {}, `“${quote}” is ${holds}`, words && hint(words)),
  );
  return decision !== "inquire" && items.length > 0 && titled("Why", element("ul", { class: "reasons" }, items));
}

// With `typed`, a reply may be in the person's own words, and can be changed later. `questionsFor` then gives what to
// ask about a unit that was settled some other way, so that the person can correct it. `rules` gives those in play.
function conversation({ ask, onAnswer, typed = false, questionsFor = () => [], rules = () => [] }) {
  const box = element("div", { class: "dialogue" });
  let [history, answer, failure, latest] = [[], null, null, 0];
  let corrections = []; // The questions that wait for a new reply, each with its place in the history if it has one.

  async function update(turns = history, takesFocus = false) {
    const own = ++latest;
    box.setAttribute("aria-busy", "true");
    const outcome = await Promise.resolve(ask(turns)).catch((error) => error);
    if (own !== latest) return;
    failure = outcome instanceof Error ? outcome.message : null;
    if (!failure) [history, answer] = [turns, outcome];
    box.removeAttribute("aria-busy");
    draw(takesFocus);
    if (!failure) onAnswer(answer, history);
  }

  function reply(value) {
    const { question, place = history.length } = corrections.shift() ?? { question: answer.follow_up };
    update(history.toSpliced(place, 1, [question, value]), true);
  }

  function correct(questions) {
    corrections = questions;
    draw(true);
  }

  function turnLine([question, said], place) {
    const unread = said !== null && answer.unread.find(({ turn }) => turn === place + 1);
    const change = button(
      { class: "link", "aria-label": `Change: ${question}`, onclick: () => correct([{ question, place }]) },
      "Change",
    );
    return [
      ["Reader", question],
      ["You", [replyLabel(said), " ", unread && chip(unread.reading, "doubt"), " ", typed && change]],
    ];
  }

  function takenLine(unit, index) {
    const turn = /^turn (\d+)$/.exec(unit.settled_by)?.[1];
    const questions = turn
      ? [{ question: history[turn - 1][0], place: turn - 1 }]
      : questionsFor(unit, index).map((question) => ({ question }));
    const wrong = button(
      { class: "link", "aria-label": `Correct: ${unit.text}`, onclick: () => correct(questions) },
      "Correct this",
    );
    const from = hint(unit.words ?? `From the ${unit.settled_by}`);
    return element(
      "li",
      {},
      `“${unit.text}” `,
      chip(TRUTHS[unit.state], unit.state),
      " ",
      questions.length > 0 && wrong,
      from,
    );
  }

  function replyForm(wantsValue) {
    const words = element("input", {
      "aria-label": "Your reply",
      placeholder: wantsValue ? "" : "Or in your own words",
      autocomplete: "off",
    });
    const send = (event) => {
      event.preventDefault();
      if (words.value.trim()) reply(words.value.trim());
    };
    return element("form", { class: "inline", onsubmit: send }, words, element("button", {}, "Send"));
  }

  function draw(takesFocus) {
    if (!answer) return fill(box, notice(failure));
    const question = corrections[0]?.question ?? answer.follow_up;
    const wantsValue = rules().some((rule) => rule.value_questions.some((asked) => question?.includes(asked)));
    const replies = REPLIES.filter(([, value]) => !wantsValue || value === null);
    const taken = answer.units.map((unit, index) => unit.settled_by && TRUTHS[unit.state] && takenLine(unit, index));
    const back = corrections.length ? () => correct([]) : () => update(history.slice(0, -1), true);
    const next = element("p", { class: "next", role: "status", tabindex: -1 }, question ?? answer.text);
    fill(
      box,
      transcript(history.flatMap(turnLine)),
      next,
      failure && element("p", { class: "notice", role: "alert" }, failure),
      answer.notice && hint(answer.notice),
      element(
        "div",
        { class: "saves" },
        question && replies.map(([label, value]) => button({ onclick: () => reply(value) }, label)),
        history.length + corrections.length > 0 && button({ onclick: back }, "Back"),
      ),
      question && typed && replyForm(wantsValue),
      !question && reasonsOf(answer),
      typed && taken.some(Boolean) && titled("Taken from your words", element("ul", { class: "reasons" }, taken)),
    );
    if (takesFocus) (question ? (box.querySelector("input") ?? box.querySelector(".saves button")) : next).focus();
  }

  function restart(takesFocus = false) {
    [corrections, answer] = [[], null];
    return update([], takesFocus);
  }

  return { box, update, restart };
}
