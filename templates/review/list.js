// The left half: the index and the other lists. Only blocks that changed are built again.

const TABS = {
  index: { label: "Index", count: () => mainEntries().length, blocks: indexBlocks, none: "The index is empty." },
  next: {
    label: "Next best",
    count: () => state.nextBest.length,
    blocks: () => state.nextBest.map((row) => [row, termBlock]),
    none: "No other terms are waiting.",
  },
  removed: {
    label: "Removed",
    count: () => state.removed.length,
    blocks: () => state.removed.map((row) => [row, termBlock]),
    none: "Terms that you reject are listed here.",
  },
  decisions: {
    label: "Decisions",
    count: () => state.decisions.length,
    blocks: () => state.decisions.map((row) => [row, decisionBlock]),
    none: "Your decisions are listed here.",
  },
};
let tab = "index";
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
  const row = make("div.row", { id, role: "option", item, key, words: folded(words) }, children);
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
  const heading = make("span.heading", {}, styled(term.heading));
  return make("div", {}, makeRow(term, term.name, term.name, heading, count));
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
    ...Object.entries(TABS).map(([name, { label, count }]) => {
      const properties = { role: "tab", ariaSelected: String(name === tab), onclick: () => showTab(name) };
      return make("button", properties, label, make("small", {}, count().toLocaleString("en")));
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

/** Apply the search, and keep the selection on its entry or else at its position. */
function filterList(position = 0) {
  const query = folded($("search").value.trim());
  rows = [];
  for (const block of blocks.values()) {
    const hidden = Boolean(query) && !block.rows.some((row) => row.words.includes(query));
    if (block.hidden !== hidden) block.hidden = hidden;
    if (!hidden) rows.push(...block.rows.filter((row) => !row.parentNode.closest(".leaving")));
  }
  const offer = tab === "index" && !readOnly ? " Press Enter to add it." : "";
  nothing.textContent = query ? `Nothing matches.${offer}` : TABS[tab].none;
  nothing.hidden = rows.length > 0;
  $("letters").hidden = Boolean(query);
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

/** Take the chosen row out of sight before the server has answered. */
function dismissSelected() {
  const [block, position] = [selected.parentNode, rows.indexOf(selected)];
  block.classList.add("leaving");
  filterList(position);
  return () => {
    block.classList.remove("leaving");
    filterList(rows.indexOf(selected));
  };
}

function showTab(name) {
  tab = name;
  rows = [];
  $("search").value = "";
  renderList();
  $("list").focus();
}
