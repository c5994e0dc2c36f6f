{% include "widgets.js" %}

// An edit is kept in this browser from the keystroke until the server says that it has it. It names the version that it
// was typed on, and the server refuses it if there is a newer one. The student then chooses between the two.

const sheet = document.getElementById("sheet");
const { base, token, variant } = sheet.dataset;
const PREFIX = `grader-draft ${variant} `;
const PAGE = crypto.getRandomValues(new Uint32Array(2)).join("-");
const PAUSE = 500, LONGEST_PAUSE = 2500, RETRY = 2000, LOOK_EVERY = 10_000; // milliseconds

const parts = new Map();
for (const field of sheet.querySelectorAll("[data-answer]")) {
  const section = field.closest(".part");
  const reading = section.querySelector(".reading");
  // `edit` is not saved yet. `clash` is the notice while the student has a choice to make.
  parts.set(field.name, { field, section, reading, saved: "", version: 0, edit: null, clash: null, readAs: "" });
}
let since = 0; // the last version that this page has heard of
let fault = ""; // why the last try to save failed
let hasStorage = true;
let lastNumber = 0;

function show(part, text) {
  if (part.field.value === text) return;
  part.field.value = text;
  part.refresh();
  readSoon();
}

// This browser's copy

const keyOf = (edit) => `${PREFIX}${edit.part} ${edit.page}`;

function keep(edit) {
  try {
    localStorage.setItem(keyOf(edit), JSON.stringify(edit));
  } catch {
    hasStorage = false;
  }
}

function drop(edit) {
  try {
    if (JSON.parse(localStorage.getItem(keyOf(edit)))?.number <= edit.number) localStorage.removeItem(keyOf(edit));
  } catch {
    hasStorage = false;
  }
}

// What an earlier page could not save, the newest first.
function leftOver() {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
    return names.map((name) => JSON.parse(localStorage.getItem(name))).sort((a, b) => b.number - a.number);
  } catch {
    hasStorage = false;
    return [];
  }
}

function edited(part) {
  lastNumber = Math.max(Date.now(), lastNumber + 1, (part.edit?.number ?? 0) + 1);
  const earlier = part.edit ?? { part: part.field.name, page: PAGE, base: part.version };
  keep((part.edit = { ...earlier, text: part.field.value, number: lastNumber }));
  saveSoon();
  readSoon();
  tell();
}

// Choosing between two answers

function offer(part, heading, text, choices) {
  const buttons = Object.entries(choices).map(([label, choose]) => {
    const button = element("button", { type: "button" }, label);
    button.addEventListener("click", () => {
      notice.remove();
      choose();
      tell();
    });
    return button;
  });
  const notice = element("div", { className: "notice clash", role: "alert" }, element("p", {}, heading));
  notice.append(element("pre", {}, text || "(nothing)"), element("p", { className: "row" }, ...buttons));
  part.section.append(notice);
  return notice;
}

function offerNewer(part, saved) {
  part.clash?.remove();
  const who = saved.by ? `${saved.by} has` : "On another page, you have";
  part.clash = offer(part, `Your answer above is not saved. ${who} saved this meanwhile:`, saved.text, {
    "Keep mine": () => {
      part.clash = null;
      part.edit.base = saved.version;
      edited(part);
    },
    "Use this one": () => {
      drop(part.edit);
      Object.assign(part, { clash: null, edit: null, version: saved.version });
      show(part, saved.text);
    },
  });
}

function offerLeftOver(part, edit) {
  offer(part, "You also typed this in another tab, and it was never saved:", edit.text, {
    "Use this one": () => {
      write(part.field, edit.text);
      drop(edit);
    },
    "Discard it": () => drop(edit),
  });
}

// Saving

async function post(path, body, options = {}) {
  const headers = { "Content-Type": "application/json", "X-Token": token };
  const request = { method: "POST", headers, body: JSON.stringify({ variant, ...body }), ...options };
  let response;
  try {
    response = await fetch(`${base}/${path}`, { ...request, signal: AbortSignal.timeout(endsAt && path === "draft" ? 6000 : 20_000) });
  } catch {
    throw new Error("There is no connection.");
  }
  const reply = await response.json().catch(() => null);
  if (reply && "shut" in reply) setClock(reply);
  if (response.status === 401) throw new Error("You have been signed out: open your link in another tab.");
  if (!response.ok || !reply) throw new Error(reply?.error ?? "The site does not answer.");
  return reply;
}

const isTooLong = (part) => part.edit?.text.length > Number(sheet.dataset.longest);
const unsaved = () => [...parts.values()].filter((part) => part.edit);
const sendable = () => unsaved().filter((part) => !shut && !part.clash && !isTooLong(part));

// As many as one request may hold.
function nextEdits() {
  let size = 0;
  const edits = sendable().map((part) => ({ ...part.edit }));
  return edits.filter((edit, at) => (size += edit.text.length) < 40_000 || at === 0);
}

function take(reply, sent) {
  for (const [name, saved] of Object.entries(reply.draft)) {
    since = Math.max(since, saved.version);
    const part = parts.get(name);
    if (!part) continue;
    part.saved = saved.text;
    const mine = sent.find((edit) => edit.part === name);
    if (reply.refused.includes(name) || (part.clash && !mine)) {
      if (part.edit) offerNewer(part, saved);
    } else if (mine && part.edit && part.edit.number > mine.number) {
      if (saved.text === mine.text) keep(Object.assign(part.edit, { base: saved.version })); // typed on meanwhile
    } else if (mine || !part.edit) {
      if (mine) drop(mine);
      Object.assign(part, { edit: null, version: saved.version });
      show(part, saved.text);
    }
  }
  // An empty answer to a part that has none is not stored.
  for (const edit of sent.filter((each) => !reply.draft[each.part] && parts.get(each.part).edit?.number === each.number)) {
    drop(edit);
    parts.get(edit.part).edit = null;
  }
}

let saving = null;
let saveTimer = null;
let firstUnsent = 0;

async function sendEdits() {
  try {
    do {
      const edits = nextEdits();
      take(await post("draft", { since, edits }), edits);
      fault = "";
    } while (sendable().length && (isHandingIn || nextEdits().length < sendable().length));
  } catch (error) {
    fault = error.message === shut ? "" : error.message;
  }
  saving = null;
  if (shut) for (const part of unsaved()) show(part, part.saved);
  saveIn(pauseAfterSaving());
  tell();
}

function pauseAfterSaving() {
  if (fault) return RETRY;
  if (!sendable().length) return LOOK_EVERY;
  return isNearTheEnd() ? 0 : PAUSE;
}

function save() {
  firstUnsent = 0;
  return (saving ??= sendEdits());
}

function saveIn(pause) {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(() => (document.hidden && !unsaved().length ? saveIn(LOOK_EVERY) : save()), pause);
}

function saveSoon() {
  firstUnsent ||= Date.now();
  saveIn(isNearTheEnd() ? 0 : Math.min(PAUSE, firstUnsent + LONGEST_PAUSE - Date.now()));
}

function news() {
  const names = (list) => list.map((part) => part.field.name).join(", ");
  const clashing = unsaved().filter((part) => part.clash);
  const tooLong = unsaved().filter(isTooLong);
  if (clashing.length) return `Not saved: choose which answer to keep for ${names(clashing)}.`;
  if (tooLong.length) return `Not saved: ${names(tooLong)} is longer than ${sheet.dataset.longest} characters.`;
  if (!unsaved().length) return "";
  if (!fault) return "Saving…";
  return `Not saved yet. ${fault} ${hasStorage ? "This browser keeps your answers, and" : "Leave this page open: it"} will go on trying.`;
}

function tell() {
  const answered = [...parts.values()].filter((part) => part.field.value.trim()).length;
  const line = document.getElementById("saving");
  const trouble = news();
  const text = trouble || `All saved. ${answered} of ${parts.size} answered.${fault ? ` ${fault}` : ""}`;
  say(line, shut ? "" : text);
  line.classList.toggle("fault", trouble.startsWith("Not"));
  say(document.getElementById("alarm"), alarm(trouble));
}

// Only on a change, or a screen reader would say it again.
function say(line, text) {
  if (line.textContent !== text) line.textContent = text;
}

{% include "site/clock.js" %}

{% include "site/checks.js" %}

// How each answer is read

let readTimer = null;
let isReading = false;
const unread = () => [...parts.values()].filter((part) => part.reading && part.readAs !== part.field.value.trim());

function readSoon(pause = PAUSE) {
  for (const part of unread()) part.reading.replaceChildren();
  for (const part of unread()) part.readAs = part.field.value.trim() ? null : "";
  clearTimeout(readTimer);
  if (!("lookingOn" in sheet.dataset)) readTimer = setTimeout(read, pause);
}

async function read() {
  const wanted = unread().slice(0, 10);
  if (isReading || !wanted.length) return;
  const answers = Object.fromEntries(wanted.map((part) => [part.field.name, part.field.value.trim()]));
  let pause = 0;
  isReading = true;
  try {
    const reply = await post("reading", { answers });
    for (const part of wanted.filter((each) => each.field.value.trim() === answers[each.field.name])) {
      const { html, fault } = reply[part.field.name] ?? {};
      part.readAs = answers[part.field.name];
      if (html) part.reading.innerHTML = `<span class="faint">Read as</span> ${html}`; // the server has escaped all typed text
      else if (fault) part.reading.replaceChildren(element("span", { className: "fault" }, `This cannot be read. ${fault}`));
    }
  } catch {
    pause = RETRY;
  }
  isReading = false;
  if (unread().length) readSoon(pause || PAUSE / 5);
}

// Starting, and handing in

let isHandingIn = false;

async function handIn() {
  isHandingIn = true;
  await saving;
  await save();
  isHandingIn = false;
  if (!unsaved().length && !fault && !shut) location.assign(`${base}/hand-in`);
  else sheet.querySelector(".clash")?.scrollIntoView({ block: "center" });
}

for (const [name, saved] of Object.entries(JSON.parse(sheet.dataset.draft))) {
  since = Math.max(since, saved.version);
  const part = parts.get(name);
  if (!part) continue;
  Object.assign(part, { saved: saved.text, version: saved.version });
  part.field.value = saved.text;
}
for (const part of parts.values()) part.refresh = addWidgets(part.field);
sheet.addEventListener("submit", (event) => event.preventDefault());

if (!("lookingOn" in sheet.dataset)) {
  for (const edit of leftOver()) {
    const part = parts.get(edit.part);
    if (part?.edit && part.edit.text !== edit.text) offerLeftOver(part, edit);
    else if (part?.edit) drop(edit);
    else if (part) show(Object.assign(part, { edit }), edit.text);
  }
  for (const part of parts.values()) part.field.addEventListener("input", () => edited(part));
  document.getElementById("hand-in").addEventListener("click", handIn);
  for (const name of ["online", "focus", "pageshow"]) addEventListener(name, save);
  // The page may never run again, so this is sent to outlast it. The next page finds out whether it arrived.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) save();
    else if (sendable().length) post("draft", { since, edits: nextEdits() }, { keepalive: true }).catch(() => {});
  });
  addEventListener("beforeunload", (event) => {
    if (!shut && unsaved().length && (fault || !hasStorage)) event.preventDefault();
  });
  for (const part of parts.values()) addChecks(part);
  setClock(JSON.parse(sheet.dataset.clock));
  setInterval(tick, 250);
  readSoon(0);
  tell();
}
