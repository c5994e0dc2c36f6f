// The time limit. The server's clock decides: each of its replies says how long is left, or why the sheet is shut.

let shut = "";
let endsAt = 0; // by performance.now(), which setting the computer's clock does not move
let hasAsked = false; // whether time is up, since the count reached 0

const millisecondsLeft = () => endsAt - performance.now();
const isNearTheEnd = () => endsAt > 0 && millisecondsLeft() < 10_000;

function setClock(reply) {
  endsAt = reply.seconds_left ? performance.now() + 1000 * reply.seconds_left : 0;
  hasAsked = false;
  if (reply.shut === shut) return;
  shut = reply.shut;
  document.getElementById("frame").disabled = document.getElementById("hand-in").hidden = Boolean(shut);
  document.getElementById("way-out").hidden = !shut;
  // A shut sheet shows what counts. What was not saved is kept, in case the instructor adds time.
  for (const part of unsaved()) show(part, shut ? part.saved : part.edit.text);
}

function tick() {
  const clock = document.getElementById("clock");
  const seconds = Math.max(0, Math.ceil(millisecondsLeft() / 1000));
  say(clock, endsAt ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left` : "");
  clock.classList.toggle("soon", seconds <= 60);
  if (endsAt && !seconds && !hasAsked) {
    hasAsked = true;
    save();
  }
}

function alarm(trouble) {
  const lost = unsaved().filter((part) => part.edit.text !== part.saved).map((part) => part.field.name);
  if (shut && lost.length) return `${shut} Your last change to ${lost.join(", ")} did not arrive in time, and does not count.`;
  if (shut || !endsAt) return shut;
  if (fault && millisecondsLeft() <= 0) return "Your time is up, and the site cannot be reached. What it had saved counts.";
  if (trouble.startsWith("Not")) return "Your answers are NOT being saved, and the clock is running. Only what is saved in time counts.";
  return "";
}
