{% include "widgets.js" %}

if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", location.pathname);

const markForm = document.getElementById("mark");
const TEXT_FIELDS = "input[type=text], textarea";

// The keyboard

function enterSaves(event) {
  if (event.ctrlKey || event.metaKey) return true;
  if (event.target.matches("[data-enter-saves]")) return !event.shiftKey;
  return !event.target.matches("a, button, summary, textarea");
}

function onEnter(event) {
  const { target } = event;
  if (event.isComposing || target.closest("form:not(#mark)")) return;
  if (target.matches("a, summary") || !markForm || !enterSaves(event)) return;
  event.preventDefault();
  const isInAGrid = target.closest(".cells") && !(event.ctrlKey || event.metaKey); // which may be half filled
  if (!isInAGrid) markForm.requestSubmit();
}

document.addEventListener("keydown", (event) => {
  if (event.altKey) return;
  // A key held down must not mark answer after answer unseen.
  if (event.key === "Enter") return event.repeat ? event.preventDefault() : onEnter(event);
  if (event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") return event.target.blur();
  if (event.target.matches(TEXT_FIELDS)) return;
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
  if (!control || event.repeat) return;
  event.preventDefault();
  if (!control.matches(TEXT_FIELDS)) return control.click();
  control.focus();
  // What is typed or pasted next replaces the student's own text, and adds to the marker's.
  const end = control.value.length;
  control.setSelectionRange(control.value === control.dataset.theirs ? 0 : end, end);
});

// "None of these" and the rubric's items exclude each other.
markForm?.addEventListener("input", ({ target }) => {
  const others = { none: "ticked", ticked: "none" }[target.name];
  if (target.checked && others) for (const box of markForm.querySelectorAll(`[name=${others}]`)) box.checked = false;
});

// Comments given so far: the five commonest that hold what is typed.

function offerComments(field) {
  const buttons = [...document.querySelectorAll("[data-comment]")];
  for (const button of buttons) {
    button.addEventListener("click", () => {
      write(field, button.dataset.comment);
      field.focus();
    });
  }
  field.addEventListener("input", () => {
    const fitting = buttons.filter((button) => button.dataset.comment.toLowerCase().includes(field.value.toLowerCase()));
    const shown = (fitting.length ? fitting : buttons).slice(0, 5);
    for (const button of buttons) button.hidden = !shown.includes(button);
  });
}

// What was meant, and how it is read

async function readingOf(address, meant) {
  const body = new URLSearchParams({ token: markForm.elements.token.value, meant });
  try {
    return await (await fetch(address, { method: "POST", body })).json();
  } catch {
    return { fault: "The reading cannot be shown. Is the site still running?" };
  }
}

function setUpMeant(field) {
  const reading = markForm.querySelector(".reading");
  let timer;
  const preview = async () => {
    const typed = field.value;
    if (!typed.trim()) return;
    const reply = await readingOf(reading.dataset.from, typed);
    if (typed !== field.value) return;
    if (reply.fault && typed === field.dataset.theirs) reading.textContent = "This is their own text. Change it, or give the points.";
    else if (reply.fault) reading.textContent = reply.fault;
    else reading.innerHTML = `<span class="faint">Read as</span> ${reply.html}`; // the server has escaped all typed text
  };
  addWidgets(field);
  field.addEventListener("input", () => {
    reading.textContent = "";
    clearTimeout(timer);
    timer = setTimeout(preview, 200);
  });
  for (const [id, text] of Object.entries({ theirs: field.dataset.theirs, clear: "" })) {
    document.getElementById(id).addEventListener("click", () => {
      write(field, text);
      field.focus();
    });
  }
  preview();
}

if (markForm) offerComments(markForm.elements.comment);
if (markForm?.elements.meant) setUpMeant(markForm.elements.meant);

// Drafts. What is typed or ticked stays in this browser until a page says that it was saved, whatever becomes of
// the server. A draft remembers which mark and answer it was made on, and comes back by itself only on those.

const SENT = "grader-review-sent";
const isRefusal = Boolean(document.querySelector("[role=alert]"));
const controlsOf = (form) => [...form.querySelectorAll("[name]:not([type=hidden])")];
const nameOf = (control) => (control.type === "checkbox" ? `${control.name} ${control.value}` : control.name);
const valueOf = (control) => (control.type === "checkbox" ? control.checked : control.value);
const valuesOf = (form) => Object.fromEntries(controlsOf(form).map((control) => [nameOf(control), valueOf(control)]));
const basisOf = (form) => `${form.elements.seen.value} ${form.elements.answer?.value ?? ""}`;

function restore(form, values) {
  for (const control of controlsOf(form).filter((each) => nameOf(each) in values)) {
    if (control.type === "checkbox") control.checked = values[nameOf(control)];
    else write(control, values[nameOf(control)]);
  }
}

function inWords(form, values) {
  const filled = controlsOf(form).filter((control) => values[nameOf(control)]);
  const said = (control) =>
    control.type === "checkbox" ? `✓ ${control.labels[0].querySelector("span").textContent}` : values[nameOf(control)];
  return filled.map(said).join("\n");
}

function offerDraft(form, name, values) {
  const use = element("button", { type: "button" }, "Use my draft");
  const discard = element("button", { type: "button" }, "Discard it");
  const notice = element(
    "div",
    { className: "notice draft" },
    element("p", {}, "This mark or answer has changed since you began a draft, which was not saved:"),
    element("pre", {}, inWords(form, values)),
    element("p", { className: "row" }, use, discard),
  );
  use.addEventListener("click", () => restore(form, values));
  discard.addEventListener("click", () => localStorage.removeItem(name));
  for (const button of [use, discard]) button.addEventListener("click", () => notice.remove());
  form.before(notice);
}

function keepDraft(form) {
  const name = `grader-review ${document.querySelector("nav").dataset.assignment} ${form.dataset.draft}`;
  const draft = JSON.parse(localStorage.getItem(name));
  form.addEventListener("input", () => {
    localStorage.setItem(name, JSON.stringify({ basis: basisOf(form), values: valuesOf(form) }));
  });
  form.addEventListener("submit", (event) => event.defaultPrevented || sessionStorage.setItem(SENT, name));
  if (!draft?.values) return;
  if (JSON.stringify(draft.values) === JSON.stringify(valuesOf(form))) {
    if (!isRefusal) localStorage.removeItem(name);
    return;
  }
  form.closest("details")?.setAttribute("open", "");
  if (draft.basis === basisOf(form)) restore(form, draft.values);
  else offerDraft(form, name, draft.values);
}

// The second half of a double Enter or click can land on the page that the first half led to. There it would save a
// draft unseen, or replace the colleague's mark that the page is warning of.
function ignoreSecondPress() {
  const until = Date.now() + 1500;
  let isTouched = false;
  const touch = (event) => (isTouched ||= !["Enter", "Control", "Meta"].includes(event.key));
  for (const name of ["input", "keydown"]) document.addEventListener(name, touch);
  const guard = (event) => {
    if (event.target.dataset.draft && !isTouched && Date.now() < until) event.preventDefault();
  };
  document.addEventListener("submit", guard, { capture: true });
}

const isSaved = Boolean(document.getElementById("outcome")) && !isRefusal;
try {
  if (isSaved) localStorage.removeItem(sessionStorage.getItem(SENT));
  sessionStorage.removeItem(SENT);
  document.querySelectorAll("form[data-draft]").forEach(keepDraft);
} catch {
  // Marking works without storage; it just keeps no drafts.
}
if (isSaved || isRefusal) ignoreSecondPress();

// A link to a closed section opens it.
addEventListener("load", () => document.querySelector("details:target")?.setAttribute("open", ""));
