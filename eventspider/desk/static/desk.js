// What every screen has: forms that post in the background, keyboard shortcuts, and frames that show their marks.

const message = document.getElementById("message");
let isPosting = false;

export function say(text, isError = false) {
  message.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  message.classList.toggle("error", isError);
}

/** Gives the response, or throws an error whose message is for the user. */
export async function post(address, form) {
  const response = await fetch(address, { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => {
    throw new Error("The desk does not answer. Start it again with `eventspider review`.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Scrolls a frame to the first marked title, or else to any marked value. */
export function showMarks(frame) {
  const page = frame.contentDocument;
  scrollToMark(frame, page.querySelector("mark.title") ?? page.querySelector("mark[class]"));
}

function scrollToMark(frame, mark) {
  if (mark) frame.contentWindow.scrollBy(0, mark.getBoundingClientRect().top - frame.clientHeight / 4);
}

/** Each word of a frame's legend leads to its mark, and is struck out if the page has none. */
export function linkLegend(frame) {
  for (const button of frame.closest("figure").querySelectorAll(".legend button")) {
    const mark = frame.contentDocument.querySelector(`mark.${button.value}`);
    button.disabled = !mark;
    button.onclick = () => scrollToMark(frame, mark);
  }
}

export function whenLoaded(frame, act) {
  const page = frame.contentDocument;
  if (page?.readyState === "complete" && page.URL !== "about:blank") act();
  else frame.addEventListener("load", act, { once: true });
}

// A failure keeps what was typed. After a success the desk stays busy until the next screen, so no key acts twice.
async function submit(event) {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (isPosting) return;
  setPosting(true);
  try {
    const response = await post(event.submitter?.getAttribute("formaction") ?? form.getAttribute("action"), form);
    sessionStorage.setItem("message", await response.text());
    if (response.headers.has("Location")) location.assign(response.headers.get("Location"));
    else location.reload();
  } catch (error) {
    say(error.message, true);
    setPosting(false);
  }
}

function setPosting(value) {
  isPosting = value;
  document.body.setAttribute("aria-busy", value);
}

function press(event) {
  const isTyping = event.target.matches("input:not([type=checkbox]), select") && event.key !== "Escape";
  if (isPosting || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const controls = [...document.querySelectorAll("[data-key]")];
  const control = controls.find((one) => one.dataset.key === event.key && !one.closest("[hidden]"));
  if (control) {
    event.preventDefault();
    control.click();
  }
}

function toggle(form) {
  form.hidden = !form.hidden;
  if (form.hidden) document.querySelector(`[aria-controls="${form.id}"]`).focus();
  else form.querySelector("input:not([type=hidden])").focus();
}

document.addEventListener("submit", submit);
document.addEventListener("keydown", press);
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

for (const button of document.querySelectorAll("button[aria-controls]")) {
  button.addEventListener("click", () => toggle(document.getElementById(button.getAttribute("aria-controls"))));
}
for (const all of document.querySelectorAll("[data-ticks]")) {
  all.addEventListener("change", () => {
    for (const box of all.form.querySelectorAll(`[name="${all.dataset.ticks}"]`)) box.checked = all.checked;
  });
}
for (const frame of document.querySelectorAll(".page:not(.calendar) iframe")) {
  whenLoaded(frame, () => {
    showMarks(frame);
    linkLegend(frame);
    frame.contentDocument.addEventListener("keydown", press);
  });
}

for (const frame of document.querySelectorAll(".calendar iframe")) {
  whenLoaded(frame, () => { // no other site may load in the frame
    for (const link of frame.contentDocument.querySelectorAll('a[href^="http"]')) link.target = "_blank";
  });
}

say(sessionStorage.getItem("message") ?? "");
sessionStorage.removeItem("message");
