// Progress: the parts solved unaided, the variants on which each mistake was made, and the last page's answers.
const STORE = "grader-practice";
const forms = [...document.querySelectorAll("form[data-part]")];

function progress() {
  const empty = { solved: {}, mistakes: {}, draft: {} };
  try {
    return { ...empty, ...JSON.parse(localStorage.getItem(STORE)) };
  } catch {
    return empty;
  }
}

function update(change) {
  const state = progress();
  change(state);
  try {
    localStorage.setItem(STORE, JSON.stringify(state));
  } catch {
    // Practice works without storage; it just remembers nothing.
  }
}

function answers() {
  return Object.fromEntries(forms.map((form) => [form.dataset.part, form.elements.answer.value]));
}

async function ask(form, action) {
  const body = JSON.stringify({ part: form.dataset.part, answers: answers() });
  try {
    const headers = { "Content-Type": "application/json" };
    return await (await fetch(`${location.pathname}/${action}`, { method: "POST", headers, body })).json();
  } catch {
    return { error: "The practice app does not answer. Is `grader practice` still running?" };
  }
}

function show(target, reply, lead = "") {
  if (reply.html === undefined) target.textContent = reply.error ?? reply.fault;
  else target.innerHTML = reply.html && lead + reply.html; // the server has escaped all typed text
}

function record(form, reply) {
  const part = form.dataset.part;
  update((state) => {
    if (reply.status === "correct" && !form.querySelector(".solution").innerHTML) state.solved[part] = true;
    if (reply.mistake && reply.status !== "carried") {
      const name = `${part.split(".")[0]}.${reply.mistake}`;
      const pages = [...new Set([...(state.mistakes[name]?.pages ?? []), location.pathname])];
      state.mistakes[name] = { pages, message: reply.feedback };
    }
  });
}

function setAnswer(form, text) {
  form.elements.answer.value = text;
  form.elements.answer.dispatchEvent(new Event("input"));
}

function pickSpans(form) {
  const buttons = [...form.querySelectorAll(".tokens button")];
  const spans = () => [...form.elements.answer.value.matchAll(/(\d+)\s*,\s*(\d+)/g)].map((match) => [+match[1], +match[2]]);
  let anchor = null;
  const paint = () =>
    buttons.forEach((button, at) => {
      button.setAttribute("aria-pressed", at === anchor || spans().some(([a, b]) => a <= at && at <= b));
      button.classList.toggle("anchor", at === anchor);
    });
  const write = (list) => setAnswer(form, `{${list.sort((x, y) => x[0] - y[0]).map(([a, b]) => `(${a},${b})`).join(", ")}}`);
  buttons.forEach((button, at) =>
    button.addEventListener("click", () => {
      const others = spans().filter(([a, b]) => at < a || b < at);
      const first = anchor;
      anchor = first === null && others.length === spans().length ? at : null;
      if (first !== null) write([...spans(), [Math.min(first, at), Math.max(first, at)]]);
      else if (anchor === null) write(others);
      paint();
    }),
  );
  form.elements.answer.addEventListener("input", paint);
}

function orderSteps(form) {
  const offered = form.querySelector(".offered");
  const chosen = form.querySelector(".chosen");
  const steps = new Map([...offered.children].map((step) => [step.dataset.step, step]));
  const order = () => [...new Set(form.elements.answer.value.toUpperCase().match(/\b[A-Z]\b/g))].filter((label) => steps.has(label));
  const move = (label, to) => {
    const rest = order().filter((other) => other !== label);
    if (to !== null) rest.splice(Math.max(0, to), 0, label);
    setAnswer(form, rest.join(", "));
  };
  form.elements.answer.addEventListener("input", () => {
    offered.append(...steps.values());
    chosen.append(...order().map((label) => steps.get(label)));
  });
  let dragged = null;
  for (const [label, step] of steps) {
    step.draggable = true;
    step.addEventListener("dragstart", () => (dragged = label));
    step.addEventListener("click", ({ target }) => {
      const action = target.dataset.do;
      if (!action) return;
      const at = order().indexOf(label);
      const following = step.nextElementSibling ?? step.previousElementSibling;
      move(label, { add: steps.size, up: at - 1, down: at + 1, drop: null }[action]);
      // Moving a step takes its focus away: put that where the keyboard will want it next.
      const next = action === "add" ? following : step;
      (next?.querySelector(`[data-do=${action === "drop" ? "add" : action}]`) ?? form.elements.answer).focus();
    });
  }
  for (const list of [offered, chosen]) {
    list.addEventListener("dragover", (event) => event.preventDefault());
    list.addEventListener("drop", (event) => {
      event.preventDefault();
      const onto = order().indexOf(event.target.closest("li")?.dataset.step);
      if (dragged) move(dragged, list === offered ? null : onto < 0 ? steps.size : onto);
      dragged = null;
    });
  }
}

function setUp(form) {
  const find = (selector) => form.querySelector(selector);
  const field = form.elements.answer;
  let timer;
  field.addEventListener("input", () => {
    update((state) => (state.draft = { page: location.pathname, answers: answers() }));
    find(".verdict").textContent = "";
    clearTimeout(timer);
    if (!find(".reading")) return;
    timer = setTimeout(async () => {
      const typed = field.value;
      const reply = await ask(form, "read");
      if (typed === field.value) show(find(".reading"), reply, '<span class="faint">Read as</span> ');
    }, 200);
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const typed = field.value;
    const reply = await ask(form, "check");
    if (typed !== field.value) return;
    show(find(".verdict"), reply);
    record(form, reply);
    const isRight = reply.status === "correct";
    ((!isRight && find("[data-reveal=hint]")) || find("[data-reveal=solution]")).hidden = false;
  });
  for (const button of form.querySelectorAll("[data-reveal]")) {
    button.addEventListener("click", async () => {
      show(find(`.revealed.${button.dataset.reveal}`), await ask(form, button.dataset.reveal));
      find("[data-reveal=solution]").hidden = false;
    });
  }
  if (find(".tokens")) pickSpans(form);
  if (find(".offered")) orderSteps(form);
}

function showProgress() {
  const { solved, mistakes } = progress();
  for (const cell of document.querySelectorAll("[data-solved]")) {
    cell.textContent = Object.keys(solved).filter((part) => part.startsWith(`${cell.dataset.solved}.`)).length;
  }
  const recurring = Object.entries(mistakes).filter(([, made]) => made.pages.length > 1);
  recurring.sort((a, b) => b[1].pages.length - a[1].pages.length);
  document.getElementById("recurring").hidden = !recurring.length;
  document.querySelector("#recurring ul").replaceChildren(
    ...recurring.map(([name, made]) => {
      const item = document.createElement("li");
      const link = Object.assign(document.createElement("a"), { textContent: `Practise ${name.split(".")[0]} again` });
      link.href = `/exercise/${encodeURIComponent(name.split(".")[0])}`;
      item.append(`${made.pages.length} times: ${made.message} `, link);
      return item;
    }),
  );
}

if (forms.length) {
  const { draft } = progress();
  forms.forEach(setUp);
  for (const form of forms) {
    const text = draft.page === location.pathname && draft.answers[form.dataset.part];
    if (text) setAnswer(form, text);
  }
} else {
  showProgress();
  document.getElementById("forget").addEventListener("click", () => {
    update((state) => Object.assign(state, { solved: {}, mistakes: {}, draft: {} }));
    showProgress();
  });
}
