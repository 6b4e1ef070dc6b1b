// Search the decisions, or any text, and open one to decide on it.
"use strict";

const FIRST_RESULTS = 10;
const MOST_RESULTS = 10000;
const MILLISECONDS_TO_TYPE = 200;
let mostResults = FIRST_RESULTS;
let latestSearch, pause;

async function showEarlier() {
  const [query, among, label] = ["query", "among", "of-class"].map((id) => byId(id).value);
  const own = (latestSearch = call(`search?${new URLSearchParams({ query, among, label, most: mostResults })}`));
  const found = await own.catch((error) => error);
  if (own !== latestSearch) return;
  if (found instanceof Error) return say("found-status", found.message);
  byId("found").replaceChildren(...found.texts.map(result));
  byId("more").hidden = !found.has_more || mostResults >= MOST_RESULTS;
  const advice = among !== "all" ? " To look further, choose “All texts”." : "";
  byId("found-status").textContent = found.texts.length ? "" : query ? `No text has these words.${advice}` : "None so far.";
}

function result({ key, start, labels, is_skipped, note }) {
  const facts = element("small", "", element("b", "", outcome(labels, is_skipped) || "unread"), note && ` · ${note}`);
  const button = element("button", "", element("bdi", "", start), facts);
  button.addEventListener("click", () => moveOn(() => call(`texts/${key}`)));
  return element("li", "", button);
}

function offerClassesToSearch(ids) {
  const list = byId("of-class");
  const known = new Set([...list.options].map((option) => option.value));
  list.append(...ids.filter((id) => !known.has(id)).map((id) => new Option(nameOf(id), id)));
}

function setUpEarlier() {
  byId("of-class").append(new Option("Any class", ""));
  byId("only-found").hidden = !task.about;
  for (const id of ["query", "among", "of-class"]) {
    byId(id).addEventListener("input", () => {
      mostResults = FIRST_RESULTS;
      clearTimeout(pause);
      pause = setTimeout(showEarlier, MILLISECONDS_TO_TYPE);
    });
  }
  byId("more").addEventListener("click", () => {
    mostResults = Math.min(4 * mostResults, MOST_RESULTS);
    showEarlier();
  });
}
