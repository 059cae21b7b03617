// Which command a key or a button means.

const move = (by) => () => (card < 0 ? step(by) : chooseCard(Math.max(card + by, 0)));
const markAndMove = (by) => () => {
  mark(true);
  move(by)();
  mark(true);
};

const MOVES = [
  { keys: ["j", "ArrowDown"], label: "Down", run: move(1) },
  { keys: ["k", "ArrowUp"], label: "Up", run: move(-1) },
  { keys: ["l", "ArrowRight"], label: "To the passages", run: () => chooseCard(Math.max(card, 0)) },
  { keys: ["h", "ArrowLeft", "Escape"], label: "Back to the list", run: () => chooseCard(-1) },
  { keys: ["PageDown"], run: move(20) },
  { keys: ["PageUp"], run: move(-20) },
  { keys: ["Home"], run: move(-Infinity) },
  { keys: ["End"], run: move(Infinity) },
  { keys: ["/"], label: "Search", run: () => $("search").select() },
  ...Object.entries(TABS).map(([name, { label, key }]) => ({ keys: [key], label, run: () => showTab(name) })),
  { keys: ["?"], label: "These keys", run: showKeys },
];

const SELECTING = [
  { keys: [" "], label: "Select this too, or not", run: () => (mark(), move(1)()) },
  { keys: ["J"], label: "Select downwards", run: markAndMove(1) },
  { keys: ["K"], label: "Select upwards", run: markAndMove(-1) },
  { keys: ["*"], label: "Select all that are listed", run: markAll },
];

const fitting = (commands, subjects) =>
  commands.filter(({ applies, many }) => (many || subjects.length === 1) && subjects.some(applies));

function commandButtons() {
  const { item } = selected;
  // The details lag a moment behind the list.
  const click = (run) => () => selected?.item.name === item.name && (unmarkAll(), run([item]));
  const commands = fitting(ENTRY_COMMANDS, [item]).filter(({ hidden }) => !hidden);
  return commands.map(({ label, keys, run }) => button(label, keys[0], click(run)));
}

function commandFor(key, isRepeat) {
  const inPassages = card >= 0 && inIndex();
  // Until the chosen entry's passages have arrived, those on show are another's.
  const subjects = inPassages ? (shown.name === selected.item.name ? chosenPassages() : []) : chosenItems();
  const onSubjects = fitting(inPassages ? PASSAGE_COMMANDS : ENTRY_COMMANDS, subjects);
  // A key that is held down must not decide on entries which the author has not seen.
  const editing = [...SELECTING, ...(isRepeat ? [] : onSubjects), ...INDEX_COMMANDS];
  const command = [...MOVES, ...(readOnly ? [] : editing)].find(({ keys }) => keys.includes(key));
  return command && (() => command.run(subjects));
}

function onSearchKey(event) {
  if (!["Enter", "Escape", "ArrowDown"].includes(event.key) || event.isComposing) return;
  event.preventDefault();
  const typed = $("search").value.trim();
  $("list").focus();
  if (event.key === "Enter" && !rows.length && typed && tab === "index" && !readOnly) addTerm(typed);
  if (event.key === "Escape") clearSearch();
}

document.addEventListener("keydown", (event) => {
  keysPressed++;
  if (event.target === $("search")) return onSearchKey(event);
  if (document.querySelector("dialog[open]")) return;
  if (event.target === $("size") && event.key.length > 1) return;
  if (event.key === " " && event.target.matches("button:focus-visible, summary")) return;
  if (event.key === "Escape" && (marked.size || markedCards.size)) return unmarkAll();
  if (event.key === "Escape" && card < 0) return clearSearch();
  // AltGr, which some keyboards need for [ and ], reads as Control and Alt.
  const shortcut = (event.ctrlKey && !event.altKey) || event.metaKey || (event.altKey && event.key.length > 1);
  const undoKey = event.key.toLowerCase() === "z" && (event.shiftKey ? "U" : "u");
  const shifted = event.shiftKey && { ArrowDown: "J", ArrowUp: "K" }[event.key];
  const run = commandFor(shortcut ? undoKey : shifted || event.key, event.repeat);
  if (!run) return;
  event.preventDefault();
  run();
});

// By the second click of a double click, the next entry's button stands under the pointer.
$("details").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
