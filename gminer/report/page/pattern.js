// One pattern, opened over the gallery.

const KIN_OF_A_PAGE = 12, ENLARGEMENT = 1.4;

function edgesOf(at) {
  const edges = [];
  for (let i = 0; i < column.edges[at].length; i += 3) {
    const [a, b, label] = column.edges[at].slice(i, i + 3);
    edges.push([data.names[a], data.names[b], data.labels[label]].filter((part) => part !== null));
  }
  return edges;
}

function patternFile(at) {
  const vertices = column.labels[at].map((label, v) => [data.names[v], data.labels[label]]);
  const edges = edgesOf(at), timed = data.timed || undefined;
  // The notation says that the edges are arrows, so an undirected reading is refused.
  const arrows = data.directed ? { pattern: column.pattern[at] } : {};
  return JSON.stringify({ ...arrows, vertices: Object.fromEntries(vertices), edges, timed });
}

function showEvents(at) {
  const events = data.timed ? edgesOf(at) : [];
  $("detail-events").hidden = !events.length;
  $("detail-events").replaceChildren(...events.map(([a, b, ...label]) =>
    make("li", {}, make("strong", {}, `${a} ${data.directed ? "→" : "–"} ${b}`), " ", ...label)));
}

function showFacts(at) {
  const upper = column.upper[at];
  const state = column.undecided[at] ? " (undecided)" : column.exact[at] ? " (exact)" : "";
  const ofSupport = () => [
    ["Support", column.supportText[at] + state],
    ...(upper === column.support[at] && Number.isInteger(upper) ? [] : [
      ["Lower bound", number(column.support[at], "floor")],
      ["Upper bound", upper === null ? "not sought" : number(upper, "ceil")],
    ]),
  ];
  const facts = [
    ...(column.name[at] ? [["Shape", column.name[at]]] : []),
    ...(isMeasured(at) ? ofSupport() : []),
    ["Images", column.imagesText[at]],
    ["Embeddings", column.embeddings[at] ?? "not counted"],
    ["Size", sizeText(at)],
    ...scores.map((name) => [SCORES[name], scoreText(name, at)]),
  ];
  $("detail-facts").replaceChildren(...facts.map(([name, value]) =>
    make("div", {}, make("dt", {}, name), make("dd", {}, value))));
}

// A vertex has a row and an occurrence a column, so that a pattern of any size fits a sheet.
function showOccurrences(at) {
  const found = column.occurrences[at].map((vertex) => data.vertices[vertex]);
  const rows = column.labels[at].map((label, v) => make("tr", {},
    make("th", { scope: "row" }, make("strong", {}, data.names[v]), labelText(label) ?? ""),
    ...found.filter((_, n) => n % size(at) === v).map(([id, name]) =>
      make("td", {}, make("code", {}, id), make("span", {}, name ?? "")))));
  $("occurrences").hidden = !found.length;
  $("occurrences").replaceChildren(make("tbody", {}, ...rows));
  $("listing").hidden = imageCount(at) === 0;
  $("occurrences-hint").textContent = found.length
    ? "one example in each column, in the graph’s own ids"
    : imageCount(at) === 0 ? "Only rewirings have it." : "This page has no examples of it.";
  const quoted = `'${column.pattern[at].replaceAll("'", "'\\''")}'`;
  $("detail-command").textContent = `gminer support ${quoted} ${data.command.flags}`;
}

function showKin(id, title, meaning, patterns) {
  const hint = `with one ${edgeWord} ${meaning}: ${number(patterns.length)} in this report`;
  $(`${id}-title`).replaceChildren(title, make("span", { className: "hint" }, hint));
  fill(id, sorted(patterns, "support"), KIN_OF_A_PAGE);
}

function showPattern(at) {
  $("detail-id").textContent = column.id[at];
  $("detail-notation").textContent = column.pattern[at];
  $("detail-json").textContent = patternFile(at);
  const figure = $("detail-drawing");
  figure.style.setProperty("--needs", draw(figure, at, column.opened[at] ?? column.drawing[at]));
  figure.firstChild.style.width = ENLARGEMENT * figure.firstChild.getAttribute("width") + "px";
  showEvents(at);
  showFacts(at);
  showOccurrences(at);
  showKin("parents", "Parents", "less", column.parents[at]);
  showKin("children", "Children", "more", children[at]);
  if (!$("detail").open) $("detail").showModal();
  $("detail-title").focus(); // the link that led here is gone
  $("detail").scrollTop = 0;
}

function setUpPattern() {
  copies($("copy"), () => $("detail-json").textContent);
  copies($("copy-command"), () => $("detail-command").textContent);
  copies($("copy-link"), () => location.href);
  $("close").onclick = () => $("detail").close();
  $("detail").onclick = (event) => { if (event.target === $("detail")) $("detail").close(); };
  $("detail").onclose = () => {
    if ($("detail").open) return;
    if (byId.has(address().id)) go("", address().view);
    // The browser goes back to the card that was opened, but a link from outside has none.
    if (!document.activeElement.closest("main")) $("search").focus({ preventScroll: true });
  };
}
