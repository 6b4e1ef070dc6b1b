// Whatever comes from a person or a model goes into the page as text, never as markup.
"use strict";

const LEAST_ROWS = 5;
const MOST_ROWS = 100;
const REVIEWS = {
  unsure: "Review: the model is unsure.",
  unchecked: "Review: no labelled text has checked this class. Label a random sample, and train again.",
  unfamiliar: "Review: the text is unfamiliar.",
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
    byId("ask").hidden = false;
    byId("text").focus();
    showProblem("");
  } catch (error) {
    showProblem(error.message);
  }
}

async function ask() {
  latestQuestion?.abort(); // so that the server drops it
  const { signal } = (latestQuestion = new AbortController());
  const path = `projects/${encodeURIComponent(byId("project").value)}/suggest`;
  const fields = { text: byId("text").value, limit: MOST_ROWS, details: true, explain: true };
  byId("ask").ariaBusy = "true";
  const answer = await call(path, new URLSearchParams(fields), signal).catch((error) => error);
  if (signal.aborted) return; // a later one has overtaken it
  byId("ask").ariaBusy = "false";
  const failed = answer instanceof Error;
  showProblem(failed ? answer.message : "");
  if (!failed) showAnswer(answer);
  byId("answer").hidden = failed;
}

function showAnswer({ results, labels, known_terms, unfamiliar, calibrated, decision, reason }) {
  const isGiven = (result) => labels.includes(result.uri);
  const names = labels.map((uri) => results.find((result) => result.uri === uri)?.label ?? uri);
  const given = names.length
    ? ["The model gives ", element("b", "", names.join("; ")), "."]
    : ["The model gives no label."];
  const advice = decision === "accept" ? "Accept: no review is needed." : REVIEWS[reason];
  byId("verdict").replaceChildren(...given, ...(decision ? [" ", advice] : []));
  byId("unfamiliar").hidden = !unfamiliar;
  byId("guess").hidden = known_terms > 0;
  byId("uncalibrated").hidden = calibrated;
  byId("scale").textContent = calibrated ? "Probability" : "Score";
  const shown = results.filter((result, rank) => rank < LEAST_ROWS || isGiven(result));
  byId("results").replaceChildren(...shown.map((result) => row(result, isGiven(result))));
}

function row({ uri, label, score, words = [] }, isGiven) {
  const id = uri === label ? [] : [element("small", "", uri)];
  const bar = Object.assign(element("progress", ""), { value: score, ariaHidden: "true" });
  return element("tr", isGiven ? "given" : "",
    element("th", "", breakable(label), ...id),
    element("td", "", bar, score.toFixed(3)),
    element("td", "", words.join(", ")));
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
byId("project").addEventListener("change", () => byId("text").value && ask());
listProjects();
