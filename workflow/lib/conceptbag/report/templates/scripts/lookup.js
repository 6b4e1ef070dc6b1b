// The look-up box. Its data, which report/lookup.py packs, is opened on first use.
const MOST_SHOWN = 50;
const CUT = folded("…");
const box = document.getElementById("lookup-box");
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
  const idKeys = id.map(folded), nameKeys = name.map(folded);
  return { ...index, id, name, scoredPlace, idKeys, nameKeys, spelt: nameKeys.map((key, row) => key || idKeys[row]) };
}

// The rows with every word: an exact id or name first, then one that begins so, then by size.
function matchingRows(index, query) {
  const words = query.split(/\s+/), tiers = [[], [], []];
  index.idKeys.forEach((id, row) => {
    const name = index.nameKeys[row];
    const mayBeCut = index.cut && name.length > CUT.length && name.endsWith(CUT);
    if (id === query || name === query) tiers[0].push(row);
    else if (name.startsWith(query) || (mayBeCut && query.startsWith(name.slice(0, -CUT.length)))) tiers[1].push(row);
    else if (words.every((word) => name.includes(word) || id.includes(word))) tiers[2].push(row);
  });
  return tiers.flatMap((rows) => rows.sort((a, b) => index.documents[b] - index.documents[a]));
}

function classCell(index, row) {
  const id = element("bdi", index.name[row] ? "class-id" : "", index.id[row]);
  const names = [...(index.name[row] ? [breakable(index.name[row]), " "] : []), id];
  const panel = [...document.querySelectorAll("details.class")].find((each) => each.dataset.label === index.id[row]);
  const status = decoded(index.status, row);
  return element("th", "",
    ...(panel ? [Object.assign(element("a", "", ...names), { href: `#${panel.id}` })] : names),
    ...(status === "scored" ? [] : [" ", element("small", "", element("i", "", status))]));
}

function tableRow(index, row, columns) {
  const place = index.scoredPlace[row], tested = index.tp[row] + index.fn[row];
  const figure = (key) => decoded(index.scored[key], place) ?? "–";
  const cells = [
    counted(index.documents[row]),
    tested ? `${counted(index.tp[row])} of ${counted(tested)}` : "–",
    counted(index.fp[row]),
    ...["precision", "recall", "f1", "gain"].map(figure),
  ];
  return element("tr", "", classCell(index, row), ...cells.slice(0, columns - 1).map((cell) => element("td", "", cell)));
}

async function lookUp() {
  const said = document.getElementById("lookup-outcome"), table = document.getElementById("lookup-table");
  const index = await (opening ??= openIndex()).catch(() => null);
  if (!index) return void (said.textContent = "This browser cannot open the list of classes. See classes.csv.");
  const query = folded(box.value.trim());
  const rows = query ? matchingRows(index, query) : [];
  table.tBodies[0].replaceChildren(...rows.slice(0, MOST_SHOWN).map((row) => tableRow(index, row, table.rows[0].cells.length)));
  table.parentNode.hidden = !rows.length;
  document.getElementById("listed-classes").hidden = Boolean(query);
  sayOutcome(box, rows.length, index.spelt, "class", "classes",
    rows.length > MOST_SHOWN && `These are the first ${MOST_SHOWN}.`,
    index.cut && `To keep the page small, names end after ${index.cut} characters: type a name from its start.`,
    index.left_out && `The ${counted(index.left_out)} smallest classes did not fit this page; see classes.csv.`);
}

box.addEventListener("focus", lookUp, { once: true });
box.addEventListener("input", lookUp);
