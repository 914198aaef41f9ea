// Keeps a waiting submission's page up to date.
"use strict";

async function follow(delay) {
  const current = document.getElementById("submission");
  if (!current.hasAttribute("data-pending")) return;
  await new Promise((resolve) => setTimeout(resolve, delay));
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const next = page.getElementById("submission");
    if (next) {
      current.replaceWith(next);
      document.title = page.title;
      document.dispatchEvent(new Event("refreshed"));
    }
  } catch {
    // The site is restarting, or the network is away: keep asking.
  }
  follow(Math.min(delay * 1.1, 5000));
}

follow(400);
