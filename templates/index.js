/* The filter box, and a letter bar that fits the site's colour and its own bar. */
for (const tools of document.querySelectorAll(".bbi-tools:has(.bbi-filter[hidden])")) {
  const index = tools.parentElement;
  const box = tools.querySelector(".bbi-filter");
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/’/g, "'").toLowerCase();
  /* An entry stays if it and the headings above it hold every word, or if a subentry stays. */
  const keep = (list, words, above) => [...(list?.children ?? [])].map((entry) => {
    const own = entry.querySelectorAll(":scope > :is(.bbi-heading, .bbi-see)");
    const text = above + " " + plain([...own].map((part) => part.textContent).join(" "));
    const below = keep(entry.querySelector(":scope > ul"), words, text);
    entry.hidden = !below && !words.every((word) => text.includes(word));
    return !entry.hidden;
  }).includes(true);
  const filter = () => {
    const words = plain(box.value).split(/[\s,]+/);
    index.querySelectorAll(".bbi-group").forEach((group, number) => {
      group.hidden = !keep(group.querySelector("ul"), words, "");
      tools.querySelectorAll("a")[number].hidden = group.hidden;
    });
  };
  box.hidden = false;
  box.addEventListener("input", () => {
    filter();
    if (index.getBoundingClientRect().top < 0) index.scrollIntoView({ behavior: "instant" });
  });
  /* gitbook and mdBook take letters and arrows as commands. */
  for (const kind of ["keydown", "keypress", "keyup"]) box.addEventListener(kind, (event) => event.stopPropagation());
  index.addEventListener("click", (event) => {
    if (!event.target.closest(".bbi-see a")) return;
    box.value = "";
    filter();
  });
  const bar = document.querySelector("#quarto-header, .book-header, #menu-bar, #mdbook-menu-bar");
  const paper = (box) => {
    const colour = box ? getComputedStyle(box).backgroundColor : "Canvas";
    return colour === "rgba(0, 0, 0, 0)" ? paper(box.parentElement) : colour;
  };
  const fit = () => {
    tools.style.setProperty("--bbi-paper", paper(index));
    tools.style.setProperty("--bbi-top", `${Math.max(bar?.getBoundingClientRect().bottom ?? 0, 0)}px`);
    index.style.setProperty("--bbi-tools", `${tools.offsetHeight + (bar?.offsetHeight ?? 0)}px`);
  };
  for (const kind of ["load", "resize", "scroll", "click", "transitionend"]) addEventListener(kind, fit, true);
  fit();
}
