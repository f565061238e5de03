// Teaching: a click in the page's copy fills the form's next field, and every change brings a new preview.
// The copy's frame runs no script, so its clicks are heard from here.

import { linkLegend, post, say, showMarks, whenLoaded } from "./desk.js";

const form = document.getElementById("teaching");
const examples = document.getElementById("examples");
const preview = document.getElementById("preview");
const frame = document.querySelector("iframe");
const SEPARATORS = /^[\s|·•,:;@–—-]+|[\s|·•,:;@–—-]+$/g;

let awaited; // the field that the next click fills
let latestRequest = 0;

function waitFor(field) {
  awaited?.classList.remove("awaited");
  awaited = field;
  awaited.classList.add("awaited");
}

function take(event) {
  const selected = frame.contentDocument.getSelection().toString();
  const mark = event.target.closest("mark");
  if (!mark && !selected.trim()) return;
  const field = (name) => awaited.closest("fieldset").elements[name];
  const { day, time } = mark?.dataset ?? {};
  if (awaited.name === "day" || (awaited.name !== "title" && !selected && (day || time))) {
    if (!day && !time) return say("That was not read as a date or a time. Click another text, or type it.", true);
    if (day && awaited.name !== "time") [field("day").value, field("time").value] = [day, time ?? field("time").value];
    else if (time) field("time").value = time;
  } else if (awaited.name === "time") {
    return say("That was not read as a time. Click another text, or type it.", true);
  } else {
    awaited.value = (selected || mark.textContent).replace(/\s+/g, " ").replace(SEPARATORS, "");
  }
  waitFor(["title", "day"].map(field).find((one) => !one.value) ?? field("place"));
  say("");
  restart();
}

/** Row numbers belong to one reading, so a new example or reading starts without them. */
function restart(reading = 1) {
  form.elements.reading.value = reading;
  for (const box of preview.querySelectorAll("[name=not_row]")) box.checked = false;
  refresh();
}

async function refresh() {
  const request = ++latestRequest;
  preview.setAttribute("aria-busy", true);
  for (const button of preview.querySelectorAll("button")) button.disabled = true; // only what was seen can be saved
  const result = await post(form.dataset.preview, form).then((response) => response.text(), (error) => error);
  if (request !== latestRequest) return;
  preview.setAttribute("aria-busy", false);
  if (result instanceof Error) showFailure(result);
  else show(result);
}

function show(html) {
  preview.innerHTML = html;
  const { body } = frame.contentDocument;
  const marked = document.getElementById("marked").dataset;
  const isFirst = !body.classList.contains("clickable");
  const scrolled = frame.contentWindow.scrollY;
  form.elements.reading.value = marked.reading;
  body.className = "clickable";
  body.innerHTML = marked.html;
  linkLegend(frame);
  if (isFirst) showMarks(frame);
  else frame.contentWindow.scrollTo(0, scrolled);
}

function showFailure(error) {
  const note = document.createElement("p");
  note.className = "note";
  note.textContent = error.message.charAt(0).toUpperCase() + error.message.slice(1);
  preview.replaceChildren(note);
}

document.getElementById("add-example").addEventListener("click", () => {
  const example = examples.appendChild(examples.firstElementChild.cloneNode(true));
  for (const field of example.elements) {
    field.value = "";
    field.classList.remove("awaited");
  }
  waitFor(example.elements.title);
});
examples.addEventListener("focusin", (event) => waitFor(event.target));
examples.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault(); // it would save a reading that has not been seen
  restart();
});
form.addEventListener("change", () => {
  examples.hidden = form.elements.none.checked;
  restart();
});
preview.addEventListener("change", refresh);
preview.addEventListener("click", (event) => {
  if (event.target.id === "next-reading") restart(Number(form.elements.reading.value) + 1);
});

waitFor(examples.firstElementChild.elements.title);
whenLoaded(frame, () => {
  frame.contentDocument.addEventListener("click", take);
  refresh();
});
