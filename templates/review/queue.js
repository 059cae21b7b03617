// The Queue tab: what bbi doubts most, each with a mend that one key carries out.

function queueBlocks() {
  const kinds = Map.groupBy(state.doubts, ({ kind }) => kind);
  return [...kinds].flatMap(([kind, doubts]) => [
    [{ kind, count: doubts.length }, () => make("h3", {}, kind, make("small", {}, doubts.length))],
    ...doubts.map((doubt) => [doubt, termBlock]),
  ]);
}

/** What `y` does about a doubt. Without `actions`, it asks for the full name. */
function mendFor({ kind, name, twin, unsure, all, reading }) {
  const onHeading = (verb, value) => ({ type: "heading", verb, name, value });
  if (twin) return { label: `Merge into “${twin}”`, actions: [onHeading("merge", twin)] };
  if (kind === "Weak lines") return { label: "Reject it", actions: [onHeading("reject")] };
  if (kind === "Names to complete") return { label: "Complete the name" };
  const drop = { type: "passages", verb: "drop-locator", name, reading, passages: unsure };
  if (!unsure.length) return { label: "It is done", actions: [onHeading("accept")] };
  return { label: `Drop ${counted(unsure.length, "doubted locator")}`, actions: [drop, ...(all ? [] : [onHeading("accept")])] };
}

function mend(doubts) {
  const actions = doubts.flatMap((doubt) => mendFor(doubt).actions ?? []);
  if (actions.length) dismiss(actions);
  else RENAME.run(doubts.slice(0, 1));
}

function questionBox(doubt) {
  const run = (command) => () => selected?.item.name === doubt.name && (unmarkAll(), command([doubt]));
  return make(
    "div.question",
    {},
    make("p", {}, doubt.question),
    make("div.actions", {}, button(mendFor(doubt).label, "y", run(mend)), button("Keep it as it is", "a", run(accept))),
  );
}

function renderProgress() {
  const settled = state.doubted - state.doubts.length;
  $("progress").hidden = !state.doubted;
  Object.assign($("progress-bar"), { max: state.doubted, value: settled });
  $("progress-text").textContent = `${settled} of ${counted(state.doubted, "doubt")} settled`;
}
