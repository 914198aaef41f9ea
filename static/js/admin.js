// A second click must not repeat a step, such as a grant of attempts, and a long step must show signs of life.
"use strict";

const PATIENCE_MS = 1000;

function guard(form) {
  const working = form.querySelector(".working");
  let timer = null;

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
  });

  // The back button can restore the page as it was left.
  addEventListener("pageshow", (event) => {
    if (!event.persisted) return;
    clearInterval(timer);
    timer = null;
    if (working) working.hidden = true;
    form.querySelector("[aria-disabled]")?.removeAttribute("aria-disabled");
  });
}

// A download leaves the page in place, so nothing would release its form.
document.querySelectorAll("form[method=post]:not([data-download])").forEach(guard);
