// The look-up box. Its data, which report/lookup.py packs, is opened on first use.
const MOST_SHOWN = 50;
const box = document.getElementById("lookup-box");
const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const counted = (number) => number.toLocaleString("en");
const decoded = ({ codes, values }, place) => values[codes[place]];
let opening;

function wholeTexts({ shared, rests }) {
  let previous = "";
  return rests.map((rest, row) => (previous = previous.slice(0, shared[row]) + rest));
}

async function openIndex() {
  const packed = atob(document.getElementById("lookup-data").textContent);
  const bytes = new Uint8Array(packed.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = packed.charCodeAt(place);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const index = await new Response(stream).json();
  const id = wholeTexts(index.id), name = wholeTexts(index.name);
  let scored = 0;
  const scoredPlace = id.map((_, row) => (decoded(index.status, row) === "scored" ? scored++ : -1));
  return { ...index, id, name, scoredPlace, idKeys: id.map(folded), nameKeys: name.map(folded) };
}

// The rows with every word: an exact id or name first, then one that begins so, then by size.
function matchingRows(index, query) {
  const words = query.split(/\s+/), tiers = [[], [], []];
  index.idKeys.forEach((id, row) => {
    const name = index.nameKeys[row];
    const mayBeCut = index.cut && name.length > 1 && name.endsWith("…");
    if (id === query || name === query) tiers[0].push(row);
    else if (name.startsWith(query) || (mayBeCut && query.startsWith(name.slice(0, -1)))) tiers[1].push(row);
    else if (words.every((word) => name.includes(word) || id.includes(word))) tiers[2].push(row);
  });
  return tiers.flatMap((rows) => rows.sort((a, b) => index.documents[b] - index.documents[a]));
}

function element(tag, className, ...contents) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...contents);
  return made;
}

function tableRow(index, row) {
  const { scored } = index, place = index.scoredPlace[row];
  const figure = (key) => (scored[key][place] == null ? "–" : (scored[key][place] / 1000).toFixed(3).replace("-", "−"));
  const verdict = decoded(scored.verdict, place);
  const id = element("bdi", index.name[row] ? "class-id" : "", index.id[row]);
  const tested = index.tp[row] + index.fn[row];
  return element("tr", "",
    element("th", "", ...(index.name[row] ? [element("bdi", "", index.name[row]), " "] : []), id),
    element("td", "", counted(index.documents[row])),
    element("td", "", tested ? `${counted(index.tp[row])} of ${counted(tested)}` : "–"),
    element("td", "", counted(index.fp[row])),
    element("td", "text", decoded(scored.candidate, place) ?? decoded(index.status, row)),
    ...["precision", "recall", "f1"].map((key) => element("td", "", figure(key))),
    element("td", "", verdict ? `${scored.gain[place] >= 0 ? "+" : ""}${figure("gain")}, ${verdict}` : "–"));
}

function outcome(index, found) {
  return [
    found ? `${counted(found)} ${found === 1 ? "class matches" : "classes match"}.` : "No class matches.",
    found > MOST_SHOWN ? `These are the first ${MOST_SHOWN}.` : "",
    index.cut ? `To keep the page small, names end after ${index.cut} characters: type a name from its start.` : "",
    index.left_out ? `The ${counted(index.left_out)} smallest classes did not fit this page; see classes.csv.` : "",
  ].filter(Boolean).join(" ");
}

async function lookUp() {
  const said = document.getElementById("lookup-outcome"), table = document.getElementById("lookup-table");
  const index = await (opening ??= openIndex()).catch(() => null);
  if (!index) return void (said.textContent = "This browser cannot open the list of classes. See classes.csv.");
  const query = folded(box.value.trim());
  const rows = query ? matchingRows(index, query) : [];
  table.tBodies[0].replaceChildren(...rows.slice(0, MOST_SHOWN).map((row) => tableRow(index, row)));
  table.parentNode.hidden = !rows.length;
  said.textContent = query ? outcome(index, rows.length) : "";
}

box.addEventListener("focus", lookUp, { once: true });
box.addEventListener("input", lookUp);
