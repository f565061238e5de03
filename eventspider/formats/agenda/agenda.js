// Days are ISO 8601 texts, which compare in the order of the calendar.
const form = document.querySelector("form");
const main = document.querySelector("main");
const locale = document.querySelector("header time").lang;

function fold(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/’/g, "'").toLowerCase();
}

// A calendar program subscribes to a webcal address. From any other, it takes a copy that is never updated.
function completeFeedLinks() {
  if (!location.protocol.startsWith("http")) return;
  for (const link of document.querySelectorAll("a.feed")) link.href = link.href.replace(/^https?:/, "webcal:");
  for (const link of document.querySelectorAll("a.address")) link.textContent = link.href;
}

// The page may be some days old, and its visitor in another zone than its events.
function dayFromNow(days) {
  const timeZone = main.dataset.zone || undefined;
  const clock = new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "numeric", day: "numeric" });
  const now = Object.fromEntries(clock.formatToParts().map(({ type, value }) => [type, Number(value)]));
  return new Date(Date.UTC(now.year, now.month - 1, now.day + days)).toISOString().slice(0, 10);
}

// The first and last day of a choice in the menu of days.
function periodOf(choice) {
  const untilSunday = (7 - new Date(dayFromNow(0)).getUTCDay()) % 7;
  const fromNow = { today: [0, 0], tomorrow: [1, 1], weekend: [Math.max(untilSunday - 1, 0), untilSunday], week: [0, 6] };
  if (!choice) return [firstShownDay(), "9999-12-31"];
  return fromNow[choice]?.map(dayFromNow) ?? [choice, choice];
}

// An export shows the days that it was asked for. A published agenda shows what is not yet over.
function firstShownDay() {
  return "dropsPast" in main.dataset ? dayFromNow(0) : "";
}

function dropPastChoices() {
  const firstDay = firstShownDay();
  for (const option of form.querySelectorAll("optgroup option")) if (option.value < firstDay) option.remove();
  for (const month of form.querySelectorAll("optgroup")) if (!month.children.length) month.remove();
}

// A day on which nothing begins has no section until a running event needs one.
function sectionOf(day) {
  const next = [...main.querySelectorAll("section")].find((section) => section.dataset.day >= day);
  if (next?.dataset.day === day) return next;
  const section = document.createElement("section");
  section.dataset.day = day;
  const time = section.appendChild(document.createElement("h2")).appendChild(document.createElement("time"));
  time.dateTime = day;
  time.lang = locale;
  time.textContent = new Date(day).toLocaleDateString(locale, { dateStyle: "full", timeZone: "UTC", calendar: "gregory" });
  return main.insertBefore(section, next ?? null);
}

// Put an event that began earlier under the first day asked for, or back in its own place.
function place({ article, day, ownPlace }, firstDay) {
  const shownDay = firstDay > day ? firstDay : day;
  if (article.parentElement.dataset.day === shownDay) return;
  if (shownDay === day) ownPlace.after(article);
  else sectionOf(shownDay).append(article);
  const isRunning = article.dataset.first < shownDay;
  article.querySelector(".clock")?.toggleAttribute("hidden", isRunning);
  article.querySelector(".running")?.toggleAttribute("hidden", !isRunning);
}

function nameNearDays() {
  for (const [days, name] of ["today", "tomorrow"].entries()) {
    const heading = main.querySelector(`section[data-day="${dayFromNow(days)}"] h2`);
    if (!heading || heading.querySelector("span")) continue;
    const label = document.createElement("span");
    label.textContent = form.querySelector(`[name=day] [value=${name}]`).textContent;
    heading.append(" ", label);
  }
}

function filter(entries) {
  const values = Object.fromEntries(new FormData(form));
  const { search, day, ...menus } = values;
  const words = fold(search).split(/\s+/);
  const [firstDay, lastDay] = periodOf(day);
  const chosen = Object.entries(menus).filter(([, value]) => value);
  let count = 0;
  for (const entry of entries) {
    const data = entry.article.dataset;
    const isWanted =
      data.last >= firstDay &&
      data.first <= lastDay &&
      chosen.every(([name, value]) => data[name] === value) &&
      words.every((word) => entry.text.includes(word));
    entry.article.hidden = !isWanted;
    if (isWanted) place(entry, firstDay);
    count += isWanted;
  }
  for (const section of main.querySelectorAll("section")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  nameNearDays();
  const output = form.querySelector("output");
  output.textContent = output.dataset[count === 1 ? "one" : "many"].replace("{}", count.toLocaleString(locale));
  form.querySelector("[type=reset]").hidden = !Object.values(values).some(Boolean);
  main.querySelector(".empty").hidden = count > 0;
}

function entryOf(article) {
  const section = article.parentElement;
  const ownPlace = section.insertBefore(document.createComment(""), article);
  const text = fold(`${section.firstElementChild.textContent} ${article.textContent}`);
  return { article, day: section.dataset.day, ownPlace, text };
}

function startFilters() {
  const entries = [...main.querySelectorAll("article")].map(entryOf);
  const update = () => filter(entries);
  dropPastChoices();
  form.hidden = false;
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => {
    form.elements.day.focus(); // the button is about to be hidden
    setTimeout(update); // the fields are emptied after this event
  });
  window.addEventListener("pageshow", update); // on loading, and when going back restores what was chosen
}

completeFeedLinks();
if (form) startFilters();
