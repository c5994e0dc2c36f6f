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
