// The text on screen, and the keys. Whatever comes from a file or a person goes in as text.
"use strict";

// A key that comes sooner than this after a new text was meant for the one before.
const MILLISECONDS_TO_SEE = 250;
const SHORT_TEXT_CHARACTERS = 400;
const PICKS = { random: "A random pick", chosen: "Chosen by the model" };
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Khmer}\p{sc=Lao}\p{sc=Myanmar}]/u;

const byId = (id) => document.getElementById(id);
let task; // what is asked, and the classes
let shown = null; // the text on screen, which only the reader's own action replaces
let last = null; // the decision that an undo takes back

async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body ? post : {}).catch(() => {
    throw new Error("The server does not answer. Start the same command again, and then try again.");
  });
  if (response.ok) return response;
  const isProblem = response.headers.get("Content-Type")?.includes("json");
  const detail = isProblem ? (await response.json()).detail : await response.text();
  throw Object.assign(new Error(detail), { status: response.status });
}

const call = async (path, body) => (await request(path, body)).json();

function say(id, message) {
  Object.assign(byId(id), { textContent: message, hidden: !message });
}

const isBusy = () => byId("asking").ariaBusy === "true";

// One action at a time. `getScreen` asks the server for the text to show next.
async function moveOn(getScreen) {
  if (isBusy()) return;
  byId("asking").ariaBusy = "true";
  try {
    show(await getScreen());
    say("problem", "");
  } catch (error) {
    say("problem", error.message);
    if (error.status === 409) await call(`texts/${shown.key}`).then(showOtherDecision, () => {});
  }
  setTimeout(() => { byId("asking").ariaBusy = "false"; }, MILLISECONDS_TO_SEE);
  showProgress();
  showEarlier();
}

// `labels` is null for a skip.
function decide(labels) {
  if (!shown) return;
  const { key, seen, pick } = shown;
  const note = byId("note").value;
  const answer = { token: crypto.randomUUID(), key, seen, pick, labels, note, find: task.about?.[0] };
  moveOn(async () => {
    const screen = await call("decide", answer);
    if (!task.about) learnClasses(screen.last?.labels ?? []);
    return screen;
  });
}

function undo() {
  if (last) moveOn(() => call("undo", { token: crypto.randomUUID(), undoes: last.token }));
}

function showOtherDecision({ text: { labels, seen, note } }) {
  Object.assign(shown, { labels, seen });
  byId("note").value ||= note;
  showFacts();
}

function show(screen) {
  ({ text: shown, last } = screen);
  const isTyping = document.activeElement === byId("class-query");
  byId("shown").hidden = byId("asking").hidden = byId("skip").disabled = byId("note").disabled = !shown;
  byId("undo").disabled = !last;
  byId("note").value = shown?.note ?? "";
  byId("last").textContent = last ? `Last saved: ${outcome(last.labels, true)} · ${last.start}` : "";
  say("finished", shown ? "" : "No text is left to read. Any that you skipped are under Search.");
  if (shown) {
    showText();
    showFacts();
    resetChoices();
  }
  if (!isTyping || !shown) byId(shown ? "shown" : "finished").focus({ preventScroll: true });
  if (byId("reading").getBoundingClientRect().top < 0) scrollTo(0, 0);
}

function showText() {
  byId("title").replaceChildren(...marked(shown.title, shown.words));
  byId("title").hidden = !shown.title;
  const text = shown.text ? marked(shown.text, shown.words) : [element("i", "quiet", "It has only a title.")];
  byId("text").replaceChildren(...text);
  say("left-out", shown.left_out ? `${counted(shown.left_out)} more characters are not shown.` : "");
  byId("shown").scrollTop = 0;
  byId("suggestion").replaceChildren(...suggestion(Boolean(byId("shown").querySelector("mark"))));
}

function suggestion(hasMarks) {
  const named = (ids) => element("b", "", ids.map(nameOf).join("; "));
  if (!classNames.size) return ["Type a name for this text's class, and press Enter."];
  if (shown.suggested.length) return ["The model suggests ", named(shown.suggested), hasMarks ? ", by the marked words." : "."];
  return hasMarks && task.about ? ["The marked words speak for ", named([task.about[0]]), "."] : [];
}

function showFacts() {
  const now = outcome(shown.labels, shown.is_skipped);
  byId("facts").replaceChildren(
    shown.id && element("span", "", "Id ", element("bdi", "", shown.id)),
    element("span", "", PICKS[shown.pick] ?? ""),
    now && element("span", "badge clear", `Now: ${now}`));
  byId("skip-word").textContent = shown.labels ? "Go on" : "Skip";
}

function outcome(labels, isSkipped) {
  if (!labels) return isSkipped ? "skipped" : "";
  if (task.about) return labels.includes(task.about[0]) ? "yes" : "no";
  return labels.map(nameOf).join("; ") || "no class";
}

function marked(text, words) {
  if (!words.length) return [text];
  const patterns = [...words].sort((a, b) => b.length - a.length).map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll(" ", "\\s+");
    return UNSPACED.test(word) ? literal : `(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`;
  });
  const parts = text.split(new RegExp(`(${patterns.join("|")})`, "iu"));
  return parts.map((part, place) => (place % 2 ? element("mark", "", part) : part));
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !task) return;
  // A held Enter or space would press its button again and again.
  if (event.repeat && (key === "Enter" || (key === " " && target.matches("button")))) return event.preventDefault();
  if (target.matches("select, input:not([type=checkbox])")) {
    const isDone = key === "Escape" || (key === "Enter" && target === byId("note"));
    if (isDone) byId("shown").focus();
    return;
  }
  if (event.repeat || (key === "Enter" && target.matches("a, button"))) return;
  const isOwn = (control) => control.getAttribute("aria-keyshortcuts").toLowerCase() === key.toLowerCase();
  const control = [...document.querySelectorAll("[aria-keyshortcuts]")].find(isOwn);
  if (!control || control.closest("[hidden]")) return;
  event.preventDefault();
  control[control.matches("button, [type=checkbox]") ? "click" : "focus"]();
}

async function start() {
  try {
    task = await call("task");
  } catch (error) {
    return say("problem", error.message);
  }
  setUpChoices();
  setUpEarlier();
  const heading = task.about ? `Find “${nameOf(task.about[0])}” in ${task.source}` : `Label ${task.source}`;
  document.title = `${(byId("task").textContent = heading)} · conceptbag`;
  byId("saved-in").textContent = `Each decision is saved in ${task.store} before the next text is shown.`;
  byId("prisma").hidden = !task.about;
  const around = task.about ? "15.5rem" : "23rem";
  const height = task.usual_length < SHORT_TEXT_CHARACTERS ? "11rem" : `max(11rem, 100dvh - ${around})`;
  byId("shown").style.setProperty("--text-height", height);
  await moveOn(() => call("next"));
  if (!classNames.size) byId("class-query").focus();
}

document.addEventListener("keydown", onKey);
document.addEventListener("DOMContentLoaded", start);
byId("skip").addEventListener("click", () => decide(null));
byId("undo").addEventListener("click", undo);
