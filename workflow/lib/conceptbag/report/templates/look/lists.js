// Lists and tables that fold, sort and are filtered.
const MOST_PRINTED = 60;
const collator = new Intl.Collator("en", { numeric: true });
const footers = new Map();

// A long list shows its first items, and a button for the rest. Paper takes more, but not all.
function fold(list) {
  if (!footers.has(list)) {
    const button = element("button", "");
    button.addEventListener("click", () => {
      list.classList.toggle("unfolded");
      fold(list);
      if (!list.matches(".unfolded")) button.scrollIntoView({ block: "nearest" });
    });
    footers.set(list, element("p", "more", button, element("span", "quiet")));
    (list.closest(".wide") ?? list).after(footers.get(list));
  }
  const items = [...list.children].filter((item) => !item.hidden), isWhole = list.matches(".unfolded");
  const most = Number(list.dataset.fold), footer = footers.get(list), [button, note] = footer.children;
  items.forEach((item, place) => {
    item.classList.toggle("beyond", !isWhole && place >= most);
    item.classList.toggle("unprinted", !isWhole && place >= (list.dataset.printed ?? MOST_PRINTED));
  });
  const unprinted = items.filter((item) => item.matches(".unprinted")).length;
  const isEmptied = list.children.length > 0 && !items.length;
  button.hidden = items.length <= most;
  footer.hidden = button.hidden && !isEmptied;
  button.textContent = isWhole ? `Show the first ${most}` : `Show all ${counted(items.length)}`;
  button.setAttribute("aria-expanded", isWhole);
  note.className = isEmptied ? "nothing" : "quiet";
  note.textContent = isEmptied ? "Nothing in this list matches the search." : unprinted ? `Not printed: ${counted(unprinted)} more.` : "";
}

function sortBy(heading) {
  const isText = heading.classList.contains("text");
  const current = heading.getAttribute("aria-sort");
  const ascending = current ? current === "descending" : isText;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const body = heading.closest("table").tBodies[0];
  const keyed = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    const number = isText ? NaN : parseFloat(text.replaceAll(",", "").replace("−", "-").replace(/^[<>]/, ""));
    return { row, text, number };
  });
  // A cell without a number goes last, in either direction.
  keyed.sort((a, b) =>
    isNaN(a.number) - isNaN(b.number) ||
    (ascending ? 1 : -1) * (isNaN(a.number) ? collator.compare(a.text, b.text) : a.number - b.number));
  body.append(...keyed.map(({ row }) => row));
  if (body.dataset.fold) fold(body);
}

function searchedText(item) {
  const parts = item.querySelectorAll(":scope > :is(th, .text), .named");
  return folded([...parts].map((part) => part.textContent).join(" "));
}

function filterBy(input) {
  const words = folded(input.value).split(/\s+/), lists = [...document.querySelectorAll(input.dataset.filters)];
  for (const list of lists) {
    for (const item of list.children) {
      const text = searchedText(item);
      item.hidden = !words.every((word) => text.includes(word));
    }
    fold(list);
  }
  const items = [...lists[0].children], found = items.filter((item) => !item.hidden).length;
  sayOutcome(input, found, items.map(searchedText), input.dataset.one, input.dataset.several);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest(".sortable thead th")) sortBy(target.closest("th"));
});
document.addEventListener("input", ({ target }) => target.dataset.filters && filterBy(target));
document.querySelectorAll("[data-fold]").forEach(fold);
