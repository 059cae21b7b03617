// What each key does. The buttons and the list of keys are made from these tables.

const MARKUP_HINT = "Write *italics*, `code` or $maths$.";
const TARGET_HINT = "OK takes the highlighted heading. With none highlighted (↑), it takes what you typed.";

const nameOf = (items) => (items.length > 1 ? `${items.length} entries` : `“${plain(items[0].heading)}”`);
const onEach = (verb, items, value) => items.map(({ name }) => ({ type: "heading", verb, name, value }));
const decide = (verb, item, value) => send(onEach(verb, [item], value)[0]);
const sendAll = (actions) => send({ type: "several", actions });
const inIndex = () => tab === "index" || tab === "queue";
const isTerm = () => inIndex() || tab === "next";
const headingChoices = (except = []) =>
  mainEntries()
    .flatMap(withSubentries)
    .filter(({ name }) => !except.includes(name))
    .map(({ now }) => now);

async function dismiss(actions) {
  const restore = dismissSelected();
  await sendAll(actions);
  restore();
}

function accept(items) {
  if (tab !== "index") return dismiss(onEach("accept", items));
  const chosen = chosenRows();
  for (const row of chosen) row.classList.add("kept");
  if (!marked.size) step(1);
  unmarkAll();
  const restore = () => chosen.forEach((row) => row.classList.toggle("kept", Boolean(row.item.kept)));
  sendAll(onEach("accept", items)).then((saved) => saved || restore());
}

/** A command that asks for a text, or with `isTarget` for another heading. */
function asking(verb, question, { initial = () => "", hint, isTarget = false, clears = false }) {
  return async (items) => {
    const choices = isTarget ? headingChoices(items.length > 1 ? [] : [items[0].name]) : [];
    const options = { value: initial(items[0]), choices, hint: hint ?? TARGET_HINT };
    const answer = await ask(question(nameOf(items)), options);
    if (!(answer || (clears && answer === ""))) return;
    const others = items.filter(({ now, name }) => items.length === 1 || (now ?? name) !== answer);
    unmarkAll();
    sendAll(onEach(verb, others, answer));
  };
}

async function addTerm(typed) {
  const hint = `Write a subheading as heading > subheading. ${MARKUP_HINT}`;
  const name = typed || (await ask("Add a term", { hint }));
  if (!name) return;
  let keysBefore = keysPressed;
  const added = await decide("add", { name }, "");
  const details = await request(`details?${new URLSearchParams({ name })}`).catch(() => null);
  if (!added && details && !details.included && !details.passages.length) {
    const phrase = await ask(`Which words of the book stand for “${name}”?`);
    keysBefore = keysPressed;
    if (!phrase || !(await decide("phrases", { name }, phrase))) return;
  }
  // An author who has gone on meanwhile must not have another entry put under the keys.
  if (keysPressed !== keysBefore || !details) return;
  lastChosen.index = details.found;
  showTab("index");
}

const RENAME = {
  keys: ["r"],
  label: "Rename",
  applies: isTerm,
  run: asking("rename", (name) => `Rename ${name}`, {
    initial: (item) => item.spelling ?? item.name,
    hint: MARKUP_HINT,
    clears: true,
  }),
};

// `many` commands act on all that is selected. The queue's question has buttons for `hidden` ones.
const ENTRY_COMMANDS = [
  {
    keys: ["y"],
    label: "Mend",
    help: "Mend as the queue proposes",
    many: true,
    hidden: true,
    applies: () => tab === "queue",
    run: mend,
  },
  {
    keys: ["a"],
    label: "Accept",
    help: "Accept, and keep it for good",
    many: true,
    applies: () => isTerm() || tab === "removed",
    run: accept,
  },
  {
    keys: ["a"],
    label: "Index",
    help: "Index the selected words, in Text",
    many: true,
    applies: () => tab === "text",
    run: indexSelection,
  },
  { keys: ["x", "Delete"], label: "Reject", many: true, applies: isTerm, run: (items) => dismiss(onEach("reject", items)) },
  {
    keys: ["x", "Delete"],
    label: "Take back",
    help: "Take back, in Decisions",
    many: true,
    applies: () => tab === "decisions",
    run: (items) => dismiss(items.map(({ decision }) => ({ type: "withdraw", decision }))),
  },
  RENAME,
  {
    keys: ["m"],
    label: "Merge",
    help: "Merge into another",
    many: true,
    applies: isTerm,
    run: asking("merge", (name) => `Merge ${name} into…`, { isTarget: true }),
  },
  {
    keys: ["n"],
    label: "Nest",
    help: "Nest under another",
    many: true,
    applies: isTerm,
    run: asking("under", (name) => `Move ${name} under…`, { isTarget: true, clears: true }),
  },
  {
    keys: ["s"],
    label: "See",
    help: "Send its readers to another",
    many: true,
    applies: isTerm,
    run: asking("see", (name) => `${name}, see… (its locators move there)`, { isTarget: true }),
  },
  {
    keys: ["c"],
    label: "See also",
    many: true,
    applies: inIndex,
    run: asking("see-also", (name) => `${name}, see also…`, { isTarget: true }),
  },
  {
    keys: ["f"],
    label: "See from",
    help: "Lead here from another name",
    applies: inIndex,
    run: asking("see-from", (name) => `Which other name should lead to ${name}?`, {
      hint: MARKUP_HINT,
    }),
  },
  {
    keys: ["p"],
    label: "Phrase",
    help: "Add a phrase that stands for it",
    applies: inIndex,
    run: asking("phrases", (name) => `Which other words of the book stand for ${name}?`, {
      hint: "Its discussions become locators of this entry.",
    }),
  },
  {
    keys: ["w"],
    label: "Section",
    help: "Add a whole section",
    applies: inIndex,
    run: asking("sections", (name) => `Which section is wholly about ${name}?`, {
      hint: "Give its title. The section becomes a range.",
    }),
  },
  {
    keys: ["o"],
    label: "Sort as",
    applies: inIndex,
    run: asking("sort", (name) => `File ${name} as…`, {
      hint: "Leave it empty for the usual order.",
      clears: true,
    }),
  },
];

function onPassages(verb, chosen, value, { name, reading } = shown) {
  const passages = chosen.map(({ place, length, subheading }) => [place, length, subheading]);
  unmarkAll();
  send({ type: "passages", verb, name, reading, passages, value });
}

async function give(chosen) {
  const entry = shown;
  const hint = "Write “> early life” for a subheading, “Tarn, John (the younger)” for a namesake, or “bank (river)” for another sense.";
  const value = await ask(`Whose or what ${chosen.length > 1 ? "are these passages" : "is this passage"}?`, {
    choices: headingChoices([entry.name]),
    hint,
  });
  if (value) onPassages("give", chosen, value.replace(/^>/, () => `${entry.name} >`), entry);
}

function passageCommand(keys, label, verb, applies, help) {
  return { keys, label, help, applies, many: true, run: (chosen) => onPassages(verb, chosen.filter(applies)) };
}

const PASSAGE_COMMANDS = [
  passageCommand(["a"], "Add", "add-locator", (one) => !one.locator),
  passageCommand(["x", "Delete"], "Drop", "drop-locator", (one) => one.locator),
  passageCommand(["b"], "Bold", "bold-locator", (one) => !one.bold),
  passageCommand(["b"], "Plain", "plain-locator", (one) => one.bold, "Plain, if it is bold"),
  { keys: ["t"], label: "Give to", help: "Give to a subheading, a namesake or a sense", many: true, applies: () => true, run: give },
  { keys: ["v"], label: "Read", help: "Read it in the text", applies: () => true, run: ([one]) => readInContext(one) },
  passageCommand(["L"], "Leave out section", "leave-out", () => true),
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

const undo = (redo) => send({ type: "undo", redo });

const INDEX_COMMANDS = [
  { keys: ["+", "i"], label: "Add a term", run: () => addTerm() },
  { keys: ["u"], label: "Undo", run: () => undo(false) },
  { keys: ["U"], label: "Redo", run: () => undo(true) },
  { keys: ["["], label: "Fewer headings", run: () => nudgeSize(-0.1) },
  { keys: ["]"], label: "More headings", run: () => nudgeSize(0.1) },
];
