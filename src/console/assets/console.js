// Comforts only: every page works without this file.

const REFRESH_MILLISECONDS = 4000;

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

// Choosing a claim or a field highlights its evidence.

function choose(choice) {
  const keys = choice.dataset.show.split(" ");
  for (const other of all("[data-show]")) other.ariaCurrent = other === choice ? "true" : null;
  for (const mark of all("[data-evidence]")) mark.classList.toggle("lit", keys.includes(mark.dataset.evidence));
  one(".lit")?.scrollIntoView({ block: "nearest" });
  centreHighlight();
}

function centreHighlight() {
  const [pictures, lit] = [one(".pictures"), one(".lit")];
  if (!lit) return;
  const offset = lit.getBoundingClientRect().top - pictures.getBoundingClientRect().top;
  pictures.scrollBy({ top: offset - pictures.clientHeight / 2 });
}

document.addEventListener("click", (event) => {
  const choice = event.target.closest("[data-show]");
  if (!choice) return;
  event.preventDefault();
  choose(choice);
});

// A refusal appears in the form that caused it, and what was typed stays.

function showRefusal(form, why, field) {
  one("[role=alert]", form)?.remove();
  const alert = Object.assign(document.createElement("p"), { className: "notice high", role: "alert", textContent: why });
  (field?.parentElement ?? form).append(alert);
  alert.scrollIntoView({ block: "nearest" });
}

async function send(form, submitter) {
  const fields = new FormData(form, submitter);
  const response = await fetch(submitter?.getAttribute("formaction") ?? form.getAttribute("action"), {
    method: "POST",
    body: form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields),
  });
  const page = await parse(response);
  const mistaken = one("[aria-invalid]", page);
  if (mistaken) return showRefusal(form, mistaken.nextElementSibling.textContent, form.elements[mistaken.name]);
  if (!response.ok) return showRefusal(form, (one("#refusal", page) ?? page.body).textContent);

  if (response.redirected && response.url !== location.href) history.pushState(null, "", response.url);
  document.title = page.title;
  document.body.replaceWith(page.body);
  one("main").focus();
  scrollTo(0, 0);
  arrive();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || "native" in form.dataset) return;
  event.preventDefault();
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  const unanswered = "The server did not answer. Reload the page to see whether this was done.";
  await send(form, event.submitter).catch(() => showRefusal(form, unanswered));
  form.ariaBusy = null;
});

let shown;
function arrive() {
  shown = location.pathname + location.search;
  centreHighlight();
  const section = one(".side [aria-current]");
  section?.parentElement.scrollTo({ left: section.offsetLeft - innerWidth / 3 });
}
addEventListener("popstate", () => shown === location.pathname + location.search || location.reload());
arrive();

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits], [data-drop] input")) target.form.requestSubmit();
  if (target.matches("[data-all]")) for (const box of all("tbody [type=checkbox]", target.form)) box.checked = target.checked;
  if (target.form && one("[data-preview]", target.form)) updateTotal(target.form);
});

// A proposed run's total follows its ticks. The server works it out, as it will at the release.

async function updateTotal(form) {
  const asked = (form.lastAsked = new URLSearchParams(new FormData(form)));
  const response = await fetch(one("[data-preview]", form).formAction, { method: "POST", body: asked });
  const first = one("[name=case]", form).value;
  const fresh = all("[name=case]", await parse(response)).find((box) => box.value === first)?.form;
  if (form.lastAsked !== asked) return;
  const figures = (within) => all("td.figure, [data-total]", within);
  const states = (within) => all("[name=seen]", within).map((seen) => seen.value).join();
  if (!fresh || states(fresh) !== states(form)) return one("[data-total]", form).replaceChildren("Press “Update the total”.");
  const updated = figures(fresh);
  figures(form).forEach((figure, at) => figure.replaceWith(updated[at]));
}

// Files dropped anywhere on the queue are uploaded.

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const input = one("[data-drop] [type=file]");
    if (!input || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    input.files = event.dataTransfer.files;
    input.form.requestSubmit();
  });
}

// The keyboard: j and k move through a list, and / searches.

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  const rows = all("[data-row]").filter((row) => row.checkVisibility());
  const at = rows.indexOf(document.activeElement);
  const next = { j: rows[at + 1], k: rows[at - 1], "/": one("[type=search]") }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
  if (next.dataset.show) choose(next);
});

// The queue keeps itself up to date, and keeps the reader's place.

async function refresh() {
  const live = one("#live");
  // A search may read every case, which is too dear to repeat unasked.
  if (!live || document.hidden || new URLSearchParams(location.search).get("q")) return;
  const response = await fetch(location.href);
  if (response.redirected) return location.assign(response.url);
  const fresh = one("#live", await parse(response));
  if (!fresh || fresh.isEqualNode(live)) return;
  const focused = live.contains(document.activeElement) && document.activeElement.href;
  live.replaceWith(fresh);
  all("a", fresh).find((link) => link.href === focused)?.focus({ preventScroll: true });
}

// A server that is restarting is simply asked again.
const keepRefreshing = () => setTimeout(() => refresh().catch(() => {}).finally(keepRefreshing), REFRESH_MILLISECONDS);
keepRefreshing();
