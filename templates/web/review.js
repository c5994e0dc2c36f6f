if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", location.pathname);

const markForm = document.getElementById("mark");

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // A key held down must not mark answer after answer unseen.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  if (event.target.matches("input[type=text], textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.key === "Enter" && markForm && !event.target.matches("a, button, summary")) {
    event.preventDefault();
    return markForm.requestSubmit();
  }
  const control = [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key === event.key);
  if (!control || event.repeat) return;
  event.preventDefault();
  if (control.type === "text") control.focus();
  else control.click();
});

for (const button of document.querySelectorAll("[data-comment]")) {
  button.addEventListener("click", () => {
    markForm.elements.comment.value = button.dataset.comment;
    markForm.elements.comment.focus();
  });
}

// "None of these" and the rubric's items exclude each other.
markForm?.addEventListener("change", ({ target }) => {
  const others = { none: "ticked", ticked: "none" }[target.name];
  if (target.checked && others) for (const box of markForm.querySelectorAll(`[name=${others}]`)) box.checked = false;
});

// What is typed stays in this browser until a page says that it was saved, whatever becomes of the server.
const SENT = "grader-review-sent";
try {
  if (document.getElementById("outcome")) localStorage.removeItem(sessionStorage.getItem(SENT));
  sessionStorage.removeItem(SENT);
  for (const form of document.querySelectorAll("form[data-draft]")) {
    const name = `grader-review ${document.querySelector("nav").dataset.assignment} ${form.dataset.draft}`;
    const fields = [...form.querySelectorAll("input[type=text]")];
    const draft = JSON.parse(localStorage.getItem(name)) ?? {};
    for (const field of fields) field.value ||= draft[field.name] ?? "";
    if (Object.values(draft).some(Boolean)) form.closest("details")?.setAttribute("open", "");
    form.addEventListener("input", () => {
      localStorage.setItem(name, JSON.stringify(Object.fromEntries(fields.map((field) => [field.name, field.value]))));
    });
    form.addEventListener("submit", () => sessionStorage.setItem(SENT, name));
  }
} catch {
  // Marking works without storage; it just keeps no drafts.
}
