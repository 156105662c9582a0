// Passkeys need this file. All else in it is a comfort, without which every page still works.

/** @typedef {{ceremony: "create" | "get", nonce: string, options: any}} Challenge */

const REFRESH_MILLISECONDS = 4000;

/** @type {(selector: string, within?: ParentNode) => any} */
const one = (selector, within = document) => within.querySelector(selector);
/** @type {(selector: string, within?: ParentNode) => any[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
/** @type {(event: Event) => any} */
const targetOf = (event) => event.target;
/** @type {(fields: FormData) => URLSearchParams} */
const asQuery = (fields) => new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
/** @param {Response} response */
const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

// Choosing a claim or a field highlights its evidence.

/** @param {HTMLElement} choice */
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
  const choice = targetOf(event).closest("[data-show]");
  if (!choice) return;
  event.preventDefault();
  choose(choice);
});

// A refusal appears in the form that caused it, and what was typed stays.

/** @param {HTMLFormElement} form @param {string} why @param {Element} [field] */
function showRefusal(form, why, field) {
  one("[role=alert]", form)?.remove();
  const alert = Object.assign(document.createElement("p"), { className: "notice high", role: "alert", textContent: why });
  (field?.parentElement ?? form).append(alert);
  alert.scrollIntoView({ block: "nearest" });
}

// The server refuses an act that takes a passkey with a challenge, and is then asked again.

/** @param {Challenge} challenge */
async function answerOf({ ceremony, options }) {
  const credential = await (ceremony === "create"
    ? navigator.credentials.create({ publicKey: PublicKeyCredential.parseCreationOptionsFromJSON(options) })
    : navigator.credentials.get({ publicKey: PublicKeyCredential.parseRequestOptionsFromJSON(options) }));
  return /** @type {PublicKeyCredential} */ (credential).toJSON();
}

/** @param {Error} error @param {Challenge} challenge */
function whyNoPasskey(error, { options }) {
  const site = options.rpId ?? options.rp.id;
  if (site !== location.hostname) return `Passkeys here belong to ${site}. Open Countersign at that address, and try again.`;
  if (error.name === "InvalidStateError") return "This device already holds one of your passkeys.";
  if (error.name === "NotAllowedError") return "Your passkey was not used, so nothing was done. Try again when you have it at hand.";
  return "This browser cannot use a passkey here, so nothing was done. Try an up-to-date one.";
}

class Unsent extends Error {}

/** @type {(address: string, body: BodyInit, answers?: object) => Promise<{response: Response, page: Document}>} */
async function post(address, body, answers) {
  const response = await fetch(address, { method: "POST", body, headers: answers && { "X-Passkey": JSON.stringify(answers) } });
  const page = await parse(response);
  if (response.status !== 428) return { response, page };
  const ask = JSON.parse(one("[data-passkey]", page).dataset.passkey);
  const credential = await answerOf(ask).catch((error) => Promise.reject(new Unsent(whyNoPasskey(error, ask))));
  return post(address, body, { ...answers, [ask.ceremony]: { nonce: ask.nonce, credential } });
}

// A form outlives its session: after a new login it takes that session's token.

let hasLapsed = false;
async function renewTokens() {
  const fresh = one("form[action='/logout'] [name=csrf]", await parse(await fetch("/account")));
  if (fresh) for (const token of all("[name=csrf]")) token.value = fresh.value;
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
async function send(form, submitter) {
  if (hasLapsed) await renewTokens();
  const fields = new FormData(form, submitter);
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const { response, page } = await post(address, form.enctype === "multipart/form-data" ? fields : asQuery(fields));
  hasLapsed = response.redirected && response.url === `${location.origin}/login`;
  if (hasLapsed) throw new Unsent("Your session has ended, so nothing was done. Log in again in another tab, then come back and press the button again. What you typed is still here.");
  const mistaken = one("[aria-invalid]", page);
  if (mistaken) return showRefusal(form, mistaken.nextElementSibling.textContent, one(`[name=${mistaken.name}]`, form));
  if (!response.ok) return showRefusal(form, (one("#refusal", page) ?? page.body).textContent);

  if (response.redirected && response.url !== location.href) history.pushState(null, "", response.url);
  document.title = page.title;
  document.body.replaceWith(page.body);
  one("main").focus();
  scrollTo(0, 0);
  arrive();
}

document.addEventListener("submit", async (event) => {
  const form = targetOf(event);
  if (form.method !== "post" || "native" in form.dataset) return;
  event.preventDefault();
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  const unanswered = "The server did not answer. Reload the page to see whether this was done.";
  await send(form, event.submitter).catch((error) => showRefusal(form, error instanceof Unsent ? error.message : unanswered));
  form.ariaBusy = null;
});

/** @type {string} */
let shown;
function arrive() {
  shown = location.pathname + location.search;
  centreHighlight();
}
addEventListener("popstate", () => shown === location.pathname + location.search || location.reload());
arrive();

document.addEventListener("change", (event) => {
  const target = targetOf(event);
  if (target.matches("[data-submits], [data-drop] input")) target.form.requestSubmit();
  if (target.matches("[data-all]")) for (const box of all("tbody [type=checkbox]", target.form)) box.checked = target.checked;
  if (target.form && one("[data-preview]", target.form)) updateTotal(target.form);
});

// A proposed run's total follows its ticks. The server works it out, as it will at the release.

/** @param {HTMLFormElement} form */
async function updateTotal(form) {
  const asked = (form.lastAsked = asQuery(new FormData(form)));
  const response = await fetch(one("[data-preview]", form).formAction, { method: "POST", body: asked });
  const first = one("[name=case]", form).value;
  const fresh = all("[name=case]", await parse(response)).find((box) => box.value === first)?.form;
  if (form.lastAsked !== asked) return;
  /** @param {ParentNode} within */
  const figures = (within) => all("td.figure, [data-total]", within);
  /** @param {ParentNode} within */
  const states = (within) => all("[name=seen]", within).map((seen) => seen.value).join();
  if (!fresh || states(fresh) !== states(form)) return one("[data-total]", form).replaceChildren("Press “Update the total”.");
  const updated = figures(fresh);
  figures(form).forEach((figure, at) => figure.replaceWith(updated[at]));
}

// Files dropped anywhere on the queue are uploaded.

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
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

// The keyboard. A key only moves the focus or ticks, so a slip of the hand signs nothing.

/** The first thing to fill in for the page's main act, or else its button. */
function mainAct() {
  const button = all("#step .primary, main .primary").find((it) => it.checkVisibility());
  return [...(button?.form?.elements ?? [])].find((field) => field.matches(":invalid:not(fieldset), [data-wanted]:placeholder-shown")) ?? button;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || targetOf(event).matches("input:not([type=checkbox], [type=radio]), select, textarea")) return;
  const rows = all("[data-row]").filter((row) => row.checkVisibility());
  const at = rows.indexOf(document.activeElement);
  if (event.key === "x" && at >= 0) one("[type=checkbox]", rows[at].closest("li, tr"))?.click();
  const next = { j: rows[at + 1], k: rows[at - 1], "/": one("[type=search]"), a: mainAct(), c: one(".mend"), n: one("[rel=next]") }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
  if (next.dataset.show) choose(next);
});

// A list keeps itself up to date, and keeps the reader's place.

async function refresh() {
  const live = one("#live");
  // A search may read every case, which is too dear to repeat unasked.
  if (!live || document.hidden || new URLSearchParams(location.search).get("q")) return;
  const response = await fetch(location.href);
  if (response.redirected) return location.assign(response.url);
  const fresh = one("#live", await parse(response));
  if (!fresh || fresh.isEqualNode(live) || one("[type=checkbox]:checked", live)) return;
  const focused = one("a:focus", live)?.href;
  live.replaceWith(fresh);
  all("a", fresh).find((link) => link.href === focused)?.focus({ preventScroll: true });
}

// A server that is restarting is simply asked again.
/** @type {() => unknown} */
const keepRefreshing = () => setTimeout(() => refresh().catch(() => {}).finally(keepRefreshing), REFRESH_MILLISECONDS);
keepRefreshing();
