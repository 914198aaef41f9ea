// The lists above a page's results. They apply as they change, and name what the page shows.
"use strict";

// What a list's arrow and padding take of its width, in pixels.
const LIST_FRAME = 38;
const ruler = document.createElement("canvas").getContext("2d");

// The server selects the option that the page shows.
function isChanged(list) {
  return Boolean(list?.selectedOptions) && !list.selectedOptions[0].defaultSelected;
}

// A list cannot wrap, so a name that it cuts is written out below it.
function spellOut(list) {
  const { text } = list.selectedOptions[0];
  const { fontSize, fontFamily } = getComputedStyle(list);
  ruler.font = `${fontSize} ${fontFamily}`;
  list.parentElement.querySelector(".in-full")?.remove();
  if (ruler.measureText(text).width <= list.offsetWidth - LIST_FRAME) return;
  list.after(Object.assign(document.createElement("span"), { className: "in-full", textContent: text, ariaHidden: "true" }));
}

function refresh(form) {
  const lists = [...form.querySelectorAll("select")];
  form.classList.toggle("unapplied", lists.some(isChanged));
  for (const list of lists) {
    // A disabled list is not sent: a document's number means nothing in another dataset.
    list.disabled = isChanged(form.elements[list.dataset.parent]);
    spellOut(list);
  }
}

for (const form of document.querySelectorAll("form.choices")) {
  // Arrow keys change a closed list at every step, so the keyboard keeps the button and reloads nothing.
  let byKeyboard = false;
  const button = form.querySelector("button");
  button.hidden = true;
  form.addEventListener("keydown", () => { byKeyboard = true; button.hidden = false; });
  form.addEventListener("pointerdown", () => { byKeyboard = false; });
  form.addEventListener("change", () => {
    refresh(form);
    if (!byKeyboard) form.requestSubmit();
  });
  addEventListener("resize", () => refresh(form));
  // The back-forward cache keeps a page as it was left: with the choice that led away from it.
  addEventListener("pageshow", () => {
    form.reset();
    refresh(form);
  });
}
