"use strict";
// The book's words reach the page only as text nodes.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const storedDetails = data.details && new Map(data.details);
const readOnly = Boolean(storedDetails);
let state = data.state;

/** `make("p.note", {title: "…"}, "text", child)`; children that are false or empty are skipped. */
function make(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const STYLE_TAGS = { italic: "i", code: "code", math: "var" };
const styled = (pieces = []) =>
  pieces.map(([text, style]) => (STYLE_TAGS[style] ? make(STYLE_TAGS[style], {}, text) : text));
const plain = (pieces = []) => pieces.map(([text]) => text).join("");
const AS_TYPED = { "‘": "'", "’": "'", ʼ: "'", "“": '"', "”": '"', æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ß: "ss" };
const folded = (text) =>
  text.toLowerCase().normalize("NFD").replace(/[\p{M}$*`\\{}]/gu, "").replace(/[^ -~]/g, (sign) => AS_TYPED[sign] ?? sign);
const wordsOf = (text) => folded(text).split(/[\s,\p{Pd}−]+/u).filter(Boolean);

/** How ill a heading fits a search: 0 for the same words, Infinity if it lacks one. Order is free. */
function misfit(words, query) {
  const [text, typed] = [words.join(" "), query.join(" ")];
  if (!query.every((word) => text.includes(word))) return Infinity;
  const whole = query.every((word) => words.includes(word));
  if (whole && words.length === query.length) return text === typed ? 0 : 1;
  return (text.startsWith(typed) ? 1000 : whole ? 2000 : 3000) + text.length;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function button(label, key, onclick) {
  return make("button.editing", { onclick }, label, key && make("kbd", {}, key));
}

/** Stays until the next action, so that there is time to read what changed. */
function toast(message, isError = false, changes = []) {
  $("report").classList.toggle("error", isError);
  $("report").replaceChildren(make("strong", {}, message), make("ul", {}, changes.map((one) => make("li", {}, one))));
  $("report").scrollTop = 0;
}

// A click is lost if its button is redrawn between press and release, so answers wait for the release.
let released = Promise.resolve();
let release = () => {};
addEventListener("pointerdown", () => {
  release();
  released = new Promise((resolve) => (release = resolve));
});
// A context menu swallows the release, which the next move then shows.
for (const name of ["pointerup", "pointercancel", "pointermove"]) {
  addEventListener(name, (event) => event.buttons || setTimeout(release));
}

async function request(route, options) {
  const response = await fetch(route, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  for (let press; press !== released; ) await (press = released);
  if (!answer) throw new Error("bbi review has stopped. Earlier changes are saved; run it again to go on.");
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
