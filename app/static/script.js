// Every page works without this. It adds progress, dropping files, and the Print button.
"use strict";
const one = (selector) => document.querySelector(selector);
const each = (selector, act) => document.querySelectorAll(selector).forEach(act);

let inUse = false; // whether reloading would lose something that was typed or sent
addEventListener("input", () => (inUse = true));

async function followRun() {
  const run = await (await fetch("progress")).json();
  if (run.busy) {
    one("#doing").textContent = run.doing ?? "";
    if (run.part) one("progress").value = run.part;
    setTimeout(followRun, 200);
  } else if (inUse || "posted" in one("#progress").dataset) {
    one("#progress").hidden = true;
    one("#finished").hidden = false;
  } else {
    location.reload();
  }
}
if (one("#progress")) followRun();

function showTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", showTarget);
showTarget();
one("#error")?.focus();
one("#error")?.scrollIntoView({ block: "center" });

// A second click would repeat a slow action. A download leaves the page in place.
addEventListener("submit", (event) => {
  const form = event.target;
  if (form.ariaBusy) return event.preventDefault();
  if (form.method !== "post" || "download" in form.dataset) return;
  form.ariaBusy = "true";
  inUse = true;
});
addEventListener("pageshow", () => each("form", (form) => (form.ariaBusy = null)));

each("[data-print]", (button) => {
  button.hidden = false;
  button.addEventListener("click", () => print());
});

each(".drop input", (input) => {
  const zone = input.closest(".drop");
  const send = () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(bytes > input.dataset.limit ? input.dataset.tooLarge : "");
    if (input.files.length) input.form.requestSubmit();
  };
  zone.classList.add("scripted");
  input.addEventListener("change", send);
  // Anywhere on the page, as a near miss would have the browser open the file in the app's place.
  addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    input.files = event.dataTransfer.files;
    send();
  });
});
