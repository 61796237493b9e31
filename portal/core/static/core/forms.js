// After Back, a browser refills fields by their place, which in a list of rows may be another row's.
document.addEventListener("DOMContentLoaded", () => {
  document.querySelector(".change-form #content-main form")?.setAttribute("autocomplete", "off");
});

// The server acts once on a double click, but only its first answer can show a new token's key.
const DOUBLE_CLICK_MS = 1000;
const lastSent = new WeakMap();

document.addEventListener("submit", (event) => {
  if (event.timeStamp - lastSent.get(event.target) < DOUBLE_CLICK_MS) {
    event.preventDefault();
  } else if (!event.defaultPrevented) {
    lastSent.set(event.target, event.timeStamp);
  }
});
