// A queue's commands, each with a key and a button.

const keycap = (name) => element("kbd", {}, name);

// The key's name, or "" if the key is meant for the browser or for the control that has the focus.
function keyFor(event) {
  const key = event.key.toLowerCase();
  const isForControl = event.target.matches("select, input, textarea") || (key === "enter" && event.target.matches("button"));
  return isForControl || event.ctrlKey || event.metaKey || event.altKey ? "" : key;
}

// `commands` has a label and an action for each key. Returns their buttons.
function keyCommands(card, commands, isAllowed) {
  function perform(key) {
    if (isAllowed(key)) commands[key][1]();
    card.focus({ preventScroll: true });
  }

  card.addEventListener("keydown", (event) => {
    const key = keyFor(event);
    if (!Object.hasOwn(commands, key)) return;
    event.preventDefault();
    if (!event.repeat) perform(key);
  });
  return Object.entries(commands).map(([key, [label]]) =>
    button({ onclick: () => perform(key) }, keycap(capital(key)), " ", label),
  );
}
