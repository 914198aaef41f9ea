// A preview under each Markdown field. The server renders it, as it will for readers.
"use strict";

{
  const PAUSE_MS = 400;
  const address = document.currentScript.dataset.preview;
  const timers = new WeakMap();

  const render = async (field) => {
    const output = field.nextElementSibling.querySelector(".prose");
    const text = field.value;
    const body = new URLSearchParams({ text, csrfmiddlewaretoken: field.form.elements.csrfmiddlewaretoken.value });
    // A redirect leads to the page for signing in.
    const response = await fetch(address, { method: "POST", body, redirect: "manual" }).catch(() => null);
    const html = response?.ok ? await response.text() : null;
    // Answers can overtake each other.
    if (field.value !== text) return;
    if (html) output.innerHTML = html;
    else if (html === "") output.textContent = "Nothing to show yet.";
    else if (!response) output.textContent = "No preview: the site did not answer.";
    else if (response.status === 413) output.textContent = "No preview: the text is too long for one.";
    else if (response.status >= 500) output.textContent = `No preview: the site answered ${response.status}.`;
    else output.textContent = "No preview: your session has ended. Copy your text, then reload the page.";
  };

  for (const field of document.querySelectorAll("textarea[data-markdown]")) {
    field.insertAdjacentHTML("afterend",
      '<details class="markdown-preview"><summary>Preview</summary><div class="card prose"></div></details>');
  }

  // On the document, since "Add another" copies a row without its listeners.
  document.addEventListener("toggle", ({ target }) => {
    if (target.matches(".markdown-preview[open]")) render(target.previousElementSibling);
  }, true);
  document.addEventListener("input", ({ target }) => {
    if (!target.nextElementSibling?.matches(".markdown-preview[open]")) return;
    clearTimeout(timers.get(target));
    timers.set(target, setTimeout(render, PAUSE_MS, target));
  });
}
