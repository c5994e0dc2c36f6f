const sheet = document.getElementById("sheet");
const { assignment, variant, student } = sheet.dataset;
const draftName = JSON.stringify(["grader", assignment, variant, student]);
const fields = [...sheet.querySelectorAll("input, textarea")];
const parts = fields.filter((field) => field.dataset.form);

function keepDraft() {
  const answered = parts.filter((field) => field.value.trim()).length;
  let note = "";
  try {
    localStorage.setItem(draftName, JSON.stringify(Object.fromEntries(fields.map((field) => [field.name, field.value]))));
  } catch {
    note = " This browser keeps no draft: save before you close the page.";
  }
  document.getElementById("progress").textContent = `${answered} of ${parts.length} answered.${note}`;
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

try {
  const draft = JSON.parse(localStorage.getItem(draftName)) ?? {};
  for (const field of fields) field.value = draft[field.name] ?? "";
} catch {
  // keepDraft tells the student.
}
keepDraft();
sheet.addEventListener("input", keepDraft);
sheet.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("save").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([answerFile()], { type: "text/plain;charset=utf-8" }));
  link.download = "answers.txt";
  link.click();
});
