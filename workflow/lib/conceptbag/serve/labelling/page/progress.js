// The counts, the curve and the advice on stopping, and the exports. None of it touches the text.
"use strict";

const MILLISECONDS_BETWEEN_LOOKS = 500;
const PLOT = { left: 40, bottom: 110, width: 272, height: 102 }; // as the axes in page.html
let nextLook;

const plural = (count, one, several) => `${counted(count)} ${count === 1 ? one : several}`;

async function showProgress() {
  const now = await call("progress").catch(() => null); // a decision says so if the server is gone
  clearTimeout(nextLook);
  if (!now) return;
  if (now.is_refitting) nextLook = setTimeout(showProgress, MILLISECONDS_BETWEEN_LOOKS);
  const found = task.about ? `${counted(now.found)} found` : plural(now.found, "class", "classes");
  byId("read").textContent = `${counted(now.read)} of ${counted(now.texts)} read · ${found}`;
  Object.assign(byId("share-read"), { max: now.texts, value: now.read });
  byId("left").textContent = [
    now.skipped ? `${counted(now.skipped)} skipped.` : "",
    now.gone ? `${plural(now.gone, "decision is", "decisions are")} kept for texts that have left the file.` : "",
  ].join(" ");
  byId("advice").replaceChildren(...now.advice.map((sentence) => element("p", "", sentence)));
  Object.assign(byId("advice"), { className: now.may_stop ? "note good" : "note", hidden: !now.advice.length });
  const announced = now.may_stop ? "You may stop. The advice is under Progress." : "";
  if (byId("may-stop").textContent !== announced) byId("may-stop").textContent = announced;
  showCurve(now.curve);
  const sizes = now.sizes.map(([id, size]) => [breakable(nameOf(id)), size]);
  byId("sizes").replaceChildren(...sizes.map(countRow));
  byId("sizes-frame").hidden = !sizes.length;
  byId("counts").replaceChildren(...now.counts.map(countRow));
  offerClassesToSearch(now.sizes.map(([id]) => id));
}

function countRow([name, count]) {
  return element("tr", "", Object.assign(element("th", "", name), { scope: "row" }), element("td", "", counted(count)));
}

function showCurve(points) {
  const [read, found] = points.at(-1);
  byId("curve").hidden = read < 2;
  const x = (count) => PLOT.left + (PLOT.width * count) / (read || 1);
  const y = (count) => PLOT.bottom - (PLOT.height * count) / (found || 1);
  byId("curve-line").setAttribute("points", points.map(([a, b]) => `${x(a)},${y(b)}`).join(" "));
  byId("curve-name").textContent = `${task.about ? "Found" : "Classes seen"} as you read: ${counted(found)}`;
  byId("curve-top").textContent = counted(found || 1);
  byId("curve-end").textContent = `${counted(read)} read on this page`;
}

async function download(kind) {
  const label = byId("only").checked && kind !== "counts" ? task.about[0] : "";
  const part = kind === "counts" ? "counts.csv" : `${label ? "included" : "labelled"}.${kind}`;
  const name = `${task.store.split(".")[0] || "texts"}-${part}`;
  byId("export-status").textContent = `Writing ${name}…`;
  try {
    const content = await (await request(`export/${kind}?${new URLSearchParams({ label })}`)).blob();
    const link = Object.assign(element("a", ""), { href: URL.createObjectURL(content), download: name });
    link.click();
    URL.revokeObjectURL(link.href);
    byId("export-status").textContent = `Your browser has ${name}.`;
  } catch (error) {
    byId("export-status").textContent = error.message;
  }
}

for (const button of document.querySelectorAll("[data-kind]")) {
  button.addEventListener("click", () => download(button.dataset.kind));
}
addEventListener("focus", () => task && showProgress()); // another tab may have gone on
