// A person's checks: those that this build applied, and those made since, which the browser keeps.

const NO_CONDITION = "(none)";
const WITHDRAWN = "(withdrawn)";
const LONGEST_CELL = 30_000; // A spreadsheet's cell holds 32,767 characters.
const SHEET =
  "rule_id question suggested quote negated suggested_negated relation suggested_relation confidence corrected " +
  "utterances sampled checked_at rule_text spans";

const CHECK = "clausewise check ";
const keyOf = (ruleId, question) => `${CHECK}${ruleId} ${question}`;
const applied = new Map(appliedRows.map((row) => [keyOf(row.rule_id, row.question), row]));

// The browser keeps this with each check, so a row that states no relation must give what it always did.
function appliedState(key) {
  const { quote, spans, negated, relation } = applied.get(key) ?? {};
  return JSON.stringify([quote, spans, negated, ...(relation ? [relation] : [])]);
}

// Whether a check is newer than the build's. An entry with no time only says that its question is in the sample.
function isUnapplied(key, check) {
  if (!check?.at || !applied.has(key)) return Boolean(check?.at);
  const appliedAt = applied.get(key).checked_at;
  return appliedAt ? check.at > appliedAt : check.replaces === appliedState(key);
}

// The check or withdrawal in this browser that the build does not have yet.
function pendingCheck(key) {
  const check = stored(key);
  return isUnapplied(key, check) ? check : null;
}

const hasRow = ({ key }) => applied.has(key) || Boolean(pendingCheck(key));
const isWithdrawn = ({ key }) => Boolean(pendingCheck(key) ? stored(key).withdrawn : applied.get(key)?.quote === WITHDRAWN);
const isChecked = (item) => hasRow(item) && !isWithdrawn(item);
const isSampled = ({ key }) => Boolean(stored(key)?.sampled || applied.get(key)?.sampled);
const checkedAt = ({ key }) => pendingCheck(key)?.at ?? applied.get(key)?.checked_at ?? "";

// A null answer withdraws the check. That is kept too, since it must overrule the files that have the check.
function recordCheck(item, answer) {
  // Later than the check that it replaces, even if a colleague's clock is ahead.
  const at = new Date(Math.max(Date.now(), (Date.parse(checkedAt(item)) || 0) + 1)).toISOString();
  const said = answer ? { span: answer.span, negated: answer.negated, relation: answer.relation } : { withdrawn: true };
  store(item.key, { ...said, sampled: isSampled(item), at, replaces: appliedState(item.key) });
}

// The check keeps its time. A new one would overrule whatever a colleague has corrected since.
const addToSample = ({ key }) => store(key, { ...stored(key), sampled: true });

const isNews = (key, check) => isUnapplied(key, check) && check.at > (stored(key)?.at ?? "");

// An entry under the bare key names no report. The first that has its question takes it, and others are offered it.
function claimBareChecks(items) {
  for (const { key } of items) {
    const check = readEntry(key);
    if (!check || check.claimed) continue;
    if (isNews(key, check)) store(key, check);
    if (!unstored.size) writeEntry(key, { ...check, claimed: true });
  }
}

// This browser's checks that the page does not use. `offered`: other reports' newer checks of its questions, by key.
// `stranded`: how many of its own were never applied, and are of a question or a rule text that it no longer has.
function otherChecks(items) {
  const [keys, offered] = [new Set(items.map(({ key }) => key)), new Map()];
  const followed = (key, { at }) => appliedRows.some((row) => row.checked_at >= at && key.endsWith(` ${row.question}`));
  let stranded = 0;
  for (const name of entryNames().filter((name) => name.includes(CHECK))) {
    const [key, check] = [name.slice(name.indexOf(CHECK)), readEntry(name)];
    if (!isUnapplied(key, check)) continue;
    if (!keys.has(key)) stranded += name === OWN + key && !check.withdrawn && !followed(key, check);
    else if (isNews(key, check) && check.at > (offered.get(key)?.at ?? "")) offered.set(key, check);
  }
  for (const [key, check] of offered) if (check.withdrawn && !isChecked({ key })) offered.delete(key);
  return { offered, stranded };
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
    suggested_relation: question.relation,
    confidence: question.confidence,
    corrected: question.corrected,
    utterances: question.utterances,
    sampled: isSampled({ key }) || null,
    rule_text: rule.text.length <= LONGEST_CELL ? rule.text : "(too long for a cell: see rules/)",
  };
  if (!check) return { ...applied.get(key), ...row };
  const cells = check.withdrawn ? { quote: WITHDRAWN } : placeCells(rule.text, check.span);
  return { ...row, ...cells, negated: check.negated, relation: check.relation, checked_at: check.at };
}

// In the form that --corrections reads: the `listed` questions, every other check, on this page or not, and the
// answers that a person gave to replies and about scenarios.
function sheetRows(listed, all) {
  const items = new Map([...listed, ...all.filter(hasRow)].map((item) => [item.key, item]));
  const elsewhere = [...applied].filter(([key]) => !items.has(key)).map(([, row]) => row);
  const carried = [...replyRows, ...scenarioRows()];
  const columns = [...new Set([...SHEET.split(" "), ...carried.flatMap(Object.keys)])];
  const rows = [...Array.from(items.values(), sheetRow), ...elsewhere, ...carried];
  return [columns, ...rows.map((row) => columns.map((name) => row[name]))];
}

addEventListener("beforeunload", (event) => {
  if ([...unstored.keys()].some((name) => name.includes(CHECK) || name.includes(SCENARIO_CHECK))) event.preventDefault();
});
