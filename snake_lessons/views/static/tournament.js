// The tournament's page: replays the ticked pilots in the chosen game.

const MOST_LANES = 4;
const chooser = document.getElementById("game");
const replay = document.getElementById("replay");
const ticks = [...document.querySelectorAll("#leaderboard input")];
let watched = ticks.slice(0, MOST_LANES);
let unmount = () => {};

function showReplay() {
  unmount();
  replay.replaceChildren();
  for (const tick of ticks) tick.checked = watched.includes(tick);
  const lanes = watched.map((tick) => TOURNAMENT.games[tick.value][chooser.selectedIndex]);
  unmount = mountRace(replay, { ...TOURNAMENT.track, lanes });
  replay.focus({ preventScroll: true });
}

TOURNAMENT.games[0].forEach((_, index) => element(chooser, "option", "", index + 1));
chooser.onchange = showReplay;
for (const tick of ticks) {
  tick.onchange = () => {
    const others = watched.filter((each) => each !== tick);
    watched = tick.checked || !others.length ? [...others, tick].slice(-MOST_LANES) : others;
    showReplay();
  };
}
showReplay();
