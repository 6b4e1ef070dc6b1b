// The buttons that decide: yes and no, or the classes with their search box.
"use strict";

const MOST_CHOICES = 9; // one for each digit
const classNames = new Map(); // by id, in the order of their keys
const searchKeys = new Map();
let ticked = new Set(); // while a text gets several labels
let highlighted = 0; // the choice that Enter takes in the search box

const nameOf = (id) => classNames.get(id) ?? id;
const searchKey = (name) => folded(name).replace(/[\s_]+/g, " ").trim();
const takesSeveral = () => byId("several").checked;

function addClass(id, name = id) {
  classNames.set(id, name);
  searchKeys.set(id, searchKey(name));
}

function learnClasses(ids) {
  ids.filter((id) => !classNames.has(id)).forEach((id) => addClass(id));
}

function choice(key, className, contents, action) {
  const hint = Object.assign(element("kbd", "", key ?? ""), { ariaHidden: "true", hidden: !key });
  const button = element("button", className, hint, " ", ...contents);
  if (key) button.setAttribute("aria-keyshortcuts", key);
  button.addEventListener("click", () => isBusy() || action());
  return button;
}

function resetChoices() {
  ticked = new Set(shown.labels ?? []);
  if (ticked.size > 1) byId("several").checked = true;
  byId("class-query").value = "";
  showChoices();
}

function showChoices(highlight = 0) {
  const place = [...byId("choices").children].indexOf(document.activeElement);
  byId("choices").replaceChildren(...(task.about ? yesAndNo() : classChoices()));
  byId("choices").children[place]?.focus();
  highlightChoice(highlight);
}

function yesAndNo() {
  const [wanted, other] = task.about.map(nameOf);
  return [
    choice("y", "verdict", [`Yes: ${wanted}`], () => decide([task.about[0]])),
    choice("n", "verdict", [other ? `No: ${other}` : "No"], () => decide([])),
  ];
}

// While there are few classes, each keeps its digit. Of many, the digits are the suggestions.
function classChoices() {
  const typed = byId("class-query").value.trim().replace(/\s+/g, " ");
  const query = searchKey(typed);
  const usual = classNames.size <= MOST_CHOICES ? [] : shown.likeliest;
  const ids = query ? matching(query) : [...new Set([...usual, ...firstClasses()])];
  const offered = ids.slice(0, MOST_CHOICES);
  const buttons = [...new Set([...offered, ...(query ? [] : ticked)])].map((id, place) => {
    const key = place < MOST_CHOICES && !query ? `${place + 1}` : null;
    const button = choice(key, "class", [breakable(nameOf(id))], () => take(id));
    if (takesSeveral()) button.ariaPressed = ticked.has(id);
    return button;
  });
  // A semicolon divides the labels of an export.
  if (query && searchKeys.get(ids[0]) !== query && !typed.includes(";")) {
    buttons.push(choice(null, "class", [`New class “${typed}”`], () => take(typed)));
  }
  if (query) return buttons;
  if (!takesSeveral()) return [...buttons, choice("0", "", ["No class"], () => decide([]))];
  const save = ticked.size ? `Save ${ticked.size === 1 ? "1 label" : `${ticked.size} labels`}` : "Save with no class";
  return [...buttons, choice("Enter", "primary", [save], () => decide([...ticked]))];
}

const firstClasses = () => [...classNames.keys()].slice(0, MOST_CHOICES);

// The very name comes first, then the model's suggestions, then the shortest names.
function matching(query) {
  const words = query.split(" ");
  const fits = ([id, key]) => id === query || words.every((word) => key.includes(word));
  const lead = (id) => [...shown.likeliest].reverse().indexOf(id) + 1;
  const rank = ([id, key]) => (key === query ? -MOST_CHOICES - 1 : -lead(id) || key.length);
  return [...searchKeys].filter(fits).sort((a, b) => rank(a) - rank(b)).map(([id]) => id);
}

function take(id) {
  if (!takesSeveral()) return decide([id]);
  if (!ticked.delete(id)) ticked.add(id);
  byId("class-query").value = "";
  showChoices(ticked.size ? -1 : 0);
}

// A negative place counts from the end.
function highlightChoice(place) {
  const buttons = [...byId("choices").children];
  const isTyping = document.activeElement === byId("class-query");
  highlighted = (place + buttons.length) % buttons.length;
  buttons.forEach((button, own) => button.classList.toggle("highlighted", isTyping && own === highlighted));
  const words = [...(buttons[highlighted]?.childNodes ?? [])].slice(2).map((node) => node.textContent);
  byId("class-status").textContent = isTyping && words.length ? `Enter takes: ${words.join("")}` : "";
}

function onQueryKey(event) {
  // The key that opens the box begins no name, also when the box is open already.
  if (event.key === "/" && !event.target.value) event.preventDefault();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !(step || ["Enter", "Escape"].includes(event.key))) return;
  event.preventDefault();
  if (step) highlightChoice(highlighted + step);
  if (event.key === "Enter" && !event.repeat) byId("choices").children[highlighted]?.click();
  if (event.key === "Escape") {
    byId("class-query").value = "";
    showChoices();
  }
}

function setUpChoices() {
  task.classes.forEach(([id, name]) => addClass(id, name));
  byId("class-tools").hidden = Boolean(task.about);
  byId("several").checked = task.has_several;
  byId("several").addEventListener("change", () => showChoices());
  byId("class-query").addEventListener("input", () => showChoices());
  byId("class-query").addEventListener("keydown", onQueryKey);
  for (const name of ["focus", "blur"]) byId("class-query").addEventListener(name, () => highlightChoice(0));
}
