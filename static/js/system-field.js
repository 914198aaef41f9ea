// Says what the typed name means, and fills in a known system's track unless the person has chosen one.
"use strict";

// Near enough to the site's own comparison, which decides.
const nameKey = (name) => name.normalize("NFKD").toUpperCase().replace(/\p{Cf}/gu, "").trim().replace(/\s+/g, " ");
const systemField = () => document.querySelector("input[list=systems]");
let trackIsChosen = false;

function knownSystem(field) {
  const alike = [...field.list.options].filter((option) => nameKey(option.value) === nameKey(field.value));
  return alike.find((option) => option.value === field.value) ?? alike[0];
}

function meaning(field) {
  const known = knownSystem(field);
  if (!known) return nameKey(field.value) ? "This will be a new system." : "";
  const track = field.dataset.track ?? field.form.elements.track.value;
  const where = `“${known.value}” is in the ${known.dataset.trackName} track.`;
  if (!track || track === known.dataset.track) return where;
  return `${where} ${"mayMove" in known.dataset ? "It moves unless this upload is rejected." : "Use that track, or another name."}`;
}

function explainSystem() {
  const field = systemField();
  if (!field) return;
  if (!document.getElementById("system-meaning")) {
    field.after(Object.assign(document.createElement("small"), { id: "system-meaning", role: "status" }));
  }
  document.getElementById("system-meaning").textContent = meaning(field);
}

document.addEventListener("input", (event) => {
  const field = systemField();
  const track = field?.form.elements.track;
  if (event.target === track) trackIsChosen = Boolean(track.value);
  // A new name that begins with a known one must not keep that one's track.
  if (event.target === field && track && !trackIsChosen) track.value = knownSystem(field)?.dataset.track ?? track.options[0].value;
  explainSystem();
});
// After Back, the browser puts the person's choice back without an event.
addEventListener("pageshow", () => {
  const field = systemField();
  const track = field?.form.elements.track;
  if (track?.value && track.value !== knownSystem(field)?.dataset.track) trackIsChosen = true;
  // On a reload, Firefox puts an empty choice back over the track of the system that the site filled in.
  if (track && !track.value) track.value = knownSystem(field)?.dataset.track ?? "";
  explainSystem();
});
document.addEventListener("refreshed", explainSystem);
