const collator = new Intl.Collator("en", { numeric: true });

function sortBy(heading) {
  const isText = heading.classList.contains("text");
  const current = heading.getAttribute("aria-sort");
  const ascending = current ? current === "descending" : isText;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const body = heading.closest("table").tBodies[0];
  const keyed = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    const number = isText ? NaN : parseFloat(text.replaceAll(",", "").replace("−", "-"));
    return { row, text, number };
  });
  // A cell without a number goes last, in either direction.
  keyed.sort((a, b) =>
    isNaN(a.number) - isNaN(b.number) ||
    (ascending ? 1 : -1) * (isNaN(a.number) ? collator.compare(a.text, b.text) : a.number - b.number));
  body.append(...keyed.map(({ row }) => row));
}

function filterBy(input) {
  const words = input.value.toLowerCase().split(/\s+/);
  for (const item of document.querySelectorAll(input.dataset.filters)) {
    const parts = item.querySelectorAll(":scope > :is(th, .text, summary)");
    const text = [...parts].map((part) => part.textContent).join(" ").toLowerCase();
    item.hidden = !words.every((word) => text.includes(word));
  }
}

function openClass(hash) {
  const section = document.getElementById(hash.slice(1));
  if (section?.matches("details")) Object.assign(section, { open: true, hidden: false });
}

// Made on demand: thousands of stored titles would double the page.
function nameCell(cell) {
  const heading = cell.closest("table").rows[0].cells[cell.cellIndex];
  cell.title = `${cell.parentNode.cells[0].textContent}\n${heading.textContent}: ${cell.textContent}`;
}

document.addEventListener("click", ({ target }) => {
  if (target.closest(".sortable thead th")) sortBy(target.closest("th"));
  if (target.closest("a")) openClass(target.closest("a").hash);
});
document.addEventListener("input", ({ target }) => target.dataset.filters && filterBy(target));
document.addEventListener("mouseover", ({ target }) => {
  if (target.matches("#heat-map td:not(.unscored)")) nameCell(target);
});
openClass(location.hash);
