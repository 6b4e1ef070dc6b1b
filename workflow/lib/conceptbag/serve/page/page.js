// Whatever comes from a person or a model goes into the page as text, never as markup.
"use strict";

const LEAST_ROWS = 5;
const MOST_ROWS = 100;
const WEAK = 0.5; // under this probability, a label is more likely wrong than right
const LIKELY = 0.8;
const REVIEWS = {
  unsure: "The model is not sure enough for the precision that this server asks for.",
  unchecked: "No labelled text has checked this class. Label a random sample, and train again.",
};
const byId = (id) => document.getElementById(id);
let latestQuestion;

async function call(path, body, signal) {
  const token = byId("token").value.trim();
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const method = body ? "POST" : "GET";
  const response = await fetch(`v1/${path}`, { method, headers, body, signal })
    .catch(() => { throw new Error("The server does not answer. Is it still running?"); });
  byId("unlock").hidden = response.status !== 401;
  if (response.ok) return response.json();
  if (response.status === 401) {
    byId("token").focus();
    throw new Error(token ? "That is not the server's token." : "");
  }
  const isProblem = response.headers.get("Content-Type")?.includes("json");
  throw new Error(isProblem ? (await response.json()).detail : await response.text());
}

function showProblem(message) {
  Object.assign(byId("problem"), { textContent: message, hidden: !message });
}

async function listProjects() {
  try {
    const { projects } = await call("projects");
    const options = projects.map(({ project_id, name, vocab }) =>
      new Option(`${name} (${vocab.size.toLocaleString("en")} classes)`, project_id));
    byId("project").replaceChildren(...options);
    const chosen = new URLSearchParams(location.search).get("model");
    for (const option of options) option.selected ||= option.value === chosen;
    byId("ask").hidden = false;
    byId("text").focus();
    showProblem("");
  } catch (error) {
    showProblem(error.message);
  }
}

// An answer is shown only beside the text and the model that it is of.
function forgetAnswer() {
  latestQuestion?.abort(); // so that the server drops it
  byId("ask").ariaBusy = "false";
  byId("answer").hidden = true;
  showProblem("");
}

async function ask() {
  forgetAnswer();
  const { signal } = (latestQuestion = new AbortController());
  const path = `projects/${encodeURIComponent(byId("project").value)}/suggest`;
  const fields = { text: byId("text").value, limit: MOST_ROWS, details: true, explain: true };
  byId("ask").ariaBusy = "true";
  const answer = await call(path, new URLSearchParams(fields), signal).catch((error) => error);
  if (signal.aborted) return; // the text or the model has changed since
  byId("ask").ariaBusy = "false";
  const failed = answer instanceof Error;
  showProblem(failed ? answer.message : "");
  if (!failed) showAnswer(answer);
}

// How far to trust an answer: its style, its heading and the reason. `best` is the highest score of a given label.
function standing({ labels, known_terms, unfamiliar, calibrated, decision, reason }, best) {
  const isWeak = labels.length > 0 && best < WEAK;
  const doubt = calibrated ? "The model itself finds this more likely wrong than right." : "Even the best score is low.";
  if (unfamiliar) {
    const why = known_terms ? "It is unlike the texts that the model learned from, so even a high score may be wrong." : "The model knows no word of it, so any label is a guess.";
    return ["unfamiliar", `Unfamiliar text: ${decision ? "sent to review" : "do not trust the labels"}`, why];
  }
  if (decision === "review") return ["review", `Sent to review${isWeak ? ": a weak guess" : ""}`, `${REVIEWS[reason]} A person should label this text.`];
  if (isWeak) return ["weak", "A weak guess", `${doubt} ${decision ? "The server accepts it only because it asks for a low precision." : "A person should label this text."}`];
  if (decision) return ["accepted", "Accepted", "The model is sure enough for the precision that this server asks for. That holds only for texts like those it learned from."];
  if (!labels.length) return ["unlabelled", "No label", "No class scores high enough. The nearest ones are below."];
  if (!calibrated) return ["unrated", "Not checked", "This model cannot say how likely it is to be right."];
  if (best < LIKELY) return ["unsure", "Unsure", "The model leans this way, but a person should check it."];
  return ["likely", "Likely right", "That holds only for texts like those that the model learned from. No precision was asked for, so nothing is accepted or sent to review."];
}

// Rounding never makes a probability 0% or 100%.
function scoreText(score, calibrated) {
  if (!calibrated) return score.toFixed(2);
  return score < 0.01 ? "<1%" : score > 0.99 ? ">99%" : `${Math.round(100 * score)}%`;
}

function showAnswer(answer) {
  const { results, labels, calibrated, unfamiliar } = answer;
  const given = results.filter(({ uri }) => labels.includes(uri));
  const [style, heading, why] = standing(answer, given[0]?.score ?? 0);
  const named = given.flatMap(({ label, score }) =>
    ["; ", element(score < WEAK ? "span" : "b", "", breakable(label)), ` (${scoreText(score, calibrated)})`]);
  const rest = labels.length > given.length ? ` and ${counted(labels.length - given.length)} more` : "";
  const verb = unfamiliar || given[0]?.score < WEAK ? "guesses" : "gives";
  byId("standing").textContent = heading;
  byId("given").replaceChildren(...(given.length ? [`The model ${verb} `, ...named.slice(1), `${rest}.`] : ["The model gives no label."]));
  byId("why").textContent = why;
  byId("uncalibrated").hidden = calibrated;
  byId("scale").textContent = calibrated ? "Probability" : "Score";
  const shown = results.filter((result, rank) => rank < LEAST_ROWS || given.includes(result));
  byId("results").replaceChildren(...shown.map((result) => row(result, given.includes(result), answer)));
  Object.assign(byId("answer"), { className: style, hidden: false });
  byId("verdict").scrollIntoView({ block: "nearest" });
}

function row({ uri, label, score, words = [] }, isGiven, { calibrated, unfamiliar }) {
  const id = uri === label ? [] : [element("small", "", breakable(uri))];
  const mark = unfamiliar ? "guess" : score < WEAK ? "weak guess" : "given";
  const badge = isGiven ? [" ", element("span", mark === "given" ? "badge" : "badge untested", mark)] : [];
  const bar = element("span", "bar");
  bar.style.setProperty("--share", `${100 * score}%`);
  return element("tr", isGiven ? "given" : "",
    Object.assign(element("th", "", breakable(label), ...badge, ...id), { scope: "row" }),
    element("td", "score", bar, scoreText(score, calibrated)),
    element("td", "text", element("bdi", "", words.join(", "))));
}

for (const [id, action] of [["unlock", listProjects], ["ask", ask]]) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("ask").requestSubmit();
});
byId("text").addEventListener("input", forgetAnswer);
byId("project").addEventListener("change", ({ target }) => {
  // The address keeps the model, for Back, a reload and a bookmark.
  history.replaceState(null, "", `?${new URLSearchParams({ model: target.value })}`);
  if (byId("text").value) ask();
});
listProjects();
