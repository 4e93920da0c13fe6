"use strict";
// Users' text enters the page as text nodes only. The one markup that is parsed is the drawings',
// which was escaped when it was made. A pattern is its position in the columns.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const column = data.columns;
const everyone = column.id.map((_, at) => at);
const byId = new Map(column.id.map((id, at) => [id, at]));
const children = everyone.map(() => []);
column.parents.forEach((parents, at) => parents.forEach((parent) => children[parent].push(at)));

const MOST_AT_ONCE = 2000;
const LEAST_SCALE = 0.85; // of a drawing, whose smallest text is 11 pixels
const SCORES = {
  null_mean: "Support: null mean", z_score: "Support: z", p_value: "Support: p",
  p_below: "Support: p below", q_value: "Support: q",
  count_null_mean: "Images: null mean", count_null_deviation: "Images: null deviation",
  count_z_score: "Images: z", count_p_value: "Images: p", count_p_below: "Images: p below",
  count_q_value: "Images: q",
};
const scores = Object.keys(SCORES).filter((name) => data.scores.includes(name));

const isMeasured = (at) => column.support[at] !== null;
const size = (at) => column.labels[at].length;
const edgeCount = (at) => column.edges[at].length / 3;
const edgeLabels = (at) => column.edges[at].filter((_, i) => i % 3 === 2);
const number = (value, roundingMode) =>
  value.toLocaleString("en-US", { maximumFractionDigits: 6, roundingMode });
const counted = (n, one, many = one + "s") => `${number(n)} ${n === 1 ? one : many}`;
const edgeWord = data.timed ? "event" : "edge";
const sizeText = (at) =>
  `${counted(size(at), "vertex", "vertices")}, ${counted(edgeCount(at), edgeWord)}`;

// Infinite scores arrive as text.
function score(name, at) {
  const value = column[name][at];
  return typeof value === "string" ? ({ inf: Infinity, "-inf": -Infinity }[value] ?? null) : value;
}

function scoreText(name, at) {
  const value = score(name, at);
  if (value === null) return "none";
  return Math.abs(value) < 1 ? String(Number(value.toPrecision(3))) : number(+value.toFixed(2));
}

function make(tag, properties, ...content) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...content);
  return element;
}

// A drawing is a skeleton, and a filling for each of its holes. Return the width that it needs.
function draw(figure, at, [skeleton, ...fillings]) {
  const pieces = data.skeletons[skeleton].map((piece) => data.pieces[piece ?? fillings.shift()]);
  figure.innerHTML = pieces.join("");
  figure.firstChild.setAttribute("aria-label", column.pattern[at]);
  return Math.ceil(LEAST_SCALE * figure.firstChild.getAttribute("width")) + "px";
}

// Counts arrive as text, as a number here is exact only up to 2⁵³.
const imageCount = (at) => (column.images[at] === null ? Infinity : Number(column.images[at]));
function imagesText(at) {
  const text = column.imagesText[at];
  if (column.images[at] === null) return `images ${text}`;
  return `${text} ${imageCount(at) === 1 ? "image" : "images"}`;
}

function card(at) {
  const support = column.supportText[at] + (column.undecided[at] ? ", undecided" : "");
  const lines = [
    ...(column.name[at] ? [[make("strong", {}, column.name[at])]] : []),
    [...(isMeasured(at) ? [make("strong", {}, support)] : []), make("span", {}, imagesText(at))],
    [make("span", {}, sizeText(at)), make("code", {}, column.id[at])],
  ];
  for (const [test, prefix] of [[data.measure, ""], ["images", "count_"]]) {
    const figures = ["z_score", "p_value", "q_value"].filter((name) => prefix + name in column)
      .map((name) => `${name[0]} ${scoreText(prefix + name, at)}`);
    if (figures.length) lines.push([make("span", {}, `${test}: ${figures.join(", ")}`)]);
  }
  const figure = make("div", { className: "figure" });
  const link = make("a", { className: "card", href: addressOf(column.id[at]) }, figure,
    make("div", { className: "caption" }, ...lines.map((line) => make("div", {}, ...line))));
  link.style.setProperty("--needs", draw(figure, at, column.drawing[at]));
  return link;
}

// Cards are made a page at a time, which is what keeps a large run quick.
function fill(id, patterns, page) {
  function add(more) {
    const before = $(id).childElementCount, cards = patterns.slice(before, before + more).map(card);
    $(id).append(...cards);
    const shown = before + cards.length, left = patterns.length - shown;
    $(`rest-${id}`).hidden = !left;
    $(`rest-${id}`).firstElementChild.textContent =
      `These are the first ${number(shown)} of ${number(patterns.length)}. ` +
      `To print the other ${number(left)}, show them first.`;
    $(`more-${id}`).textContent = `Show ${Math.min(page, left)} more (${number(left)} left)`;
    $(`all-${id}`).hidden = left <= page || left > MOST_AT_ONCE;
    return cards[0];
  }
  $(`more-${id}`).onclick = () => add(page).focus();
  $(`all-${id}`).onclick = () => add(MOST_AT_ONCE).focus();
  $(id).replaceChildren();
  add(page);
}

function copies(button, text) {
  const name = button.textContent;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = name), 1500);
    } catch {
      prompt("The browser allows no copying here. Press Ctrl-C.", text());
    }
  };
}
