// Asking for a heading, and the list of keys.

const MOST_CHOICES = 7;

/** Resolves to the answer, or to null. A choice is taken only if it is highlighted. */
function ask(label, { value = "", choices = [], hint = "" } = {}) {
  const [dialog, input] = [$("prompt"), $("prompt-input")];
  let [matches, active] = [[], -1];
  return new Promise((resolve) => {
    const finish = (answer) => {
      dialog.close();
      resolve(answer);
    };
    const show = () =>
      $("prompt-choices").replaceChildren(
        ...matches.map((choice, position) => {
          const ariaSelected = String(position === active);
          return make("div.row", { role: "option", ariaSelected, onclick: () => finish(choice) }, choice);
        }),
      );
    input.oninput = () => {
      const query = wordsOf(input.value);
      const fits = query.length ? choices.map((choice) => [misfit(wordsOf(choice), query), choice]) : [];
      const best = fits.filter(([ill]) => ill < Infinity).sort(([one], [other]) => one - other);
      matches = best.slice(0, MOST_CHOICES).map(([, choice]) => choice);
      // A text that was filled in beforehand is not given up for a longer heading.
      active = best[0]?.[0] < (input.value === value ? 2 : 2000) ? 0 : -1;
      show();
    };
    input.onkeydown = (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing || !(by || event.key === "Enter")) return;
      event.preventDefault();
      event.stopPropagation();
      if (!by) return finish(matches[active] ?? input.value.trim());
      active = Math.min(Math.max(active + by, -1), matches.length - 1);
      show();
    };
    $("prompt-ok").onclick = () => finish(matches[active] ?? input.value.trim());
    $("prompt-cancel").onclick = () => finish(null);
    dialog.oncancel = () => resolve(null);
    $("prompt-label").textContent = label;
    $("prompt-hint").textContent = hint;
    input.value = value;
    input.oninput();
    dialog.showModal();
    input.select();
  });
}

function showKeys() {
  const NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", " ": "Space" };
  const section = (title, commands) =>
    make(
      "section",
      {},
      make("h2", {}, title),
      commands
        .filter(({ label }) => label)
        .map(({ keys, label, help }) => {
          const spelled = keys.slice(0, 2).map((key) => NAMES[key] ?? key);
          return make("p", {}, make("kbd", {}, spelled.join("  ")), help ?? label);
        }),
    );
  const editing = [
    section("An entry", ENTRY_COMMANDS),
    section("A passage", PASSAGE_COMMANDS),
    section("Many at once", SELECTING),
    section("The index", INDEX_COMMANDS),
  ];
  $("keys").replaceChildren(section("Moving", MOVES), ...(readOnly ? [] : editing), make("button", {}, "Close"));
  $("keys").showModal();
}
