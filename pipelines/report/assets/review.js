// The review queue: one question at a time, by keyboard.

const RANDOM = "a random sample";
const CHECKED = "those checked, latest first";

// FNV-1a with a final mix. The order that it gives is as good as random, and the same in every build.
function draw(key) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}

// What the answers do to the marked unit. A polarity or a relation of null is left to the labeller.
function effectChips({ negated, relation }) {
  const [answer, isTrue] = relation === "weaker" ? ["No", negated] : ["Yes", !negated];
  return [
    negated === null
      ? chip(`${answer} is left to the labeller`)
      : chip(`${answer} makes the unit ${isTrue}`, isTrue ? "entailment" : "contradiction"),
    chip(RELATIONS[relation] ?? "The labeller says which answers settle this", isOneWay({ relation }) ? "doubt" : ""),
  ];
}

// Returns a function that brings a given question up.
function reviewQueue(items) {
  const orders = {
    "least certain first": (a, b) =>
      confidenceRank(a.question) - confidenceRank(b.question) || b.question.utterances - a.question.utterances,
    [RANDOM]: (a, b) => draw(a.key) - draw(b.key),
    [CHECKED]: (a, b) => (Date.parse(checkedAt(b)) || 0) - (Date.parse(checkedAt(a)) || 0),
  };
  const names = Object.keys(orders).map((name) => element("option", name === stored("order") ? { selected: "" } : {}, name));
  const order = element("select", { "aria-label": "Queue", onchange: reorder }, names);
  const [card, progress] = [byId("queue"), element("p", { role: "status" })];
  const [body, others] = [element("div", {}), element("div", {})];
  const trail = [];
  let [queue, item, view, marks, marked, isDrawn] = [];

  const isOpen = (one) => isChecked(one) === (order.value === CHECKED) && !trail.some((step) => step.item === one);

  function answerOf(one) {
    const { span, negated, relation = null } = (isChecked(one) && pendingCheck(one.key)) || one.question;
    return { span, negated, relation };
  }

  function reorder() {
    store("order", order.value);
    restart();
  }

  function restart() {
    queue = [...items].sort(orders[order.value]);
    trail.length = 0;
    showOthers();
    next();
  }

  function showOthers() {
    const { offered, stranded } = otherChecks(items);
    const notice = (...children) => element("p", { class: "notice" }, children);
    const take = () => {
      for (const [key, check] of otherChecks(items).offered) store(key, check);
      restart();
    };
    fill(
      others,
      offered.size > 0 &&
        notice(
          `From another report, this browser has ${plural(offered.size, "check")} of these questions. `,
          button({ class: "save", onclick: take }, "Copy to this report"),
        ),
      stranded > 0 &&
        notice(
          `This build lacks the question or the rule text of ${plural(stranded, "check")} that you made and did not `,
          "apply. To keep those, download from the earlier run's report.",
        ),
    );
  }

  function endOfQueue() {
    if (order.value === CHECKED) return "There are no more checks.";
    if (!items.every(isChecked)) return "The rest were skipped.";
    const isApplied = !items.some(({ key }) => pendingCheck(key));
    return `Nothing is left to check.${isApplied ? "" : " Download the checks and rebuild, to see the accuracy."}`;
  }

  function next() {
    open(queue.find(isOpen), order.value === RANDOM);
  }

  function open(chosen, drawn) {
    [item, isDrawn] = [chosen, drawn];
    if (item) {
      view = ruleView(item.rule.text, item.rule.units, EDITABLE);
      marks = marker(item.rule.text, item.rule.units);
      marked = answerOf(item);
    }
    show();
  }

  function show() {
    const pending = items.filter(({ key }) => pendingCheck(key));
    const [made, withdrawn] = [pending.filter(isChecked).length, pending.filter(isWithdrawn).length];
    fill(
      progress,
      `${figure(items.filter(isChecked).length)} of ${plural(items.length, "question")} checked`,
      made > 0 && `, ${figure(made)} of them since this build`,
      withdrawn > 0 && `, and ${figure(withdrawn)} withdrawn`,
      unstored.size > 0 && element("b", {}, ". This browser keeps nothing, so save before you leave"),
    );
    if (!item) return fill(body, hint(endOfQueue()));
    const { span } = marked;
    view.draw({ span });
    fill(
      body,
      element("p", { class: "next" }, item.question.text),
      view.box,
      element(
        "p",
        { class: "tags", "aria-live": "polite" },
        hasRow(item) ? chip(isChecked(item) ? "checked" : "withdrawn") : confidenceChip(confidenceRank(item.question)),
        element("b", { class: "marked" }, span ? `“${view.quote(...span)}”` : "No such condition"),
        span && effectChips(marked),
      ),
    );
  }

  // The polarity and relation were read for other words, so in another unit they are no longer known.
  function mark(span) {
    const unitOf = (place) => place && item.rule.units.findIndex(([, end]) => end > place[0]);
    const overlaps = span && marked.span && span[0] < marked.span[1] && marked.span[0] < span[1];
    const staysInUnit = span && (overlaps || unitOf(span) === unitOf(marked.span));
    marked = staysInUnit ? { ...marked, span } : { span, negated: null, relation: null };
    show();
  }

  // Notes what Undo needs, before the `changed` questions are changed.
  function remember(changed) {
    const before = changed.map(({ key }) => [key, stored(key)]);
    trail.push({ item, isDrawn, before, answer: isChecked(item) ? answerOf(item) : null });
  }

  function accept() {
    // A question that was checked before its turn in the draw came belongs to the sample too.
    const passed = isDrawn ? queue.slice(0, queue.indexOf(item)).filter((q) => isChecked(q) && !isSampled(q)) : [];
    const isKept = isChecked(item) && JSON.stringify(answerOf(item)) === JSON.stringify(marked);
    remember(isKept ? passed : [item, ...passed]);
    if (!isKept) recordCheck(item, marked);
    if (isDrawn) [item, ...passed].forEach(addToSample);
    next();
  }

  function withdraw() {
    if (!isChecked(item)) return;
    remember([item]);
    recordCheck(item, null);
    open(item, isDrawn);
  }

  function skip() {
    remember([]);
    next();
  }

  function undo() {
    const step = trail.pop();
    if (!step) return;
    for (const [key, check] of step.before) {
      // A downloaded file has this step, and only a later row can overrule it.
      if (step.isSaved && key === step.item.key) recordCheck(step.item, step.answer);
      else store(key, check);
    }
    open(step.item, step.isDrawn);
  }

  function flip() {
    if (marked.span) marked.negated = !marked.negated;
    show();
  }

  function nextRelation() {
    if (marked.span) marked.relation = { stronger: "weaker", weaker: "same" }[marked.relation] ?? "stronger";
    show();
  }

  function save() {
    for (const step of trail) step.isSaved = true;
    saveCsv("corrections", sheetRows([], items));
  }

  const commands = {
    enter: ["Accept and go on", accept],
    f: ["Flip the polarity", flip],
    r: ["Change which answers settle it", nextRelation],
    x: ["No such condition", () => mark(null)],
    s: ["Skip", skip],
    u: ["Undo", undo],
    w: ["Withdraw", withdraw],
    d: ["Download all checks", save],
  };

  const buttons = keyCommands(card, commands, (key) => item || "ud".includes(key));
  card.addEventListener("keydown", (event) => {
    const key = keyFor(event);
    const [unitStep, wordStep] = [{ arrowup: -1, arrowdown: 1 }[key], { arrowleft: -1, arrowright: 1 }[key]];
    if (item && unitStep) mark(marks.byUnit(marked.span, unitStep));
    else if (item && wordStep) mark(marks.byWord(marked.span, Number(event.shiftKey), wordStep));
    else if (item && /^[1-9]$/.test(key)) mark(marks.unit(key - 1) ?? marked.span);
    else return;
    event.preventDefault();
    card.focus({ preventScroll: true });
  });
  addEventListener("mouseup", () => {
    const span = item && card.contains(getSelection().anchorNode) && marks.selectedIn(view.box);
    if (!span) return;
    getSelection().removeAllRanges();
    mark(span);
    card.focus({ preventScroll: true });
  });
  addEventListener("storage", show);

  fill(
    card,
    element("header", {}, progress, order),
    others,
    body,
    element("div", { class: "saves" }, buttons),
    hint(
      ...["Mark a unit with ", keycap("↑"), keycap("↓"), " or its number. Move the first word with ", keycap("←")],
      ...[keycap("→"), ", and the last with ", keycap("Shift"), " and those. Or select words with the mouse. "],
      ...["Your checks stay in this browser. To apply them, download them and run again with "],
      ...[element("code", {}, "--corrections corrections.csv"), "."],
    ),
  );
  claimBareChecks(items);
  restart();
  return (chosen) => {
    if (chosen) open(chosen, false);
    card.focus();
  };
}
