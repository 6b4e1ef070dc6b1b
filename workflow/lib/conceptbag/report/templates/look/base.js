// What the scripts of every page share.
const counted = (number) => number.toLocaleString("en");

// Its contents go in as text or as elements, and never as markup.
function element(tag, className, ...contents) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...contents);
  return made;
}

// With the vowel marks of Hebrew and Arabic, which are seldom typed.
const ACCENTS = /[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u065f]/g;
// Letters that Unicode does not take apart into a plain letter and a mark.
const PLAIN_LETTERS = { æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ς: "σ", "’": "'" };

// A text as every search box compares it, without letter case or accents. Capitals turn ß into SS.
function folded(text) {
  const lower = text.normalize("NFKD").toLowerCase().toUpperCase().toLowerCase();
  return lower.replace(ACCENTS, "").replace(/[æœøłđðþħς’]/g, (letter) => PLAIN_LETTERS[letter]);
}

// A name that may break after "_", "/" or "+", so that a long one need not break within a word.
function breakable(name) {
  return element("bdi", "", ...name.split(/(?<=[_/+])/).flatMap((part) => [part, element("wbr", "")]));
}

// A frame that is too narrow for its table or figure says so, in a line above it.
const sidewaysSigns = new Map();

function signSideways(frame) {
  const isCut = frame.scrollWidth > frame.clientWidth + 1;
  if (isCut && !sidewaysSigns.has(frame)) {
    const columns = [...frame.querySelector("tr")?.cells ?? []].reduce((sum, cell) => sum + cell.colSpan, 0);
    const whole = columns ? `all ${counted(columns)} columns` : "the rest";
    sidewaysSigns.set(frame, element("p", "sideways", `Scroll sideways for ${whole} →`));
    frame.before(sidewaysSigns.get(frame));
  }
  if (sidewaysSigns.has(frame)) sidewaysSigns.get(frame).hidden = !isCut;
}

const sizeWatcher = new ResizeObserver((changes) => {
  // A sign moves what is below it, which an observer may not do while it is being told.
  requestAnimationFrame(() => changes.forEach(({ target }) => signSideways(target.closest(".wide"))));
});
document.querySelectorAll(".wide, .wide > table").forEach((each) => sizeWatcher.observe(each));

// A browser leaves an element that is partly in view where it is, even under a fixed heading.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});
