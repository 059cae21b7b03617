// The left half: the index and the other lists. Only blocks that changed are built again.

const TABS = {
  queue: {
    key: "0",
    label: "Queue",
    count: () => state.doubts.length,
    blocks: () => queueBlocks(),
    none: "No doubts are left. Read through the index, and see what the next best terms add.",
  },
  index: { key: "1", label: "Index", count: () => mainEntries().length, blocks: indexBlocks, none: "The index is empty." },
  next: {
    key: "2",
    label: "Next best",
    count: () => state.nextBest.length,
    blocks: () => state.nextBest.map((row) => [row, termBlock]),
    none: "No other terms are waiting.",
  },
  removed: {
    key: "3",
    label: "Removed",
    count: () => state.removed.length,
    blocks: () => state.removed.map((row) => [row, termBlock]),
    none: "Terms that you reject are listed here.",
  },
  decisions: {
    key: "4",
    label: "Decisions",
    count: () => state.decisions.length,
    blocks: () => state.decisions.map((row) => [row, decisionBlock]),
    none: "Your decisions are listed here.",
  },
  ...(readOnly ? {} : { text: { key: "5", label: "Text", blocks: () => textBlocks(), none: "The book has no text." } }),
};
let tab = state.doubts.length && !readOnly ? "queue" : "index";
/** The keys of the rows that are selected together. */
const marked = new Set();
let blocks = new Map();
let rows = [];
let selected = null;
let rowCount = 0;
const lastChosen = {};
const nothing = make("p.empty");

const mainEntries = () => state.indexes.flatMap((index) => index.groups.flatMap((group) => group.entries));
const withSubentries = (entry) => [entry, ...(entry.subentries ?? []).flatMap(withSubentries)];

function indexBlocks() {
  return state.indexes.flatMap(({ title, groups }) => [
    ...(state.indexes.length > 1 ? [[{ title }, () => make("h2", {}, title)]] : []),
    ...groups.flatMap(({ letter, entries }) => [
      [{ title, letter }, () => make("h3", { letter }, letter)],
      ...entries.map((entry) => [entry, entryBlock]),
    ]),
  ]);
}

function makeRow(item, key, words, ...children) {
  const id = `row-${++rowCount}`;
  const row = make("div.row", { id, role: "option", item, key, words: wordsOf(words), shown: wordsOf(plain(item.heading)) }, children);
  row.classList.toggle("kept", Boolean(item.kept));
  row.classList.toggle("own", Boolean(item.own && !item.kept));
  return row;
}

function entryBlock(entry) {
  const locators = (entry.locators ?? []).map(([before, label, bold]) => [
    before,
    bold ? make("b", {}, styled(label)) : styled(label),
  ]);
  const references = (entry.references ?? []).map(([word, targets]) => [
    ". ",
    make("i", {}, word[0].toUpperCase() + word.slice(1)),
    targets.map((target, position) => [position ? "; " : " ", styled(target)]),
  ]);
  const heading = make("span.heading", {}, styled(entry.heading));
  return make(
    entry.runIn ? "div.run-in" : "div",
    { lang: state.language },
    makeRow(entry, entry.name, entry.now, heading, make("span.locators", {}, locators), references),
    entry.subentries && make("div.subentries", {}, entry.subentries.map(entryBlock)),
  );
}

function termBlock(term) {
  const count = term.count && make("span.locators", {}, ` ${counted(term.count, "mention")}`);
  const twin = term.twin && make("span.locators", {}, ` or ${term.twin}`);
  const heading = make("span.heading", {}, styled(term.heading));
  return make("div", {}, makeRow(term, term.name, term.name, heading, count, twin));
}

function decisionBlock({ decision, problem }) {
  const [kind, name, value] = decision;
  const parts = [make("span.kind", {}, kind), name, value && ` → ${value}`];
  const warning = problem && make("span.problem", {}, `Does not apply: ${problem}.`);
  const item = { name, decision };
  return make("div", {}, makeRow(item, JSON.stringify(decision), decision.join(" "), parts, warning));
}

function renderList() {
  const [old, list] = [blocks, $("list")];
  const position = rows.indexOf(selected);
  blocks = new Map();
  for (const [item, build] of TABS[tab].blocks()) {
    const key = JSON.stringify(item);
    const block = old.get(key) ?? build(item);
    block.rows ??= [...block.querySelectorAll(".row")];
    blocks.set(key, block);
  }
  for (const [key, block] of old) if (!blocks.has(key)) block.remove();
  let next = list.firstChild;
  for (const block of [...blocks.values(), nothing]) {
    if (block === next) next = next.nextSibling;
    else list.insertBefore(block, next);
  }
  renderTabs();
  filterList(position);
}

function renderTabs() {
  $("tabs").replaceChildren(
    ...Object.entries(TABS).map(([name, { label, count, key }]) => {
      const properties = { role: "tab", ariaSelected: String(name === tab), title: `Key ${key}`, onclick: () => showTab(name) };
      return make("button", properties, label, count && make("small", {}, count().toLocaleString("en")));
    }),
  );
  $("letters").replaceChildren(
    ...[...blocks.values()].filter((block) => block.letter).map((block) => {
      const onclick = () => {
        select(block.nextSibling.rows[0]);
        block.scrollIntoView();
      };
      return make("button", { onclick, tabIndex: -1 }, [...block.letter].length > 2 ? "#" : block.letter);
    }),
  );
}

// Maths is found by its TeX and as it prints.
const rowMisfit = (row, query) => Math.min(misfit(row.words, query), misfit(row.shown, query) + 2);

/** Apply the search, and keep the selection on its entry or else at its position. */
function filterList(position = 0) {
  const query = tab === "text" ? [] : wordsOf($("search").value);
  rows = [];
  for (const block of blocks.values()) {
    const hidden = query.length > 0 && block.rows.every((row) => rowMisfit(row, query) === Infinity);
    if (block.hidden !== hidden) block.hidden = hidden;
    if (!hidden) rows.push(...block.rows.filter((row) => !row.parentNode.closest(".leaving")));
  }
  const offer = tab === "index" && !readOnly ? " Press Enter to add it." : "";
  nothing.textContent = $("search").value.trim() ? `Nothing matches.${offer}` : TABS[tab].none;
  nothing.hidden = rows.length > 0;
  $("letters").hidden = query.length > 0;
  renderMarks();
  const same = rows.find((row) => row.key === lastChosen[tab]);
  select(same ?? rows[Math.min(Math.max(position, 0), rows.length - 1)]);
}

function select(row) {
  const moved = row?.key !== selected?.key;
  selected?.removeAttribute("aria-selected");
  const rebuilt = row !== selected;
  selected = row ?? null;
  if (row) {
    row.ariaSelected = "true";
    lastChosen[tab] = row.key;
    $("list").setAttribute("aria-activedescendant", row.id);
    if (rebuilt) row.scrollIntoView({ block: "nearest" });
  }
  showDetails(moved);
}

function step(by) {
  select(rows[Math.min(Math.max(rows.indexOf(selected) + by, 0), rows.length - 1)]);
}

/** Take the chosen rows out of sight before the server has answered. */
function dismissSelected() {
  const chosen = chosenRows();
  const [leaving, position] = [chosen.map((row) => row.parentNode), rows.indexOf(chosen[0])];
  marked.clear();
  for (const block of leaving) block.classList.add("leaving");
  filterList(position);
  return () => {
    for (const block of leaving) block.classList.remove("leaving");
    filterList(rows.indexOf(selected));
  };
}

const chosenRows = () => (marked.size ? rows.filter((row) => marked.has(row.key)) : selected ? [selected] : []);
const chosenItems = () => chosenRows().map((row) => row.item);

/** Add the current row or passage to the selection; without `on`, take it out if it is in. */
function mark(on) {
  const [set, key] = card < 0 ? [marked, selected?.key] : [markedCards, cardKey(cards[card].passage)];
  if (key && (on || !set.delete(key))) set.add(key);
  renderMarks();
}

function markAll() {
  const query = tab === "text" ? [] : wordsOf($("search").value);
  if (card >= 0) for (const { passage } of cards) markedCards.add(cardKey(passage));
  else for (const row of rows) if (!query.length || rowMisfit(row, query) < Infinity) marked.add(row.key);
  renderMarks();
}

function unmarkAll() {
  marked.clear();
  markedCards.clear();
  renderMarks();
}

/** A row that a search hides leaves the selection, so that no key acts on what is out of sight. */
function renderMarks() {
  const listed = new Set(marked.size ? rows.map((row) => row.key) : []);
  for (const key of marked) if (!listed.has(key)) marked.delete(key);
  for (const row of rows) row.classList.toggle("marked", marked.has(row.key));
  for (const one of cards) one.classList.toggle("marked", markedCards.has(cardKey(one.passage)));
  const count = markedCards.size || marked.size;
  $("selection").hidden = !count;
  if (!count) return;
  const [commands, chosen] = markedCards.size ? [PASSAGE_COMMANDS, chosenPassages] : [ENTRY_COMMANDS, chosenItems];
  const buttons = fitting(commands, chosen()).map(({ label, keys, run }) => button(label, keys[0], () => run(chosen())));
  $("selection").replaceChildren(make("strong", {}, `${count} selected`), ...buttons, button("Clear", "Esc", unmarkAll));
}

function clearSearch() {
  $("search").value = "";
  if (tab === "text") return searchText();
  filterList();
  selected?.scrollIntoView({ block: "center" });
}

function showTab(name) {
  tab = name;
  [rows, found, shownText] = [[], null, null];
  unmarkAll();
  chooseCard(-1);
  $("search").value = "";
  $("search").placeholder = `Search ${name === "text" ? "the text" : "headings"}  ( / )`;
  renderList();
  $("list").focus();
}
