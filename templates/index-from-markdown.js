/* Gives an index that was written in Markdown the elements that index.css and index.js expect. */
const wrap = (tag, className, ...nodes) => {
  const wrapper = Object.assign(document.createElement(tag), { className });
  nodes[0].before(wrapper);
  wrapper.append(...nodes);
  return wrapper;
};
for (const first of document.querySelectorAll("p > a[id^='bbi-group-'][id$='-1']")) {
  const letters = first.parentElement.previousElementSibling;
  const groups = [...letters.querySelectorAll("a[href*='#bbi-group-']")].map((link) => {
    const anchor = document.getElementById(link.hash.slice(1));
    const letter = Object.assign(anchor.parentElement, { id: anchor.id, className: "bbi-letter" });
    anchor.remove();
    return wrap("div", "bbi-group", letter, letter.nextElementSibling);
  });
  letters.replaceChildren(...letters.children);
  letters.className = "bbi-letters";
  const index = wrap("div", "bbi-index", wrap("div", "bbi-tools", letters), ...groups);
  letters.before(Object.assign(document.createElement("input"), { className: "bbi-filter", type: "search", hidden: true, placeholder: search, ariaLabel: search }));
  for (const entry of index.querySelectorAll("li")) {
    const nodes = [...entry.childNodes];
    const end = nodes.findIndex((node) => node.matches?.("a[href], br, ul"));
    if (end) wrap("span", "bbi-heading", ...(end < 0 ? nodes : nodes.slice(0, end)));
    for (const link of entry.querySelectorAll(":scope > a[href*='#bbi-entry-']")) wrap("span", "bbi-see", link);
  }
}
