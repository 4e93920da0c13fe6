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

const CARDS_OF_A_PAGE = 60, KIN_OF_A_PAGE = 12, LABELS_OF_THE_LEGEND = 12;
const SCORES = {
  null_mean: "Support: null mean", z_score: "Support: z", p_value: "Support: p",
  p_below: "Support: p below", q_value: "Support: q",
  count_null_mean: "Images: null mean", count_null_deviation: "Images: null deviation",
  count_z_score: "Images: z", count_p_value: "Images: p", count_p_below: "Images: p below",
  count_q_value: "Images: q",
};

const isMeasured = (at) => column.support[at] !== null;
const size = (at) => column.labels[at].length;
const edgeCount = (at) => column.edges[at].length / 3;
const hasEdgeLabel = (at, label) => column.edges[at].some((n, i) => i % 3 === 2 && n === label);
const number = (value, roundingMode) =>
  value.toLocaleString("en-US", { maximumFractionDigits: 6, roundingMode });
const counted = (n, one, many = one + "s") => `${number(n)} ${n === 1 ? one : many}`;
const sizeText = (at) =>
  `${counted(size(at), "vertex", "vertices")}, ${counted(edgeCount(at), "edge")}`;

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

function draw(figure, at) {
  const [skeleton, ...fillings] = column.drawing[at];
  figure.innerHTML = data.skeletons[skeleton].map((n) => data.pieces[n ?? fillings.shift()]).join("");
  figure.firstChild.setAttribute("aria-label", column.pattern[at]);
  return figure;
}

// Counts arrive as text, as a number here is exact only up to 2⁵³.
const imageCount = (at) => (column.images[at] === null ? Infinity : Number(column.images[at]));
function imagesText(at) {
  const images = column.images[at];
  if (images === null) return `images ${data.noCount}`;
  return `${BigInt(images).toLocaleString("en-US")} ${imageCount(at) === 1 ? "image" : "images"}`;
}

function card(at) {
  const images = imagesText(at);
  const support = `${data.measure} ${column.bounds[at]}${column.undecided[at] ? ", undecided" : ""}`;
  const lines = [
    ...(column.name[at] ? [[make("strong", {}, column.name[at])]] : []),
    [...(isMeasured(at) ? [make("strong", {}, support)] : []), make("span", {}, images)],
    [make("span", {}, sizeText(at)), make("code", {}, column.id[at])],
  ];
  for (const [test, prefix] of [[data.measure, ""], ["images", "count_"]]) {
    const figures = ["z_score", "p_value", "q_value"].filter((name) => prefix + name in column)
      .map((name) => `${name[0]} ${scoreText(prefix + name, at)}`);
    if (figures.length) lines.push([make("span", {}, `${test}: ${figures.join(", ")}`)]);
  }
  return make("a", { className: "card", href: "#" + column.id[at] },
    draw(make("div", { className: "figure" }), at),
    make("div", { className: "caption" }, ...lines.map((line) => make("div", {}, ...line))));
}

// Cards are made a page at a time, which is what keeps a large run quick.
function fill(list, button, patterns, page) {
  button.onclick = () => {
    const shown = list.childElementCount;
    list.append(...patterns.slice(shown, shown + page).map(card));
    const left = patterns.length - list.childElementCount;
    button.hidden = !left;
    button.textContent = `Show ${Math.min(page, left)} more (${number(left)} left)`;
  };
  list.replaceChildren();
  button.onclick();
}

// ---- The gallery

// Each order is a key that rises. A pattern without a key comes last, and ties go by support.
const negated = (value) => (value === null ? null : -value);
const orders = new Map([
  ...(data.isCensus && data.scores.length ? [["telling", ["Most telling", (at) => at]]] : []),
  ["support", ["Highest support", (at) => -column.support[at]]],
  ["lowest", ["Lowest support", (at) => column.support[at]]],
  ["largest", ["Largest", (at) => -size(at) * 1e4 - edgeCount(at)]],
  ["smallest", ["Smallest", (at) => size(at) * 1e4 + edgeCount(at)]],
  ["images", ["Most images", (at) => -imageCount(at)]],
  ...data.scores.map((name) => [name, /_(value|below)$/.test(name)
    ? [`${SCORES[name]}, lowest first`, (at) => score(name, at)]
    : [`${SCORES[name]}, highest first`, (at) => negated(score(name, at))]]),
]);

function sorted(patterns, order) {
  const key = orders.get(order)[1];
  return patterns
    .map((at) => [key(at), at])
    .sort(([x, a], [y, b]) =>
      (x === null) - (y === null) || x - y || column.support[b] - column.support[a] || a - b)
    .map((pair) => pair[1]);
}

const filters = {
  size: (at, wanted) => size(at) === wanted,
  edges: (at, wanted) => edgeCount(at) === wanted,
  label: (at, wanted) => column.labels[at].includes(wanted),
  "edge-label": hasEdgeLabel,
};

// The notation escapes quotes and backslashes, so the labels are searched as they are too.
let searchable;
function searchText(at) {
  const labels = [...column.labels[at], ...column.edges[at].filter((_, i) => i % 3 === 2)];
  const texts = [column.pattern[at], column.name[at], ...labels.map((label) => data.labels[label])];
  return texts.join("\n").toLowerCase();
}

function refresh() {
  let found = everyone;
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length) {
    searchable ??= everyone.map(searchText);
    found = found.filter((at) => words.every((word) =>
      searchable[at].includes(word) || (word.length > 3 && column.id[at].startsWith(word))));
  }
  const active = Object.keys(filters).filter((id) => $(id).value !== "");
  for (const id of active) {
    const wanted = Number($(id).value);
    found = found.filter((at) => filters[id](at, wanted));
  }
  $("reset").hidden = !words.length && !active.length;
  const all = counted(everyone.length, "pattern");
  $("count").textContent = $("reset").hidden ? all : `${number(found.length)} of ${all}`;
  for (const chip of $("legend").children) {
    chip.setAttribute("aria-pressed", chip.value === $("label").value);
  }
  fill($("gallery"), $("more"), sorted(found, $("sort").value), CARDS_OF_A_PAGE);
}

function offer(id, values, text) {
  $(id).add(new Option("Any", ""));
  for (const value of values) $(id).add(new Option(text(value), value));
  $(id).parentElement.hidden = !values.length;
}

function setUpGallery() {
  const distinct = (key) => [...new Set(everyone.map(key))].sort((a, b) => a - b);
  const labelText = (label) => data.shownLabels[label];
  offer("size", distinct(size), String);
  offer("edges", distinct(edgeCount), String);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const byText = (a, b) => compare(labelText(a), labelText(b));
  data.vertexLabels.sort(([a], [b]) => byText(a, b));
  offer("label", data.vertexLabels.map(([label]) => label), labelText);
  offer("edge-label", data.edgeLabels.sort(byText), labelText);
  const useless = data.measure ? [] : ["support", "lowest", "largest", "smallest"];
  for (const [name, [text]] of orders) {
    if (!useless.includes(name)) $("sort").add(new Option(text, name));
  }
  if (data.vertexLabels.length <= LABELS_OF_THE_LEGEND) {
    for (const [label, colour] of data.vertexLabels) {
      const chip = make("button", { value: label, title: labelText(label) }, labelText(label));
      chip.style.background = colour;
      chip.onclick = () => {
        $("label").value = $("label").value === chip.value ? "" : chip.value;
        refresh();
      };
      $("legend").append(chip);
    }
  }
  $("search").oninput = refresh;
  for (const id of ["sort", ...Object.keys(filters)]) $(id).onchange = refresh;
  $("reset").onclick = () => {
    for (const id of ["search", ...Object.keys(filters)]) $(id).value = "";
    refresh();
  };
  $("patterns").hidden = !everyone.length;
  refresh();
}

// ---- One pattern

function patternFile(at) {
  const vertices = column.labels[at].map((label, v) => [data.names[v], data.labels[label]]);
  const edges = [];
  for (let i = 0; i < column.edges[at].length; i += 3) {
    const [a, b, label] = column.edges[at].slice(i, i + 3);
    edges.push([data.names[a], data.names[b], data.labels[label]].filter((part) => part !== null));
  }
  // The notation says that the edges are arrows, so an undirected reading is refused.
  const arrows = data.directed ? { pattern: column.pattern[at] } : {};
  return JSON.stringify({ ...arrows, vertices: Object.fromEntries(vertices), edges });
}

function showFacts(at) {
  const upper = column.upper[at], images = column.images[at];
  const state = column.undecided[at] ? " (undecided)" : column.exact[at] ? " (exact)" : "";
  const ofSupport = () => [
    [`Support (${data.measure})`, column.bounds[at] + state],
    ["Lower bound", number(column.support[at], "floor")],
    ["Upper bound", upper === null ? "not sought" : number(upper, "ceil")],
  ];
  const facts = [
    ...(column.name[at] ? [["Shape", column.name[at]]] : []),
    ...(isMeasured(at) ? ofSupport() : []),
    ["Images", images === null ? data.noCount : BigInt(images).toLocaleString("en-US")],
    ["Embeddings", column.embeddings[at] ?? "not counted"],
    ["Size", sizeText(at)],
    ...data.scores.map((name) => [SCORES[name], scoreText(name, at)]),
  ];
  $("detail-facts").replaceChildren(...facts.map(([name, value]) =>
    make("div", {}, make("dt", {}, name), make("dd", {}, value))));
}

function showOccurrences(at) {
  const found = column.occurrences[at].map((vertex) => data.vertices[vertex]);
  const head = column.labels[at].map((label, v) =>
    make("th", {}, make("strong", {}, data.names[v]), data.shownLabels[label] ?? ""));
  const rows = [];
  while (found.length) {
    rows.push(make("tr", {}, ...found.splice(0, size(at)).map(([id, name]) =>
      make("td", {}, make("code", {}, id), make("span", {}, name ?? "")))));
  }
  $("occurrences").hidden = !rows.length;
  $("occurrences").replaceChildren(
    make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...rows));
  if (imageCount(at) === 0) return $("occurrences-hint").replaceChildren("Only rewirings have it.");
  $("occurrences-hint").replaceChildren(
    rows.length ? "Examples, in the graph’s own ids. " : "This page has no examples of it. ",
    "To list them all, save the pattern file and run ",
    make("code", {}, ["gminer support pattern.json --graph GRAPH", ...data.flags,
      "--occurrences found.csv"].join(" ")),
    " with the run’s graph options.");
}

function showKin(id, title, meaning, patterns) {
  const hint = `with one edge ${meaning}: ${number(patterns.length)} in this report`;
  $(`${id}-title`).replaceChildren(title, make("span", { className: "hint" }, hint));
  fill($(id), $(`more-${id}`), sorted(patterns, "support"), KIN_OF_A_PAGE);
}

// The address holds the open pattern's id, so links to it and the back button work.
function route() {
  const at = byId.get(location.hash.slice(1));
  if (at === undefined) return $("detail").close();
  $("detail-id").textContent = column.id[at];
  $("detail-notation").textContent = column.pattern[at];
  $("detail-json").textContent = patternFile(at);
  $("copy").textContent = "Copy";
  const svg = draw($("detail-drawing"), at).firstChild;
  for (const side of ["width", "height"]) svg.style[side] = 1.4 * svg.getAttribute(side) + "px";
  showFacts(at);
  showOccurrences(at);
  showKin("parents", "Parents", "less", column.parents[at]);
  showKin("children", "Children", "more", children[at]);
  if (!$("detail").open) $("detail").showModal();
  $("detail").scrollTop = 0;
}

async function copy() {
  getSelection().selectAllChildren($("detail-json"));
  try {
    await navigator.clipboard.writeText($("detail-json").textContent);
    $("copy").textContent = "Copied";
  } catch {
    $("copy").textContent = document.execCommand("copy") ? "Copied" : "Selected: press Ctrl-C";
  }
}

$("copy").onclick = copy;
$("close").onclick = () => $("detail").close();
$("detail").onclick = (event) => { if (event.target === $("detail")) $("detail").close(); };
$("detail").onclose = () => {
  // An empty address would scroll to the top.
  if (!$("detail").open && byId.has(location.hash.slice(1))) location.hash = "-";
};
addEventListener("hashchange", route);
setUpGallery();
route();
