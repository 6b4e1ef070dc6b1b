// The classes' panels, and the heat map.
function openClass(hash) {
  const panel = document.getElementById(hash.slice(1));
  if (!panel?.matches("details")) return;
  Object.assign(panel, { open: true, hidden: false });
  panel.scrollIntoView();
  panel.querySelector("summary").focus({ preventScroll: true });
}

// Made on demand: thousands of stored titles would double the page.
function nameCell(cell) {
  const heading = cell.closest("table").rows[0].cells[cell.cellIndex];
  cell.title = `${cell.parentNode.cells[0].textContent}\n${heading.textContent}: ${cell.textContent}`;
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  // Following the same link again changes no address.
  if (link?.hash === location.hash) setTimeout(openClass, 0, link.hash);
});
document.addEventListener("mouseover", ({ target }) => {
  if (target.matches("#heat-map td:not(.unscored)")) nameCell(target);
});
addEventListener("hashchange", () => openClass(location.hash));
addEventListener("load", () => openClass(location.hash));
