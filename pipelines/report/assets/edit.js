// The page for checking a rulebook: the queue, and the commands that change the file.

const card = byId("detail");
const undoStack = JSON.parse(sessionStorage.getItem("undo")) ?? [];
let [facts, editor, isSaving] = [[], null, false];

function tell(words, isFault = false) {
  fill(byId("message"), words).className = isFault ? "notice" : "done";
}

const report = (error) => tell(error.message, true);

function showBook(book, key) {
  facts = book.facts;
  editor = null;
  queue.show(book.rules, key);
}

// Nothing is dropped from this tab until the server says that the file has it.
async function change(action, body, done, nextKey) {
  isSaving = true;
  try {
    const book = await request(`edit/${action}`, body);
    if (action === "undo") undoStack.pop();
    else undoStack.push(book.undo);
    dropEdit(body.key);
    showBook(book, nextKey ?? book.key);
    tell(done);
    card.focus({ preventScroll: true });
  } catch (error) {
    if (action === "undo" && error.status === 409) undoStack.pop();
    report(error);
  } finally {
    sessionStorage.setItem("undo", JSON.stringify(undoStack));
    isSaving = false;
  }
}

const load = (key) => request("edit/rules").then((book) => showBook(book, key), report);

// With no edit, the rule is shown again as the file has it.
function save(edit, done = "Saved.", nextKey = null) {
  if (edit) return change("save", edit, done, nextKey);
  dropEdit(editor.edit.key);
  tell("");
  return load();
}

const following = () => queue.after(editor.edit.key);
const commands = {
  c: ["Checked", () => save({ ...editor.edit, checked: true }, `Checked: ${editor.edit.question}`, following())],
  n: ["Next", () => queue.show(undefined, following())],
  s: ["Save", () => save(editor.edit)],
  a: ["Add the selected words", () => editor.add().catch(report)],
  d: [
    "Delete",
    () =>
      change(
        "delete",
        { key: editor.edit.key, version: editor.edit.version },
        `Deleted: ${editor.edit.question} U undoes this.`,
        following(),
      ),
  ],
  u: [
    "Undo",
    () =>
      undoStack.length ? change("undo", { undo: undoStack.at(-1) }, "Undone.") : tell("There is nothing to undo."),
  ],
};
const bar = element(
  "div",
  { class: "saves bare commands" },
  keyCommands(card, commands, (key) => !isSaving && (editor || key === "u")),
);

const queue = ruleQueue((rule) => {
  editor = ruleEditor(rule, facts, save, report);
  const uncheck = button(
    { class: "link", onclick: () => save({ ...editor.edit, checked: false }) },
    "Mark it unchecked",
  );
  fill(card, ruleHeader(rule), bar, editor.parts, rule.checked && hint(uncheck));
});
card.tabIndex = -1;
load().then(() => card.focus({ preventScroll: true }));
