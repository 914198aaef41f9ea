// Drag and drop, and a progress bar, for a form that also works without them.
"use strict";

const form = document.getElementById("upload");
const bar = form.querySelector("progress");
const buttons = [...form.querySelectorAll("button:enabled")];

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("dragging");
  if (event.dataTransfer.files.length > 1) showError("Drop one zip that holds all your files.");
  else if (event.dataTransfer.files.length) form.elements.file.files = event.dataTransfer.files;
});

// A check needs no name. A submission should ask for it before the file travels.
for (const button of buttons) button.addEventListener("click", () => { form.elements.system.required = button.name === "send"; });

function setBusy(busy) {
  bar.hidden = !busy;
  for (const button of buttons) button.disabled = busy;
}

// The chosen file stays in the form, so trying again is one click.
function showError(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent: text });
  document.getElementById("upload-error").replaceChildren(notice);
  notice.scrollIntoView({ block: "nearest" });
  setBusy(false);
}

function finished(request) {
  if (request.status === 200 && new URL(request.responseURL).pathname !== location.pathname) {
    location.assign(request.responseURL);
    return;
  }
  const page = new DOMParser().parseFromString(request.responseText, "text/html");
  // What the form is held to, and what it says of the team, come from the same page.
  for (const id of ["guard", "systems", "team-name", "team-facts"]) {
    if (page.getElementById(id)) document.getElementById(id).replaceWith(page.getElementById(id));
  }
  document.dispatchEvent(new Event("refreshed"));
  const changed = request.status === 200 && document.getElementById("changed");
  if (changed) {
    document.getElementById("upload-error").replaceChildren();
    changed.scrollIntoView({ block: "nearest" });
    setBusy(false);
    return;
  }
  const errors = [...page.querySelectorAll("#error-message, #upload .notice.error, #upload .errorlist li")];
  const fallback = request.status === 413 ? "The file is too large for this site." : `The site answered with error ${request.status}. Try again.`;
  showError(errors.map((error) => error.textContent).join(" ") || fallback);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const data = new FormData(form, event.submitter);
  const request = new XMLHttpRequest();
  request.upload.onprogress = (progress) => { bar.value = progress.loaded / progress.total; };
  request.onload = () => finished(request);
  request.onerror = () => showError("The connection broke, or the file changed on disk. Send it again: it will not count twice.");
  request.open("POST", location.href);
  request.send(data);
  setBusy(true);
});
addEventListener("pageshow", () => setBusy(false));
