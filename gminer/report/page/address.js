// The address is all the state there is, as in #ID?vertices=3&label=drug. So links, reloading and
// the back button show what they should.

const NO_PATTERN = "-"; // an empty address would scroll to the top
let shownView, shownId;

function address() {
  const [, id, view] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { id: id === NO_PATTERN ? "" : id, view: new URLSearchParams(view) };
}

function addressOf(id, view = address().view) {
  return `#${id || NO_PATTERN}${view.size ? "?" : ""}${view}`;
}

function go(id, view, replaces = false) {
  location[replaces ? "replace" : "assign"](addressOf(id, view));
  route();
}

function showAbsence(id) {
  $("absent").hidden = !id || byId.has(id);
  if ($("absent").hidden) return;
  const leftOut = data.total - everyone.length;
  $("absent").textContent = `The link is to the pattern ${id}, which ` + (leftOut
    ? `is not on this page. If it is among the ${number(leftOut)} left out, gminer show DIR prints it.`
    : "this run did not report. It may be from a run with another graph, threshold or options.");
  $("absent").focus();
}

function route() {
  const { id, view } = address();
  if (String(view) !== shownView) showGallery(view);
  if (id !== shownId || String(view) !== shownView) {
    if (byId.has(id)) showPattern(byId.get(id));
    else $("detail").close();
    showAbsence(id);
  }
  [shownView, shownId] = [String(view), id];
}

setUpGallery();
setUpPattern();
addEventListener("hashchange", route);
route();
