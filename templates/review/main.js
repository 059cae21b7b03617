// Saving, following edits made elsewhere, and the page's own controls.

const POLL_MILLISECONDS = 1500;
let queue = Promise.resolve();
let pending = 0;
let keysPressed = 0;

/** Changes are sent one at a time, in the order made. Resolves to whether it was saved. */
function send(action, message) {
  pending++;
  renderStatus();
  const options = { method: "POST", referrerPolicy: "same-origin", body: JSON.stringify(action) };
  queue = queue.then(async () => {
    const answer = await request("action", options).catch((error) => toast(error.message, true));
    pending--;
    if (answer && message) toast(message);
    render(answer ?? state);
    return Boolean(answer);
  });
  return queue;
}

async function poll() {
  try {
    const news = pending || document.hidden ? {} : await request(`state?known=${state.version}`);
    if (news.version > state.version) render(news);
    else renderBanner();
  } catch (error) {
    Object.assign($("banner"), { textContent: error.message, hidden: false });
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

function render(news) {
  state = news;
  $("title").textContent = state.title;
  $("undo").disabled = !state.canUndo;
  $("redo").disabled = !state.canRedo;
  $("freeze").ariaPressed = String(state.frozen);
  $("freeze").textContent = state.frozen ? "Frozen" : "Freeze";
  $("size").disabled = state.frozen || state.sizeFixed;
  if (!pending) {
    $("size").max = Math.max(3 * state.suggestedSize, 2 * state.size);
    $("size").value = $("size-value").value = state.size;
  }
  renderStatus();
  renderBanner();
  renderList();
}

function renderStatus() {
  const saved = readOnly ? "A read-only copy" : pending ? "Saving…" : `Saved in ${state.file}`;
  $("status").textContent = `${counted(mainEntries().length, "heading")} · ${saved}`;
}

function renderBanner() {
  const stale = state.decisions.filter(({ problem }) => problem).length;
  const verb = stale === 1 ? "applies" : "apply";
  $("banner").textContent = `${counted(stale, "decision")} no longer ${verb}. See the Decisions tab (4).`;
  $("banner").hidden = !stale;
}

function onSearchKey(event) {
  if (!["Enter", "Escape", "ArrowDown"].includes(event.key) || event.isComposing) return;
  event.preventDefault();
  const typed = $("search").value.trim();
  $("list").focus();
  if (event.key === "Enter" && !rows.length && typed && inIndex() && !readOnly) addTerm(typed);
  if (event.key === "Escape") clearSearch();
}

function clearSearch() {
  $("search").value = "";
  filterList();
  selected?.scrollIntoView({ block: "center" });
}

document.addEventListener("keydown", (event) => {
  keysPressed++;
  if (event.target === $("search")) return onSearchKey(event);
  if (document.querySelector("dialog[open]")) return;
  if (event.target === $("size") && event.key.length > 1) return;
  if (event.key === "Escape" && card < 0) return clearSearch();
  // AltGr, which some keyboards need for [ and ], reads as Control and Alt.
  const shortcut = (event.ctrlKey && !event.altKey) || event.metaKey || (event.altKey && event.key.length > 1);
  const undoKey = event.key.toLowerCase() === "z" && (event.shiftKey ? "U" : "u");
  const run = commandFor(shortcut ? undoKey : event.key);
  if (!run) return;
  event.preventDefault();
  run();
});

$("list").onclick = (event) => {
  const row = event.target.closest(".row");
  chooseCard(-1);
  if (row) select(row);
};
$("search").oninput = () => {
  const query = folded($("search").value.trim());
  filterList();
  const best = (test) => rows.find(({ words }) => test(words));
  if (query) select(best((words) => words.startsWith(query)) ?? best((words) => words.includes(query)));
};
$("size").oninput = () => ($("size-value").value = $("size").value);
$("size").onchange = () => resize(Number($("size").value));
$("size").onpointerup = () => setTimeout(() => $("list").focus());
$("add").onclick = () => addTerm();
$("undo").onclick = () => undo(false);
$("redo").onclick = () => undo(true);
$("freeze").onclick = () => send({ type: "freeze", on: !state.frozen }, state.frozen ? "Thawed" : "Frozen");
$("help").onclick = showKeys;
$("keys").onclick = () => $("keys").close();

document.body.classList.toggle("read-only", readOnly);
render(state);
$("list").focus();
if (!readOnly) setTimeout(poll, POLL_MILLISECONDS);
