{% include "widgets.js" %}

const sheet = document.getElementById("sheet");
const { assignment, variant, student } = sheet.dataset;
// A selection's letters differ between editions of a sheet, so each has a draft of its own. The first is unnamed.
const editionIn = (notes) => notes.match(/^# (?:data of variant .* edition|form of \S+ \w+ \{"edition":) (\d{1,3})\b/m)?.[1];
const edition = editionIn(sheet.dataset.note ?? "");
const draftName = JSON.stringify(["grader", assignment, variant, student, ...(edition ? [edition] : [])]);
const fields = [...sheet.querySelectorAll("input[name], textarea[name]")];
const parts = fields.filter((field) => field.dataset.form);
const refreshers = fields.map(addWidgets);
let hasStorage = true;

function storedDraft() {
  try {
    return JSON.parse(localStorage.getItem(draftName)) ?? {};
  } catch {
    return {};
  }
}

// Only what has changed is stored, so that one tab never undoes the work of another.
function store(changes) {
  try {
    localStorage.setItem(draftName, JSON.stringify({ ...storedDraft(), ...changes }));
  } catch {
    hasStorage = false;
  }
}

function showDraft() {
  const draft = storedDraft();
  fields.forEach((field, at) => {
    if (!hasStorage || !(field.name in draft) || field.value === draft[field.name]) return;
    field.value = draft[field.name];
    refreshers[at]();
  });
  tell();
}

function tell(news = "") {
  const answered = parts.filter((field) => field.value.trim()).length;
  const warning = hasStorage ? "" : " This browser keeps no draft: save before you close the page.";
  document.getElementById("progress").textContent = `${news} ${answered} of ${parts.length} answered.${warning}`;
}

function answerFile() {
  const lines = [`assignment: ${assignment}`, `variant: ${variant}`, `student: ${student || sheet.elements.student.value.trim()}`];
  if (sheet.dataset.note) lines.push(sheet.dataset.note);
  for (const field of parts) {
    // Indented, a further line stays part of its answer whatever it starts with.
    const answer = field.value.trim().replaceAll("\n", "\n  ");
    lines.push("", `# form of ${field.name}: ${field.dataset.form}`, `${field.name}: ${answer}`);
  }
  return lines.join("\n") + "\n";
}

function entriesIn(text) {
  const names = ["assignment", "variant", "student", ...parts.map((field) => field.name)];
  const entries = {};
  let current;
  for (const line of text.split(/\r?\n/)) {
    const name = names.find((name) => line.toLowerCase().startsWith(`${name}:`) && !(name in entries));
    if (name) entries[(current = name)] = line.slice(name.length + 1);
    else if (current && !line.startsWith("#")) entries[current] += `\n${line.replace(/^ {2}/, "")}`;
  }
  return Object.fromEntries(Object.entries(entries).map(([name, text]) => [name, text.trim()]));
}

function load(text) {
  const entries = entriesIn(text);
  if (entries.assignment !== assignment || entries.variant !== variant) {
    return tell(`Nothing was loaded: that is no answer file for ${assignment}, variant ${variant}.`);
  }
  const answered = fields.filter((field) => entries[field.name]);
  const isForeign = !variant.startsWith("class-") && editionIn(text) !== edition;
  const relettered = answered.filter((field) => isForeign && field.dataset.form?.startsWith("select"));
  const found = answered.filter((field) => !relettered.includes(field));
  const replaced = found.filter((field) => field.value.trim() && field.value.trim() !== entries[field.name]);
  if (replaced.length && !confirm(`The file has other answers to ${replaced.map((field) => field.name).join(", ")}. Replace yours?`)) return;
  for (const field of found) write(field, field.tagName === "INPUT" ? entries[field.name].replace(/\s*\n\s*/g, "; ") : entries[field.name]);
  const left = relettered.map((field) => field.name).join(", ");
  tell(left ? `Loaded, but for ${left}: the file's sheet may have had other letters. Tick those again.` : "Loaded.");
}

store({});
showDraft();
for (const name of ["storage", "focus", "pageshow"]) addEventListener(name, showDraft);
sheet.addEventListener("input", ({ target }) => {
  if (fields.includes(target)) store({ [target.name]: target.value });
  tell();
});
sheet.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("save").addEventListener("click", () => {
  showDraft();
  const href = URL.createObjectURL(new Blob([answerFile()], { type: "text/plain;charset=utf-8" }));
  element("a", { href, download: "answers.txt" }).click();
  const isNamed = student || sheet.elements.student.value.trim();
  tell(`Saved answers.txt to your downloads at ${new Date().toLocaleTimeString()}${isNamed ? "" : ", without a student id"}.`);
});
const chooser = document.getElementById("file");
document.getElementById("load")?.addEventListener("click", () => chooser.click());
chooser?.addEventListener("change", async () => {
  if (chooser.files[0]) load(await chooser.files[0].slice(0, 1e6).text());
  chooser.value = "";
});
