// Draws a rule text with its units, their states and a marked span.

const STATES = {
  e: { name: "entailment", sign: "✓" },
  c: { name: "contradiction", sign: "✗" },
  n: { name: "neutral", sign: "–" },
  u: { name: "unknown", sign: "?" },
};
const MOST_UNITS_LISTED = 30;

// Offsets count code points, as Python does; a JavaScript string counts an emoji as two.
function quoter(text) {
  const points = /[\ud800-\udbff]/.test(text) ? Array.from(text) : null;
  return (start, end) => (points ? points.slice(start, end).join("") : text.slice(start, end));
}

const unitNumber = (index) => element("span", { class: "number" }, index + 1);

function stateChip(letter) {
  const { name, sign } = STATES[letter];
  return chip([element("span", { "aria-hidden": "true" }, `${sign} `), name], name);
}

// The units that a table lists: all of a short text's, and the notable ones of a long text's.
function listedUnits(units, isNotable) {
  const indices = [...units.keys()];
  const listed = units.length > MOST_UNITS_LISTED ? indices.filter(isNotable) : indices;
  const rest = units.length - listed.length;
  return { listed, note: rest > 0 && hint(`Not listed: ${plural(rest, "unit")} that nothing settles.`) };
}

const READ_ONLY = { box: "rule-text", unit: "unit", mark: "mark", label: "Rule text" };
const EDITABLE = { box: "sheet", unit: "part", mark: "em", label: "Words to mark" };

function ruleView(text, units, look = READ_ONLY) {
  const quote = quoter(text);
  const box = element("div", { class: look.box, tabindex: 0, role: "group", "aria-label": look.label });

  function stretch(start, end, span) {
    const [from, to] = span ? [Math.max(start, span[0]), Math.min(end, span[1])] : [0, 0];
    if (from >= to) return quote(start, end);
    return [quote(start, from), element(look.mark, {}, quote(from, to)), quote(to, end)];
  }

  function draw({ span = null, states = null } = {}) {
    let reached = 0;
    const parts = units.map(([start, end], index) => {
      const state = states && STATES[states[index]];
      const attributes = {
        class: `${look.unit} ${state?.name ?? ""}`,
        "data-label": `${index + 1} ${state?.sign ?? ""}`.trim(),
      };
      const gap = stretch(reached, start, span);
      reached = end;
      return [gap, element("span", attributes, stretch(start, end, span))];
    });
    fill(box, parts, stretch(reached, Infinity, span));
    // A long text scrolls in its box, which is not laid out until it is on the page.
    requestAnimationFrame(() => {
      const mark = box.querySelector(look.mark);
      if (mark) box.scrollTop = mark.offsetTop - box.clientHeight / 2;
    });
  }

  draw();
  return { box, draw, quote };
}
