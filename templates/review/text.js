// The Text tab: read or search the book, and index any words of it.

let found = null;
let latestSearch = 0;
let shownText = null;

function textBlocks() {
  if (!found) return state.contents.map((one) => [one, sectionBlock]);
  const more = () => make("p.empty", {}, "The book has more. Type more words to narrow the search.");
  return [...found.hits.map((hit) => [hit, hitBlock]), ...(found.more ? [["more", more]] : [])];
}

function sectionBlock(section) {
  const row = makeRow(section, `section ${section.section}`, "", section.title);
  row.style.marginLeft = `${18 * section.depth}px`;
  return make("div", {}, row);
}

function hitBlock(hit) {
  const [before, term, after] = hit.excerpt;
  const words = [make("span.kind", {}, hit.title), before, make("mark", {}, term), after];
  return make("div.hit", {}, makeRow(hit, `hit ${hit.place}`, "", words));
}

async function searchText() {
  const [text, ticket] = [$("search").value.trim(), ++latestSearch];
  const answer = text ? await request(`search?${new URLSearchParams({ text })}`).catch(() => null) : null;
  if (ticket !== latestSearch || tab !== "text") return;
  found = answer;
  if (found) rows = [];
  renderList();
}

/** Open the text at one of an entry's passages. */
function readInContext({ sectionNumber, section, place, length, excerpt }) {
  const { reading } = shown;
  showTab("text");
  found = { reading, hits: [{ section: sectionNumber, title: section, place, length, excerpt }] };
  renderList();
}

async function showText(item, isCurrent) {
  const answer = await request(`section?number=${item.section}`).catch(() => null);
  if (!isCurrent() || !answer) return;
  const another = shownText?.key !== selected.key;
  shownText = { reading: answer.reading, key: selected.key };
  const hint = make("span.faint", {}, "Select any words, and index them under a heading.");
  const index = button("Index the selection", "a", indexSelection);
  index.onmousedown = (event) => event.preventDefault();
  const paragraphs = answer.paragraphs.map((one) => paragraphBlock(one, item));
  $("details").replaceChildren(make("div.reading-bar", {}, index, hint), ...paragraphs);
  if (!another) return;
  $("details").scrollTop = 0;
  $("details").querySelector("mark")?.scrollIntoView({ block: "center" });
}

function paragraphBlock({ number, text, isTitle, headings }, { place, length }) {
  // The server counts code points, where JavaScript counts halves of some.
  const part = (from, to) => [...text].slice(from, to).join("");
  const end = place?.[0] === number && place[1];
  const words = end ? [part(0, end - length), make("mark", {}, part(end - length, end)), part(end)] : text;
  const prose = make(isTitle ? "h2.prose" : "p.prose", { number, lang: state.language }, words);
  return make("div.paragraph", {}, prose, make("div.chips", {}, headings.map((one) => make("span.chip", {}, one))));
}

/** The selected words, as far as they lie in one paragraph; or else the chosen search result. */
function selectedWords() {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  for (const prose of range ? $("details").querySelectorAll(".prose") : []) {
    if (!range.intersectsNode(prose)) continue;
    const upTo = (node, offset) => {
      const before = document.createRange();
      before.selectNodeContents(prose);
      before.setEnd(node, offset);
      return before.toString();
    };
    const start = prose.contains(range.startContainer) ? upTo(range.startContainer, range.startOffset).length : 0;
    const whole = (prose.contains(range.endContainer) ? upTo(range.endContainer, range.endOffset) : prose.textContent).trimEnd();
    const text = whole.slice(start).trim();
    if (text) return { text, words: [[prose.number, [...whole].length], [...text].length], reading: shownText.reading };
  }
  const hit = selected?.item;
  return hit?.place && { text: hit.excerpt[1], words: [hit.place, hit.length], reading: found.reading };
}

async function indexSelection() {
  const many = marked.size > 0 && found;
  const chosen = selectedWords();
  if (!chosen) return toast("Select some words of the text first.", true);
  const passages = many ? chosenItems().map(({ place, length }) => [place, length]) : [chosen.words];
  const value = chosen.text.split(" ").length <= 6 ? chosen.text.replace(/[\\*`$>]/g, "\\$&") : "";
  const name = await ask("Index this under…", { value, choices: headingChoices(), hint: TARGET_HINT });
  if (!name) return;
  unmarkAll();
  send({ type: "passages", verb: "index", name, reading: chosen.reading, passages });
}
