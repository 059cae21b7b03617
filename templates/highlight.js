/* Shows the term to which a link has led. mdBook gets this on one line, so use no line comments. */
window.bbiShowTerm ??= (() => {
  const plain = (text) => text.normalize("NFKD").replace(/[^ -~]/g, "").toLowerCase();
  const unfold = (term) => {
    for (let box = term.parentElement; box; box = box.parentElement) {
      if (box.matches("details")) box.open = true;
      else if (box.id && getComputedStyle(box).display === "none")
        document.querySelector(`[aria-controls="${CSS.escape(box.id)}"]`)?.click();
    }
  };
  /* An anchor in a Markdown source is empty and follows the term, after which it is named. */
  const wordsBefore = (term) => {
    const stems = (term.id.match(/^bbi-(.*)-\d+$/)?.[1].match(/[a-z]+/g) ?? []).map((word) => word.slice(0, 4));
    let node = term.previousSibling;
    while (node?.matches?.(".bbi-term")) node = node.previousSibling;
    const words = [...(node?.textContent ?? "").matchAll(/[\p{L}\p{N}]+(?:['’]s)?/gu)].slice(-6);
    const first = words.findLastIndex(([word]) => !stems.some((stem) => plain(word).startsWith(stem))) + 1;
    if (first === words.length) return null;
    return node.nodeType === Node.TEXT_NODE ? node.splitText(words[first].index) : node;
  };
  /* A title cannot hold a mark, so the mark for a term in it follows the next word. */
  const titleBefore = (term) => {
    const titles = [...document.querySelectorAll("h1, h2, h3, h4, h5, h6, .callout-title-container")];
    const title = titles.findLast((each) => each.offsetParent && !each.closest("nav") && each.compareDocumentPosition(term) & Node.DOCUMENT_POSITION_FOLLOWING);
    const block = term.closest("p, li, dd, td, th");
    if (!title || !block) return null;
    const earlier = [...document.querySelectorAll("p")].findLast((each) => each !== block && each.compareDocumentPosition(block) === Node.DOCUMENT_POSITION_FOLLOWING && !each.closest("header"));
    if (earlier && title.compareDocumentPosition(earlier) & Node.DOCUMENT_POSITION_FOLLOWING) return null;
    const before = new Range();
    before.setStart(block, 0);
    before.setEndBefore(term);
    return /\S\s+\S/.test(before) ? null : title;
  };
  const fill = (term) => {
    const words = wordsBefore(term);
    const title = !words && titleBefore(term);
    if (words) term.append(words);
    if (!title) return;
    term.append(...title.childNodes);
    title.append(term);
    location.replace(location.href); /* A target that has moved is the target no longer. */
  };
  const show = () => {
    const term = document.getElementById(location.hash.slice(1));
    if (!term?.matches(".bbi-term")) return;
    const hidden = !term.checkVisibility();
    unfold(term);
    if (!term.textContent) fill(term);
    const scroll = () => term.scrollIntoView({ behavior: "instant" });
    scroll();
    if (hidden) setTimeout(scroll, 400); /* A callout takes that long to open. */
  };
  addEventListener("load", () => setTimeout(show));
  addEventListener("hashchange", show);
  if (document.readyState === "complete") setTimeout(show); /* gitbook swaps pages by script. */
  return show;
})();
