// Unfold would copy the names into a text box, which an input for several files does not have.
document.addEventListener(
  "change",
  (event) => event.target.matches("input[type=file][multiple]") && event.stopPropagation(),
  { capture: true },
);
