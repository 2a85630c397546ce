// The tournament's page: replays the ticked pilots in the chosen game. Full screen, it is the final.

const MOST_LANES = 4;
const chooser = document.getElementById("game");
const stage = document.getElementById("stage");
const replay = document.getElementById("replay");
const ticks = [...document.querySelectorAll("#leaderboard input")];
let watched = ticks.slice(0, MOST_LANES);
let hasChosenPilots = false;
let unmount = () => {};

function showReplay() {
  unmount();
  replay.replaceChildren();
  for (const tick of ticks) tick.checked = watched.includes(tick);
  const lanes = watched.map((tick) => ({
    ...TOURNAMENT.games[tick.value][chooser.selectedIndex],
    note: document.fullscreenElement ? tick.dataset.standing : "",
  }));
  // By name, since the order of their places would give the result away.
  lanes.sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
  unmount = mountRace(replay, { ...TOURNAMENT.track, lanes });
  replay.focus({ preventScroll: true });
}

function showGame(index) {
  chooser.selectedIndex = Math.max(0, Math.min(chooser.length - 1, index));
  showReplay();
}

// The finalists are the best students, unless the presenter has ticked others.
function openFinal() {
  const students = ticks.filter((tick) => tick.dataset.standing);
  if (!hasChosenPilots && students.length) watched = students.slice(0, MOST_LANES);
  stage.requestFullscreen();
}

TOURNAMENT.games[0].forEach((_, index) => element(chooser, "option", "", index + 1));
chooser.onchange = document.onfullscreenchange = showReplay;
document.getElementById("final").onclick = openFinal;
for (const tick of ticks) {
  tick.onchange = () => {
    const others = watched.filter((each) => each !== tick);
    watched = tick.checked || !others.length ? [...others, tick].slice(-MOST_LANES) : others;
    hasChosenPilots = true;
    showReplay();
  };
}
// In a window, these keys scroll the page. Home, End and Space do too, once the focus has left the replay.
window.addEventListener("keydown", (event) => {
  const isElsewhere = !stage.contains(event.target) && ["Home", "End", " "].includes(event.key);
  const scrolls = isElsewhere || ["ArrowUp", "ArrowDown", "PageUp", "PageDown"].includes(event.key);
  if (scrolls && !document.fullscreenElement) event.stopImmediatePropagation();
}, true);
listenToPresenter(() => chooser.selectedIndex, showGame, openFinal);
showReplay();
