// The heat map is one tab stop. The arrow keys move in it, and the panel follows the focus.
const rows = [...document.querySelectorAll("#map tbody tr")]
  .map((row) => [...row.querySelectorAll("button")])
  .filter((buttons) => buttons.length);
const map = document.getElementById("map");
let current = null;

function show(button) {
  for (const shown of document.querySelectorAll(".shown")) shown.classList.remove("shown");
  if (current) {
    current.tabIndex = -1;
    current.removeAttribute("aria-current");
  }
  current = button;
  button.tabIndex = 0;
  button.setAttribute("aria-current", "true");
  const notes = document.getElementById(button.getAttribute("aria-controls"));
  for (const part of [notes, notes.parentElement]) part.classList.add("shown");
}

for (const type of ["focusin", "click"]) {
  map.addEventListener(type, ({ target }) => target.matches("button") && show(target));
}

map.addEventListener("keydown", (event) => {
  const row = rows.findIndex((buttons) => buttons.includes(current));
  const column = rows[row].indexOf(current);
  const [toRow, toColumn] = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    Home: [row, 0],
    End: [row, rows[row].length - 1],
  }[event.key] ?? [];
  if (toRow === undefined || event.altKey) return;
  event.preventDefault();
  rows[toRow]?.[toColumn]?.focus();
});

document.body.classList.add("scripted");
if (rows.length) show(map.querySelector("button.guard-lost") ?? rows[0][0]);
