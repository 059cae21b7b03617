// What each key does. The buttons and the list of keys are made from these tables.

const MARKUP_HINT = "Write *italics*, `code` or $maths$.";
const TARGET_HINT = "Choose a heading, or press ↑ to take a new one as typed.";

const nameOf = (item) => `“${plain(item.heading)}”`;
const decide = (verb, item, value, message) => send({ type: "heading", verb, name: item.name, value }, message);
const inIndex = () => tab === "index";

async function dismiss(action, message) {
  const restore = dismissSelected();
  await send(action, message);
  restore();
}

function accept(item) {
  const action = { type: "heading", verb: "accept", name: item.name };
  if (!inIndex()) return dismiss(action, `${nameOf(item)} is in the index`);
  const row = selected;
  row.classList.add("kept");
  step(1);
  send(action).then((saved) => saved || row.classList.toggle("kept", Boolean(item.kept)));
}

/** A command that asks for a text, or with `isTarget` for another heading. */
function asking(verb, question, { done, initial = () => "", hint, isTarget = false, clears = false }) {
  return async (item) => {
    const others = isTarget ? mainEntries().flatMap(withSubentries) : [];
    const choices = others.filter(({ name }) => name !== item.name).map(({ now }) => now);
    const options = { value: initial(item), choices, hint: hint ?? TARGET_HINT };
    const answer = await ask(question(nameOf(item)), options);
    if (answer || (clears && answer === "")) decide(verb, item, answer, done);
  };
}

async function addTerm(typed) {
  const hint = `Write a subheading as heading > subheading. ${MARKUP_HINT}`;
  const name = typed || (await ask("Add a term", { hint }));
  if (!name) return;
  let keysBefore = keysPressed;
  let added = await decide("accept", { name }, "", `Added “${name}”`);
  if (!added) {
    const phrase = await ask(`Which words of the book stand for “${name}”?`);
    keysBefore = keysPressed;
    added = phrase && (await decide("phrases", { name }, phrase, `Added “${name}”`));
  }
  if (!added) return;
  const { found } = await request(`details?${new URLSearchParams({ name })}`);
  // An author who has gone on meanwhile must not have another entry put under the keys.
  if (keysPressed !== keysBefore) return;
  lastChosen.index = found;
  showTab("index");
}

const ENTRY_COMMANDS = [
  { keys: ["a"], label: "Accept", help: "Accept, and keep it for good", applies: () => tab !== "decisions", run: accept },
  {
    keys: ["x", "Delete"],
    label: "Reject",
    applies: () => tab === "index" || tab === "next",
    run: (item) => dismiss({ type: "heading", verb: "reject", name: item.name }, `Removed ${nameOf(item)}`),
  },
  {
    keys: ["x", "Delete"],
    label: "Take back",
    help: "Take back, in Decisions",
    applies: () => tab === "decisions",
    run: ({ decision }) => dismiss({ type: "withdraw", decision }, "Taken back"),
  },
  {
    keys: ["r"],
    label: "Rename",
    applies: () => tab === "index" || tab === "next",
    run: asking("rename", (name) => `Rename ${name}`, {
      done: "Renamed",
      initial: (item) => item.spelling ?? item.name,
      hint: MARKUP_HINT,
      clears: true,
    }),
  },
  {
    keys: ["m"],
    label: "Merge",
    help: "Merge into another",
    applies: () => tab === "index" || tab === "next",
    run: asking("merge", (name) => `Merge ${name} into…`, { done: "Merged", isTarget: true }),
  },
  {
    keys: ["n"],
    label: "Nest",
    help: "Nest under another",
    applies: () => tab === "index" || tab === "next",
    run: asking("under", (name) => `Move ${name} under…`, { done: "Moved", isTarget: true, clears: true }),
  },
  {
    keys: ["s"],
    label: "See",
    help: "Send its readers to another",
    applies: () => tab === "index" || tab === "next",
    run: asking("see", (name) => `${name}, see… (its locators move there)`, { done: "Referred", isTarget: true }),
  },
  {
    keys: ["c"],
    label: "See also",
    applies: inIndex,
    run: asking("see-also", (name) => `${name}, see also…`, { done: "Referred", isTarget: true }),
  },
  {
    keys: ["f"],
    label: "See from",
    help: "Lead here from another name",
    applies: inIndex,
    run: asking("see-from", (name) => `Which other name should lead to ${name}?`, {
      done: "Referred",
      hint: MARKUP_HINT,
    }),
  },
  {
    keys: ["p"],
    label: "Phrase",
    help: "Add a phrase that stands for it",
    applies: inIndex,
    run: asking("phrases", (name) => `Which other words of the book stand for ${name}?`, {
      done: "Phrase added",
      hint: "Its discussions become locators of this entry.",
    }),
  },
  {
    keys: ["w"],
    label: "Section",
    help: "Add a whole section",
    applies: inIndex,
    run: asking("sections", (name) => `Which section is wholly about ${name}?`, {
      done: "Section added",
      hint: "Give its title. The section becomes a range.",
    }),
  },
  {
    keys: ["o"],
    label: "Sort as",
    applies: inIndex,
    run: asking("sort", (name) => `File ${name} as…`, {
      done: "Filed",
      hint: "Leave it empty for the usual order.",
      clears: true,
    }),
  },
];

function onPassage(verb, message) {
  return ({ place, length }) =>
    send({ type: "passage", verb, name: shown.name, reading: shown.reading, place, length }, message);
}

const PASSAGE_COMMANDS = [
  { keys: ["a"], label: "Add", applies: (one) => !one.locator, run: onPassage("add-locator", "Locator added") },
  { keys: ["x", "Delete"], label: "Drop", applies: (one) => one.locator, run: onPassage("drop-locator", "Locator dropped") },
  { keys: ["b"], label: "Bold", applies: (one) => !one.bold, run: onPassage("bold-locator", "Now bold") },
  { keys: ["b"], label: "Plain", help: "Plain, if it is bold", applies: (one) => one.bold, run: onPassage("plain-locator", "Now plain") },
  { keys: ["L"], label: "Leave out section", applies: () => true, run: onPassage("leave-out", "Section left out") },
];

function nudgeSize(factor) {
  if ($("size").disabled) return;
  const size = Number($("size-value").value);
  resize(Math.max(1, size + Math.sign(factor) * Math.max(1, Math.round(size * Math.abs(factor)))));
}

function resize(size) {
  $("size-value").value = size;
  send({ type: "size", size });
}

const undo = (redo) => send({ type: "undo", redo }, state[redo ? "canRedo" : "canUndo"] && (redo ? "Redone" : "Undone"));

const INDEX_COMMANDS = [
  { keys: ["+", "i"], label: "Add a term", run: () => addTerm() },
  { keys: ["u"], label: "Undo", run: () => undo(false) },
  { keys: ["U"], label: "Redo", run: () => undo(true) },
  { keys: ["["], label: "Fewer headings", run: () => nudgeSize(-0.1) },
  { keys: ["]"], label: "More headings", run: () => nudgeSize(0.1) },
];

const move = (by) => () => (card < 0 ? step(by) : chooseCard(Math.max(card + by, 0)));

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
  ...Object.entries(TABS).map(([name, { label }], at) => ({ keys: [`${at + 1}`], label, run: () => showTab(name) })),
  { keys: ["?"], label: "These keys", run: showKeys },
];

function commandButtons() {
  const { item } = selected;
  const commands = ENTRY_COMMANDS.filter(({ applies }) => applies());
  // The details lag a moment behind the list.
  const click = (run) => () => selected?.item.name === item.name && run(item);
  return commands.map(({ label, keys, run }) => button(label, keys[0], click(run)));
}

function commandFor(key) {
  const inPassages = card >= 0 && inIndex();
  // Until the chosen entry's passages have arrived, those on show are another's.
  const subject = inPassages ? shown.name === selected.item.name && cards[card].passage : selected?.item;
  const onSubject = subject ? (inPassages ? PASSAGE_COMMANDS : ENTRY_COMMANDS) : [];
  const editing = [...onSubject.filter(({ applies }) => applies(subject)), ...INDEX_COMMANDS];
  const command = [...MOVES, ...(readOnly ? [] : editing)].find(({ keys }) => keys.includes(key));
  return command && (() => command.run(subject));
}
