// Pointing at a mention lights up its whole entity, in gold and in the answer.
"use strict";

document.querySelector(".reading")?.addEventListener("pointerover", (event) => {
  const entity = event.target.closest("[data-entity]")?.dataset.entity;
  for (const part of document.querySelectorAll(".mention.lit")) part.classList.remove("lit");
  for (const part of document.querySelectorAll(`.mention[data-entity="${entity}"]`)) part.classList.add("lit");
});

// A page that waits for a worker reloads, and its restored position would undo the scrolling below.
addEventListener("load", () => {
  setTimeout(() => (history.scrollRestoration = document.querySelector(".reading") ? "auto" : "manual"));
});

// The sentence that the address names. After a step back, the reader's own place counts.
if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") {
  document.querySelector(".reading > [aria-current]")?.scrollIntoView();
}
