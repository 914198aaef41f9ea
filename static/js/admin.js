// A second click must not repeat a step, such as a grant of attempts, and a long step must show signs of life.
"use strict";

const PATIENCE_MS = 1000;

// A new page cannot be given a file, so a form that comes back with a question is put into this one.
async function sendKeepingFiles(form, submitter) {
  const response = await fetch(location.href, {
    method: "POST", body: new FormData(form, submitter), headers: { "X-Keeps-Files": "1" },
  });
  if (response.status === 204) return location.assign(response.headers.get("Location"));
  if (response.redirected) return location.assign(response.url);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const main = page.querySelector("main");
  if (!main) throw new Error(`The server answered ${response.status}`);
  for (const input of form.querySelectorAll("input[type=file]")) {
    const twin = page.getElementById(input.id);
    if (twin) twin.files = input.files;
  }
  document.querySelector("main").replaceWith(main);
  main.querySelectorAll("form[method=post]").forEach(guard);
  main.tabIndex = -1;
  main.focus();
  scrollTo(0, 0);
}

function sayUnanswered(form, error) {
  document.getElementById("unanswered")?.remove();
  form.querySelector(".actions").before(Object.assign(document.createElement("p"), {
    id: "unanswered", className: "notice error", role: "alert",
    textContent: `${error.message}. If the file has changed, choose it again. ` +
      "Before you try again, look whether the step was done.",
  }));
}

function guard(form) {
  const working = form.querySelector(".working");
  let timer = null;

  function release() {
    clearInterval(timer);
    timer = null;
    if (working) working.hidden = true;
    for (const button of form.elements) button.removeAttribute("aria-disabled");
  }

  form.addEventListener("submit", (event) => {
    if (timer) return event.preventDefault();
    const began = Date.now();
    // Not `disabled`, which would keep the button's name out of the request.
    event.submitter?.setAttribute("aria-disabled", "true");
    timer = setInterval(() => {
      if (!working) return;
      if (working.hidden) {
        working.hidden = false;
        working.scrollIntoView({ block: "nearest" });
      }
      const seconds = Math.round((Date.now() - began) / 1000);
      working.querySelector("[role=timer]").textContent = `${seconds} s`;
    }, PATIENCE_MS);
    if (form.matches(".step") && form.querySelector("input[type=file]")) {
      event.preventDefault();
      sendKeepingFiles(form, event.submitter).catch((error) => {
        release();
        sayUnanswered(form, error);
      }).finally(() => form.isConnected || release());
    }
  });

  // The back button can restore the page as it was left.
  addEventListener("pageshow", (event) => event.persisted && release());
}

// A download leaves the page in place, so nothing would release its form.
document.querySelectorAll("form[method=post]:not([data-download])").forEach(guard);
