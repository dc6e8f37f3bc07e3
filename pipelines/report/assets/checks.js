// A person's checks: those that this build applied, and those made since, which the browser keeps.

const NO_CONDITION = "(none)";
const LONGEST_CELL = 30_000; // A spreadsheet's cell holds 32,767 characters.
const SHEET =
  "rule_id question suggested quote negated suggested_negated confidence corrected utterances sampled checked_at " +
  "rule_text spans";

const keyOf = (ruleId, question) => `clausewise check ${ruleId} ${question}`;
const applied = new Map(appliedRows.map((row) => [keyOf(row.rule_id, row.question), row]));
// Only for a browser that refuses storage. A null is a check that was taken back.
const unstored = new Map();

const appliedState = (key) => JSON.stringify(["quote", "spans", "negated"].map((name) => applied.get(key)?.[name]));

function storedCheck(key) {
  try {
    return unstored.has(key) ? unstored.get(key) : JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function storeCheck(key, check) {
  try {
    // Each check has its own entry, so that two tabs cannot overwrite each other's.
    if (check) localStorage.setItem(key, JSON.stringify(check));
    else localStorage.removeItem(key);
    unstored.delete(key);
  } catch {
    unstored.set(key, check);
  }
}

// The check in this browser that is newer than the build's, if there is one.
function pendingCheck(key) {
  const [check, appliedAt] = [storedCheck(key), applied.get(key)?.checked_at];
  if (!check || !applied.has(key)) return check;
  return (appliedAt ? check.at > appliedAt : check.replaces === appliedState(key)) ? check : null;
}

const isChecked = ({ key }) => applied.has(key) || Boolean(pendingCheck(key));
const isSampled = ({ key }) => Boolean(pendingCheck(key)?.sampled || applied.get(key)?.sampled);

function recordCheck({ key }, { span, negated }, sampled) {
  const at = new Date().toISOString();
  storeCheck(key, { span, negated, sampled: sampled || isSampled({ key }), at, replaces: appliedState(key) });
}

// A quote is easier to read than offsets, but will do only if it surely means this one place.
function placeCells(text, span) {
  if (!span) return { quote: NO_CONDITION };
  const quote = quoter(text)(...span);
  const at = text.indexOf(quote);
  const standsApart = /^[\s.,:;!?()]*$/.test((text[at - 1] ?? "") + (text[at + quote.length] ?? ""));
  const isPlain = quote === quote.trim() && quote.toLowerCase() !== NO_CONDITION;
  return isPlain && standsApart && at === text.lastIndexOf(quote) ? { quote } : { spans: JSON.stringify([span]) };
}

function sheetRow({ rule, question, key }) {
  const check = pendingCheck(key);
  const row = {
    rule_id: rule.id,
    question: question.text,
    suggested: question.span ? quoter(rule.text)(...question.span) : NO_CONDITION,
    suggested_negated: question.negated,
    confidence: question.confidence,
    corrected: question.corrected,
    utterances: question.utterances,
    rule_text: rule.text.length <= LONGEST_CELL ? rule.text : "(too long for a cell: see rules/)",
  };
  if (!check) return { ...row, ...applied.get(key) };
  const { span, negated, sampled, at } = check;
  return { ...row, ...placeCells(rule.text, span), negated, sampled: sampled || null, checked_at: at };
}

// In the form that --corrections reads: the `listed` questions, and then every other check, on this page or not.
function sheetRows(listed, all) {
  const items = new Map([...listed, ...all.filter(isChecked)].map((item) => [item.key, item]));
  const elsewhere = [...applied].filter(([key]) => !items.has(key)).map(([, row]) => row);
  const columns = SHEET.split(" ");
  return [columns, ...[...Array.from(items.values(), sheetRow), ...elsewhere].map((row) => columns.map((n) => row[n]))];
}

addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
