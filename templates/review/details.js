// The right half: why the chosen entry is there, where the book discusses it, and its passages.

let shown = null;
let cards = [];
let card = -1;
const markedCards = new Set();
const cardKey = ({ place, subheading }) => `${place} ${subheading}`;
let latestDetails = 0;
let reasonsOpen = false;

async function showDetails(moved) {
  const [item, ticket] = [selected?.item, ++latestDetails];
  if (moved) chooseCard(-1);
  if (moved && markedCards.size) unmarkAll();
  $("details").ariaBusy = "true";
  await drawDetails(item, () => ticket === latestDetails);
  if (ticket === latestDetails) $("details").ariaBusy = "false";
}

async function drawDetails(item, isCurrent) {
  if (!item || item.decision) {
    [shown, cards] = [null, []];
    $("details").replaceChildren(...(item ? decisionDetails(item.decision) : []));
    return;
  }
  // While a key is held down, only the entry at which it stops is asked for.
  await new Promise((resolve) => setTimeout(resolve, 15));
  if (!isCurrent()) return;
  if (tab === "text") {
    [shown, cards] = [null, []];
    return showText(item, isCurrent);
  }
  const route = `details?${new URLSearchParams({ name: item.name })}`;
  const details = storedDetails?.get(item.name) ?? (await request(route).catch(() => null));
  if (!isCurrent() || !details) return;
  const another = shown?.name !== item.name;
  const place = !another && String(cards[card]?.passage.place);
  shown = { ...details, name: item.name };
  cards = details.passages.map(passageCard);
  $("details").replaceChildren(...entryDetails(item, details).flat().filter(Boolean));
  renderMarks();
  if (another) $("details").scrollTop = 0;
  const same = cards.findIndex((other) => String(other.passage.place) === place);
  chooseCard(same < 0 ? card : same);
}

function decisionDetails([kind, name, value]) {
  return [
    make("h2", {}, name),
    make("p.faint", {}, value ? `${kind}: ${value}` : kind),
    make("div.actions", {}, commandButtons()),
  ];
}

function entryDetails(item, details) {
  const [locators, others] = [true, false].map((is) => cards.filter((one) => one.passage.locator === is));
  const variants = details.variants.map(([text, count]) => `${text} (${count})`).join(", ");
  const reasons = [...details.reasons, variants && `Variants: ${variants}`].filter(Boolean);
  const ontoggle = (event) => (reasonsOpen = event.target.open);
  const unshown = details.mentions - others.length;
  return [
    make("h2", {}, inIndex() && make("span.faint", {}, details.above), styled(item.heading)),
    item.question ? questionBox(item) : make("p", {}, details.summary),
    reasons.length > 0 &&
      make(
        "details",
        { open: reasonsOpen, ontoggle },
        make("summary", {}, details.rank ? `Rank ${details.rank}` : "Variants"),
        make("ul", {}, reasons.map((reason) => make("li", {}, reason))),
      ),
    make("div.actions", {}, commandButtons()),
    chips(item, details),
    make("h3", {}, "In the book"),
    strip(details, locators),
    locators.length > 0 && make("h3", {}, details.included ? "Locators" : "Locators that it would have"),
    locators,
    others.length > 0 && make("h3", {}, "Other mentions"),
    others,
    unshown > 0 && make("p.faint", {}, `And ${counted(unshown, "more mention")}.`),
  ];
}

function chips(item, details) {
  const chip = (text, onclick) =>
    make("span.chip", {}, text, make("button.editing", { onclick, ariaLabel: `Take back: ${text}` }, "×"));
  const decided = details.decisions.filter(([kind, name]) => kind !== "see-also" || name !== item.name);
  const all = [
    ...decided.map((decision) => {
      const [kind, name, value] = decision;
      const text = [name !== item.name && name, kind, value].filter(Boolean).join(" · ");
      return chip(text, () => send({ type: "withdraw", decision }));
    }),
    ...(item.targets ?? []).map((target) =>
      chip(`see also · ${target}`, () => decide("drop-see-also", item, target)),
    ),
  ];
  return all.length > 0 && make("div.chips", {}, all);
}

function strip(details, locators) {
  const placed = (element, from, to) => {
    element.style.left = `${100 * from}%`;
    if (to) element.style.width = `${100 * (to - from)}%`;
    return element;
  };
  const most = Math.max(3, ...details.density.map(([, count]) => count));
  return make(
    "div.strip",
    { role: "group", ariaLabel: "Where the book has this term" },
    state.chapters.map(([start, title], number) => {
      const end = state.chapters[number + 1]?.[0] ?? 1;
      const label = end - start > 0.05 && title;
      return end - start > 0.015 && placed(make("div.chapter", { title }, label), start, end);
    }),
    details.density.map(([at, count]) => {
      const bar = placed(make("div.density"), at);
      bar.style.height = `${4 + 22 * (count / most)}px`;
      return bar;
    }),
    locators.map((one) => {
      const { at, until, bold, section } = one.passage;
      const properties = { title: section, tabIndex: -1, onclick: () => chooseCard(cards.indexOf(one)) };
      return placed(make(bold ? "button.pin.bold" : "button.pin", properties), at, until);
    }),
  );
}

function passageCard(passage, number) {
  const [before, term, after] = passage.excerpt;
  const notes = [
    passage.subheading && `under “${passage.subheading}”`,
    passage.bold && "bold",
    passage.until && "range",
    (passage.page || !passage.label.startsWith(passage.section)) && passage.section,
  ];
  const doubted = selected.item.unsure?.some(([place]) => passage.locator && String(place) === String(passage.place));
  const onclick = (event) => {
    chooseCard(number);
    if (!readOnly && (event.ctrlKey || event.metaKey)) mark();
  };
  const source = make("span", { title: passage.source }, passage.source.split(/[\\/]/).pop());
  const goesOn = passage.goesOn && make("span.faint", {}, ` · ${passage.goesOn}`);
  const actions = PASSAGE_COMMANDS.filter(({ applies }) => inIndex() && applies(passage));
  return make(
    passage.locator ? "article.passage.locator" : "article.passage",
    { passage, onclick },
    make(
      "div.where",
      {},
      make("strong", {}, passage.page ? `p. ${passage.page}` : passage.label),
      doubted && make("span.doubted", {}, "doubted"),
      make("span", {}, notes.filter(Boolean).join(" · ")),
      source,
    ),
    make("blockquote", { lang: state.language }, before, make("mark", {}, term), after, goesOn),
    make("div.why", {}, passage.why),
    make("div.on-passage", {}, actions.map(({ label, keys, run }) => button(label, keys[0], () => run([passage])))),
  );
}

const chosenPassages = () =>
  cards.map(({ passage }) => passage).filter((one, at) => (markedCards.size ? markedCards.has(cardKey(one)) : at === card));

/** -1 gives the keys back to the list. */
function chooseCard(number) {
  cards[card]?.removeAttribute("aria-current");
  card = Math.min(number, cards.length - 1);
  if (card < 0) return void (markedCards.size && unmarkAll());
  cards[card].ariaCurrent = "true";
  cards[card].scrollIntoView({ block: "nearest" });
}
