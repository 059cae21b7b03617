// Saving, following edits made elsewhere, and the page's own controls.

const POLL_MILLISECONDS = 1500;
let queue = Promise.resolve();
let pending = 0;
let keysPressed = 0;

/** Changes are sent one at a time, in the order made. Resolves to whether it was saved. */
function send(action) {
  pending++;
  renderStatus();
  const options = { method: "POST", referrerPolicy: "same-origin", body: JSON.stringify(action) };
  queue = queue.then(async () => {
    const answer = await request("action", options).catch((error) => toast(error.message, true));
    pending--;
    if (answer) {
      const { done, changes } = answer.report;
      toast(`${done}.${changes.length ? "" : " The index is as it was."}`, false, changes);
    }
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
  renderProgress();
  renderList();
}

function renderStatus() {
  const saved = readOnly ? "A read-only copy" : pending ? "Saving…" : `Saved in ${state.file}`;
  $("list").ariaBusy = String(pending > 0);
  $("status").textContent = `${counted(mainEntries().length, "heading")} · ${saved}`;
}

function renderBanner() {
  const stale = state.decisions.filter(({ problem }) => problem).length;
  const verb = stale === 1 ? "applies" : "apply";
  $("banner").textContent = `${counted(stale, "decision")} no longer ${verb}. See the Decisions tab (4).`;
  $("banner").hidden = !stale;
}

$("list").onclick = (event) => {
  const row = event.target.closest(".row");
  chooseCard(-1);
  if (!row) return;
  const [from, to] = [selected, row].map((one) => rows.indexOf(one)).sort((one, other) => one - other);
  const adding = !readOnly && (event.ctrlKey || event.metaKey);
  if (adding && !marked.size && row !== selected) mark(true);
  select(row);
  if (adding) return mark();
  if (!event.shiftKey || readOnly) return unmarkAll();
  for (const { key } of rows.slice(from, to + 1)) marked.add(key);
  renderMarks();
};
$("search").oninput = () => {
  if (tab === "text") return searchText();
  const query = wordsOf($("search").value);
  filterList();
  const better = (best, row) => (rowMisfit(row, query) < rowMisfit(best, query) ? row : best);
  if (query.length && rows.length) select(rows.reduce(better));
};
$("size").oninput = () => ($("size-value").value = $("size").value);
$("size").onchange = () => resize(Number($("size").value));
$("size").onpointerup = () => setTimeout(() => $("list").focus());
$("add").onclick = () => addTerm();
$("undo").onclick = () => undo(false);
$("redo").onclick = () => undo(true);
$("freeze").onclick = () => send({ type: "freeze", on: !state.frozen });
$("help").onclick = showKeys;
$("keys").onclick = () => $("keys").close();

document.body.classList.toggle("read-only", readOnly);
render(state);
$("list").focus();
if (!readOnly) setTimeout(poll, POLL_MILLISECONDS);
