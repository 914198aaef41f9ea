// Small comforts on every page: local times, time left, copy buttons, confirmations. Nothing depends on them.
"use strict";

const localTime = new Intl.DateTimeFormat("en-GB", {
  year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});

function timeLeft(instant) {
  const minutes = Math.floor((instant - Date.now()) / 60000);
  // Nobody counts the days to a date that is a season away.
  if (minutes < 0 || minutes > 100 * 1440) return "";
  if (minutes < 60) return minutes ? `in ${minutes} min` : "in under a minute";
  if (minutes < 48 * 60) return `in ${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `in ${Math.floor(minutes / 1440)} days`;
}

function showTimes() {
  for (const time of document.querySelectorAll("time[data-local]")) {
    time.textContent = localTime.format(new Date(time.dateTime));
  }
  for (const element of document.querySelectorAll("[data-left]")) {
    element.textContent = timeLeft(new Date(element.dataset.left));
  }
  for (const element of document.querySelectorAll("[data-deadline]")) {
    const instant = new Date(element.dataset.deadline);
    element.textContent = [`${localTime.format(instant)} your time`, timeLeft(instant)].filter(Boolean).join(", ");
  }
}

function addCopyButtons() {
  if (!navigator.clipboard) return;
  for (const source of document.querySelectorAll("[data-copy]")) {
    const button = Object.assign(document.createElement("button"), {
      type: "button", className: "quiet copy", textContent: "Copy",
    });
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    });
    source.after(button);
  }
}

// Where scroll bars hide until used, nothing else tells that a table goes on.
function markCutTables() {
  for (const box of document.querySelectorAll(".table-scroll")) {
    box.classList.toggle("cut", box.scrollWidth - box.clientWidth - box.scrollLeft > 2);
  }
}

for (const type of ["load", "resize", "scroll", "toggle", "refreshed"]) addEventListener(type, markCutTables, true);
document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
document.addEventListener("refreshed", showTimes);
setInterval(showTimes, 30000);
showTimes();
addCopyButtons();
