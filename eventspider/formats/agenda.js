const form = document.querySelector("form");
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/’/g, "'").toLowerCase();
const days = [...document.querySelectorAll("section")].map((section) => ({
  section,
  entries: [...section.querySelectorAll("article")].map((article) => ({
    article,
    text: fold(`${section.querySelector("h2").textContent} ${article.textContent}`),
  })),
}));

function filter() {
  const { search, ...menus } = Object.fromEntries(new FormData(form));
  const words = fold(search).split(/\s+/);
  const chosen = Object.entries(menus).filter(([, value]) => value);
  let count = 0;
  for (const { section, entries } of days) {
    const before = count;
    for (const { article, text } of entries) {
      const wanted =
        words.every((word) => text.includes(word)) && chosen.every(([name, value]) => article.dataset[name] === value);
      article.hidden = !wanted;
      count += wanted;
    }
    section.hidden = count === before;
  }
  document.querySelector("output").textContent = `${count} event${count === 1 ? "" : "s"}`;
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
window.addEventListener("pageshow", filter); // going back restores what was typed
