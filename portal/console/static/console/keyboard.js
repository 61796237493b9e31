// Unfold's menus, tabs and toggles answer only the mouse. This gives each a tab stop and the keys.

const CLICKABLE = "[x-on\\:click]:not(a[href], button, input, label, [tabindex])";

function addTabStops() {
  for (const element of document.querySelectorAll(CLICKABLE)) {
    const isBackdrop = !element.textContent.trim() || element.querySelector("a[href], button, input");
    if (!isBackdrop) {
      element.tabIndex = 0;
      element.setAttribute("role", "button");
    }
  }
}

document.addEventListener("alpine:initialized", addTabStops);
document.addEventListener("htmx:afterSettle", () => {
  addTabStops();
  setTimeout(() => document.querySelector("#dialog :is(input:not([type=hidden]), button)")?.focus(), 50);
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("[role=button][tabindex]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    event.target.click();
  } else if (event.key === "k" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    document.getElementById("portal-search")?.focus();
  }
});
