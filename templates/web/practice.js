{% include "widgets.js" %}

// Progress is under STORE. Each page that has been typed in has a draft of its own.
const STORE = "grader-practice";
const DRAFT = `${STORE}:`;
const forms = [...document.querySelectorAll("form[data-part]")];
const page = location.pathname;
const token = document.querySelector("meta[name=token]")?.content;

function stored(name, empty) {
  try {
    return { ...empty, ...JSON.parse(localStorage.getItem(name)) };
  } catch {
    return empty;
  }
}

function update(name, state, change) {
  change(state);
  try {
    localStorage.setItem(name, JSON.stringify(state));
  } catch {
    // Practice works without storage; it just remembers nothing.
  }
}

const progress = () => stored(STORE, { solved: {}, helped: {}, carried: {}, mistakes: {} });
const draftOf = (path) => stored(DRAFT + path, { answers: {}, checked: {}, revealed: {} });
const updateProgress = (change) => update(STORE, progress(), change);
const updateDraft = (change) => update(DRAFT + page, { ...draftOf(page), title: document.title, at: Date.now() }, change);
const answers = () => Object.fromEntries(forms.map((form) => [form.dataset.part, form.elements.answer.value]));

async function ask(form, action) {
  const body = JSON.stringify({ part: form.dataset.part, answers: answers() });
  try {
    const headers = { "Content-Type": "application/json", ...(token && { "X-Token": token }) };
    return await (await fetch(`${page}/${action}`, { method: "POST", headers, body })).json();
  } catch {
    return { error: "The server does not answer. Check your connection or, if you started `grader practice`, that it is still running." };
  }
}

function show(target, reply, lead = "") {
  if (reply.html === undefined) target.textContent = reply.error ?? reply.fault;
  else target.innerHTML = reply.html && lead + reply.html; // the server has escaped all typed text
}

// Whatever mark is shown counts towards the progress. Only a new attempt counts for or against a recurring mistake.
function record(part, reply, isNew) {
  updateProgress((state) => {
    if (state.carried[part] === page) delete state.carried[part];
    if (reply.is_solved) state[draftOf(page).revealed[part] ? "helped" : "solved"][part] = true;
    else if (reply.is_full) state.carried[part] ??= page;
    if (!isNew) return;
    if (reply.is_solved) {
      for (const [name, made] of Object.entries(state.mistakes)) {
        if (made.part === part && !made.pages.includes(page)) delete state.mistakes[name];
      }
    } else if (reply.mistake && reply.status !== "carried") {
      const name = `${part.split(".")[0]}.${reply.mistake}`;
      const pages = [...new Set([...(state.mistakes[name]?.pages ?? []), page])];
      state.mistakes[name] = { pages, part, lesson: reply.lesson, title: document.title };
    }
  });
}

const attempted = new Set(); // the forms whose Check has had no mark yet

async function check(form) {
  const typed = JSON.stringify(answers());
  const reply = await ask(form, "check");
  if (typed !== JSON.stringify(answers())) return; // the edit brings a check of its own
  show(form.querySelector(".verdict"), reply);
  if (!reply.status) return;
  record(form.dataset.part, reply, attempted.delete(form));
  const hint = reply.is_marked && !reply.is_solved && form.querySelector("[data-reveal=hint]");
  (hint || form.querySelector("[data-reveal=solution]")).hidden = false;
}

// A mark may rest on the other answers, so each is given again whenever one of them changes.
const checked = new Set();
let rechecking;
function recheck() {
  clearTimeout(rechecking);
  rechecking = setTimeout(() => checked.forEach((form) => check(form)), 300);
}

function setUp(form) {
  const find = (selector) => form.querySelector(selector);
  const field = form.elements.answer;
  const part = form.dataset.part;
  const refresh = addWidgets(field);
  let timer;
  const changed = () => {
    find(".verdict").textContent = "";
    recheck();
    clearTimeout(timer);
    if (!find(".reading") || find(".sketch")) return;
    timer = setTimeout(async () => {
      const typed = field.value;
      const reply = await ask(form, "read");
      const isInTheCells = find(".cells") && !find(".locked").textContent && reply.html;
      if (typed === field.value) show(find(".reading"), isInTheCells ? { html: "" } : reply, '<span class="faint">Read as</span> ');
    }, 200);
  };
  field.addEventListener("input", () => {
    checked.delete(form);
    updateDraft((draft) => {
      draft.answers[part] = field.value;
      delete draft.checked[part];
    });
    changed();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    checked.add(form);
    updateDraft((draft) => (draft.checked[part] = true));
    attempted.add(form);
    check(form);
  });
  for (const button of form.querySelectorAll("[data-reveal]")) {
    button.addEventListener("click", async () => {
      if (button.dataset.reveal === "solution") updateDraft((draft) => (draft.revealed[part] = true));
      show(find(`.revealed.${button.dataset.reveal}`), await ask(form, button.dataset.reveal));
      find("[data-reveal=solution]").hidden = false;
    });
  }
  return (draft) => {
    const isNews = part in draft.answers && draft.answers[part] !== field.value;
    if (isNews) {
      field.value = draft.answers[part];
      checked.delete(form);
      refresh();
      changed();
    }
    if (draft.checked[part] && !checked.has(form)) {
      checked.add(form);
      recheck();
    }
    if (!draft.checked[part] && checked.delete(form)) find(".verdict").textContent = ""; // forgotten in another tab
  };
}

function draftNames() {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(DRAFT));
  } catch {
    return [];
  }
}

function fillList(id, items) {
  const section = document.getElementById(id);
  if (!section) return;
  section.hidden = !items.length;
  section.querySelector("ul").replaceChildren(...items.map((item) => element("li", {}, ...item)));
}

function showProgress() {
  const { solved, helped, carried, mistakes } = progress();
  for (const cell of document.querySelectorAll("[data-solved]")) {
    const own = Object.keys({ ...solved, ...helped, ...carried }).filter((part) => part.startsWith(`${cell.dataset.solved}.`));
    const counts = {
      "after the worked solution": own.filter((part) => !solved[part] && helped[part]).length,
      "carried from an earlier answer": own.filter((part) => !solved[part] && !helped[part]).length,
    };
    cell.textContent = own.length;
    const notes = Object.entries(counts).filter(([, count]) => count);
    cell.parentElement.querySelector(".faint")?.replaceChildren(...notes.map(([how, count]) => element("div", {}, `${count} ${how}`)));
  }
  const recurring = Object.values(mistakes).filter((made) => made.lesson && made.pages.length > 1);
  recurring.sort((a, b) => b.pages.length - a.pages.length);
  const exercises = document.getElementById("recurring")?.dataset.exercises;
  fillList("recurring", recurring.map((made) => [
    `${made.pages.length} times: ${made.lesson} `,
    element("a", { href: `${exercises}/${encodeURIComponent(made.part.split(".")[0])}` }, `Practise “${made.title}” again`),
  ]));
  const drafts = draftNames().map((name) => ({ path: name.slice(DRAFT.length), ...draftOf(name.slice(DRAFT.length)) }));
  const answered = (draft) => Object.values(draft.answers).filter((text) => text.trim()).length;
  fillList("drafts", drafts.filter(answered).sort((a, b) => b.at - a.at).map((draft) => [
    element("a", { href: draft.path }, `${draft.title ?? "An exercise"}, variant ${draft.path.split("/").at(-1)}`),
    ` (${answered(draft)} answered)`,
  ]));
}

// Version 0.1 kept its one draft with the progress.
updateProgress((state) => {
  const { page: path, answers } = state.draft ?? {};
  if (path) update(DRAFT + path, draftOf(path), (draft) => (draft.answers = { ...answers, ...draft.answers }));
  delete state.draft;
});

const restorers = forms.map(setUp);
const restore = forms.length ? () => restorers.forEach((restorer) => restorer(draftOf(page))) : showProgress;
restore();
for (const name of ["storage", "pageshow"]) addEventListener(name, restore);
document.getElementById("forget")?.addEventListener("click", () => {
  if (!confirm("Forget the parts that you have solved, your mistakes and all your drafts?")) return;
  for (const name of [STORE, ...draftNames()]) localStorage.removeItem(name);
  showProgress();
});
