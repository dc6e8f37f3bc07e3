// Builds elements. Strings only ever become text nodes, so users' text cannot become markup.

const PAGE_SIZE = 50;

const byId = (id) => document.getElementById(id);
const figure = (number) => number.toLocaleString("en");
const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const capital = (word) => word[0].toUpperCase() + word.slice(1);

// Children may be nested in arrays, and those that are null, false or empty are left out.
function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) parent.append(child);
  return parent;
}

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  return fill(made, children);
}

const button = (attributes, ...children) => element("button", { type: "button", ...attributes }, children);
const chip = (text, kind = "") => element("span", { class: `chip ${kind}` }, text);
const hint = (...children) => element("p", { class: "hint" }, children);

function table(label, header, rows) {
  const head = element("tr", {}, header.map((name) => element("th", { scope: "col" }, name)));
  const body = rows.map(([first, ...rest]) =>
    element("tr", {}, element("th", { scope: "row" }, first), rest.map((cell) => element("td", {}, cell))),
  );
  const whole = element("table", { class: "plain" }, element("thead", {}, head), element("tbody", {}, body));
  return element("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, whole);
}

// Marks one of a group of buttons as the current one.
function makeCurrent(group, chosen) {
  for (const other of group.querySelectorAll("[aria-current]")) other.removeAttribute("aria-current");
  chosen.setAttribute("aria-current", "true");
}

// Buttons of which one is chosen, drawn a page at a time. The list is one tab stop, and the arrow keys move in it.
function choiceList(label, items, describe, onChoose, first = 0) {
  const list = element("div", { class: "choices", role: "group", "aria-label": label, onkeydown: move });
  const more = button({ class: "more", onclick: () => extend().focus() }, "Show more");
  const buttons = [];

  function choose(index) {
    buttons.forEach((choice, place) => (choice.tabIndex = place === index ? 0 : -1));
    makeCurrent(list, buttons[index]);
    onChoose(items[index]);
  }

  function extend() {
    const drawn = buttons.length;
    items.slice(drawn, drawn + PAGE_SIZE).forEach((item, offset) => {
      buttons.push(button({ class: "choice", tabindex: -1, onclick: () => choose(drawn + offset) }, describe(item)));
    });
    more.hidden = buttons.length === items.length;
    more.before(...buttons.slice(drawn));
    return buttons[drawn];
  }

  function move(event) {
    const [at, step] = [buttons.indexOf(event.target), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (at < 0 || !step || !items[at + step]) return;
    event.preventDefault();
    if (!buttons[at + step]) extend();
    buttons[at + step].focus();
    choose(at + step);
  }

  list.append(more);
  while (extend() && buttons.length <= first);
  if (items.length) choose(first);
  return list;
}

// A turn's question and answer, with the person's own `words` where they said more. An unread reply has no answer.
function turnSaid({ question, answer, words, reading }) {
  const taken = answer === null ? chip(`unread: ${reading}`, "doubt") : element("b", {}, answer ? "Yes" : "No");
  return [question, " ", words && (answer === null || !/^(yes|no)$/i.test(words)) && `“${words}” `, taken];
}

// Pairs for `transcript`. Only the turns that were read have a number, as in the labels and in a reader's reasons.
function turnLines(turns, said = turnSaid) {
  let read = 0;
  return turns.map((turn) => [turn.answer === null ? "Unread" : `Turn ${++read}`, said(turn)]);
}

// Who said what, from pairs. A pair with nothing said is left out.
function transcript(pairs) {
  const lines = pairs.filter(([, said]) => said).map(([who, said]) => [element("dt", {}, who), element("dd", {}, said)]);
  return element("dl", { class: "transcript" }, lines);
}
