// The gallery shows what the address asks for. The controls do no more than change the address.

const CARDS_OF_A_PAGE = 60, LABELS_OF_THE_LEGEND = 12;

// Each order is a key that rises. A pattern without a key comes last, and ties go by support.
const negated = (value) => (value === null ? null : -value);
const orders = new Map([
  ...(data.isCensus && scores.length ? [["telling", ["Most telling", (at) => at]]] : []),
  ["support", ["Highest support", (at) => -column.support[at]]],
  ["lowest", ["Lowest support", (at) => column.support[at]]],
  ["largest", ["Largest", (at) => -size(at) * 1e4 - edgeCount(at)]],
  ["smallest", ["Smallest", (at) => size(at) * 1e4 + edgeCount(at)]],
  ["images", ["Most images", (at) => -imageCount(at)]],
  ...scores.map((name) => [name, /_(value|below)$/.test(name)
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

// ---- Filters

// Directions and parallel edges make no difference to these.
function neighbourCounts(at) {
  const neighbours = column.labels[at].map(() => new Set()), edges = column.edges[at];
  for (let i = 0; i < edges.length; i += 3) {
    neighbours[edges[i]].add(edges[i + 1]);
    neighbours[edges[i + 1]].add(edges[i]);
  }
  return neighbours.map((its) => its.size);
}

const isTree = (at) => edgeCount(at) < size(at);
const widest = (at) => Math.max(...neighbourCounts(at));
const isRegular = (at, degree) => size(at) > 2 && neighbourCounts(at).every((n) => n === degree);
const SHAPES = new Map(Object.entries({
  path: (at) => isTree(at) && widest(at) <= 2,
  star: (at) => isTree(at) && size(at) > 3 && widest(at) === size(at) - 1,
  tree: isTree,
  cyclic: (at) => !isTree(at),
  ring: (at) => isRegular(at, 2),
  clique: (at) => isRegular(at, size(at) - 1),
}));

// A label that is wanted twice must be there twice.
const labelText = (label) => data.shownLabels[label];
const times = (texts, text) => texts.filter((one) => one === text).length;
const hasAll = (labels, wanted) =>
  wanted.every((text) => times(labels.map(labelText), text) >= times(wanted, text));

const FILTERS = {
  vertices: (at, [wanted]) => String(size(at)) === wanted,
  edges: (at, [wanted]) => String(edgeCount(at)) === wanted,
  shape: (at, [wanted]) => SHAPES.get(wanted)?.(at),
  label: (at, wanted) => hasAll(column.labels[at], wanted),
  "edge-label": (at, wanted) => hasAll(edgeLabels(at), wanted),
};

const lowerLabels = data.labels.map((label) => label?.toLowerCase());
const labelsOf = (at) => [...column.labels[at], ...edgeLabels(at)].map((n) => lowerLabels[n] ?? "");

// A word that is a label finds just that label, also within notation, and a number is never part
// of a longer one. Any other word may be part of a label, of the notation or of a name.
function finder(word) {
  if (lowerLabels.includes(word)) return (at) => labelsOf(at).includes(word);
  const isNumber = /^\d+$/.test(word), isNotation = /[:[\]>]|--/.test(word);
  const endsInALabel = isNotation && lowerLabels.includes(word.split(/[:[]/).pop());
  const before = isNumber ? "(?<!\\d)" : "";
  const after = isNumber ? "(?!\\d)" : endsInALabel ? "(?![^ ,\\]])" : "";
  const sought = new RegExp(before + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after, "i");
  return (at) =>
    [...labelsOf(at), column.name[at] ?? ""].some((text) => sought.test(text)) ||
    (isNotation && sought.test(column.pattern[at])) ||
    (word.length > 3 && column.id[at].startsWith(word));
}

function matching(view) {
  const text = (view.get("search") ?? "").trim().toLowerCase();
  const words = lowerLabels.includes(text) ? [text] : text.split(/\s+/);
  const tests = words.filter(Boolean).map(finder);
  for (const [name, test] of Object.entries(FILTERS)) {
    const wanted = view.getAll(name);
    if (wanted.length) tests.unshift((at) => test(at, wanted));
  }
  return everyone.filter((at) => tests.every((test) => test(at)));
}

// ---- Controls

const controls = (name) => [...$("controls").querySelectorAll(`[name="${name}"]`)];

// There is always one more control for labels than there are labels chosen.
function offerAnother(name, chosen) {
  const [first, ...others] = controls(name);
  const focused = others.indexOf(document.activeElement);
  if (focused >= chosen) controls(name)[chosen].focus();
  for (const spare of others.slice(chosen)) spare.parentElement.remove();
  for (let n = others.length; n < chosen; n++) {
    const select = first.cloneNode(true);
    select.removeAttribute("id");
    const title = make("span", {}, `And ${first.previousElementSibling.textContent.toLowerCase()}`);
    controls(name).at(-1).parentElement.after(make("label", {}, title, select));
  }
}

function setControls(view) {
  $("search").value = view.get("search") ?? "";
  $("sort").value = view.get("sort");
  $("sort").selectedIndex = Math.max($("sort").selectedIndex, 0);
  for (const name of Object.keys(FILTERS)) {
    const wanted = view.getAll(name);
    if (name.endsWith("label")) offerAnother(name, wanted.length);
    controls(name).forEach((select, n) => {
      const value = wanted[n] ?? "";
      // A link may ask for what this page lacks, and that must be seen to be why it is empty.
      if (![...select.options].some((option) => option.value === value)) {
        select.add(new Option(value, value));
      }
      select.value = value;
      select.parentElement.hidden = select.length < 2;
    });
  }
  for (const chip of $("legend").children) {
    chip.setAttribute("aria-pressed", view.has("label", chip.value));
  }
}

function chosenView() {
  const isDefault = (name, value) => value === (name === "sort" ? $("sort").options[0].value : "");
  return new URLSearchParams([...new FormData($("controls"))].filter((one) => !isDefault(...one)));
}

function showGallery(view) {
  setControls(view);
  const found = matching(view), chosen = [...$("controls").elements].filter((one) => one.value);
  $("reset").hidden = chosen.length === 1; // the order alone
  const all = counted(everyone.length, "pattern") +
    (everyone.length < data.total ? ` on this page, of the run’s ${number(data.total)}` : "");
  $("count").textContent = $("reset").hidden ? all : `${number(found.length)} of ${all}`;
  $("chosen").textContent = chosen.map((one) =>
    `${one.previousElementSibling.textContent}: ${one.selectedOptions?.[0].text ?? one.value}`,
  ).join(" · ");
  for (const bar of document.querySelectorAll("#profile a")) {
    bar.href = addressOf(bar.hash.slice(1).split("?")[0]);
  }
  fill("gallery", sorted(found, $("sort").value), CARDS_OF_A_PAGE);
}

function offer(id, values) {
  $(id).append(new Option("Any", ""), ...values.map((value) => new Option(value, value)));
}

function setUpLegend() {
  for (const [label, colour, caption] of data.vertexLabels) {
    const text = labelText(label), chip = make("button", { value: text, title: text }, caption);
    chip.style.background = colour;
    chip.onclick = () => {
      const view = chosenView();
      view[view.has("label", text) ? "delete" : "append"]("label", text);
      go("", view);
    };
    $("legend").append(chip);
  }
}

function setUpGallery() {
  const distinct = (key) => [...new Set(everyone.map(key))].sort((a, b) => a - b);
  const { compare } = new Intl.Collator("en", { numeric: true });
  data.vertexLabels.sort(([a], [b]) => compare(labelText(a), labelText(b)));
  offer("size", distinct(size));
  offer("edges", distinct(edgeCount));
  offer("shape", [...SHAPES.keys()]);
  offer("label", data.vertexLabels.map(([label]) => labelText(label)));
  offer("edge-label", data.edgeLabels.map(labelText).sort(compare));
  const useless = data.measure ? [] : ["support", "lowest", "largest", "smallest"];
  for (const [name, [text]] of orders) {
    if (!useless.includes(name)) $("sort").add(new Option(text, name));
  }
  if (data.vertexLabels.length <= LABELS_OF_THE_LEGEND) setUpLegend();
  $("controls").onsubmit = (event) => event.preventDefault();
  $("controls").onchange = ({ target }) => { if (target !== $("search")) go("", chosenView()); };
  // A search is one step back, however many keys it took.
  $("search").oninput = () => go("", chosenView(), address().view.has("search"));
  $("reset").onclick = () => {
    go("", new URLSearchParams([...chosenView()].filter(([name]) => name === "sort")));
    $("search").focus();
  };
  addEventListener("beforeprint", () => {
    const shown = number($("gallery").childElementCount);
    $("printed").textContent = $("rest-gallery").hidden ? "" : `Only the first ${shown} are printed.`;
  });
  copies($("copy-view"), () => location.href);
  $("patterns").hidden = !everyone.length;
}
