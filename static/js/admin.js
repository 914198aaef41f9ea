// Checking gold takes a while: say so, and keep a second click from sending it again.
"use strict";

const form = document.querySelector("form.step[enctype]");
if (form) {
  const button = form.querySelector("button");
  const label = button.textContent;
  form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: "Working…" }));
  window.addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: label }));
}
