// Checking an answer before handing in. The server marks what it has saved, so that goes first.

function addChecks(part) {
  const area = part.section.querySelector(".checks");
  if (!area) return;

  function refresh() {
    const checked = Object.entries(JSON.parse(area.querySelector(".found")?.dataset.checked ?? "{}"));
    const isChecked = checked.length > 0 && checked.every(([name, text]) => parts.get(name)?.field.value.trim() === text);
    for (const note of area.querySelectorAll(".stale")) note.hidden = isChecked;
    for (const button of area.querySelectorAll("button")) button.disabled = isChecked || !part.field.value.trim();
  }

  async function check(button) {
    button.disabled = true;
    try {
      await saving;
      await save();
      const reply = await post("check", { part: part.field.name, text: part.field.value });
      area.innerHTML = reply.html; // the server has escaped all typed text
      part.field.focus({ preventScroll: true });
    } catch (error) {
      area.querySelector(".fault").textContent = error.message;
    }
    refresh();
  }

  area.addEventListener("click", ({ target }) => target.matches("button") && check(target));
  part.field.addEventListener("input", () => area.querySelector(".fault")?.replaceChildren());
  sheet.addEventListener("input", refresh);
  const refreshWidgets = part.refresh;
  part.refresh = () => {
    refreshWidgets();
    refresh();
  };
  refresh();
}
