// In a notebook, "d, d" deletes a cell and "a" inserts one. This listener sees each key before
// the notebook does, and keeps those that are meant for the game. That depends on the game:
//   - in play (from a click or a key, until it is left): all but Escape, Tab and the shortcuts;
//   - merely on screen: W, A, S, D, Space and the arrows, unless the student has turned to the
//     notebook, or is walking past the game with the arrows;
//   - off screen: none.
// Editors, text boxes, puzzles, menus and dialogs always keep their keys.

const LEAST_IN_VIEW = 1 / 3; // of the board
const ELSEWHERE =
  "textarea, select, [contenteditable=true], .lm-Menu, .lm-MenuBar, .jp-Dialog, .snake-puzzle, " +
  "input:not([type=checkbox], [type=radio], [type=button])";
const CONTROLS = "button, input, summary, a[href]";
const GAME_KEYS = /^(.|Arrow.*|Enter|Backspace|Delete|Home|End|Page.*|Process|Dead)$/u;

// An input method sends "Process" and a Russian layout "ц", but the key's place is still known.
function keyName(event) {
  if (event.code === "Space") return " ";
  if (/^(Arrow|Enter)/.test(event.code)) return event.code;
  const place = /^Key([A-Z])$/.exec(event.code);
  if (!place || /^[a-z]$/i.test(event.key)) return event.key;
  const capital = event.shiftKey !== event.getModifierState("CapsLock");
  return capital ? place[1] : place[1].toLowerCase();
}

function keep(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// How much of a game's board is in the window, from 0 to 1.
function shareInView(game) {
  if (document.hidden || !game?.offsetParent) return 0;
  const view = (game.closest(".jp-WindowedPanel-outer") ?? document.body).getBoundingClientRect();
  const board = game.querySelector(".snake-stage").getBoundingClientRect();
  const seen = Math.min(board.bottom, view.bottom, innerHeight) - Math.max(board.top, view.top, 0);
  return seen / Math.min(board.height, innerHeight);
}

async function render({ model, el, host }) {
  const counter = await host.getModel(`anywidget:${model.get("counter_id")}`);
  const game = () => el.closest(".snake-game");
  const running = () => game()?.classList.contains("snake-running");
  const inPlay = () => game()?.classList.contains("snake-in-play");
  const onScreen = () => shareInView(game()) >= LEAST_IN_VIEW;
  let turnedAway = false; // to the notebook, while this game was on screen
  let isWalking = false; // the last thing done was an arrow key that the notebook got

  function send(event, more) {
    try {
      model.send({ event, ...more });
    } catch {
      game()?.classList.remove("snake-running", "snake-in-play"); // the kernel has gone
    }
  }

  function enter() {
    for (const other of document.querySelectorAll(".snake-in-play")) {
      other.classList.remove("snake-in-play");
    }
    game().classList.add("snake-in-play");
    turnedAway = false;
  }

  function leave() {
    // Just after Start, the kernel may not have said yet that the game is running.
    if (running() || inPlay()) send("pause");
    game()?.classList.remove("snake-in-play");
    turnedAway = onScreen();
  }

  function focusGame() {
    game().tabIndex = -1;
    game().focus({ preventScroll: true });
  }

  function isWaitingFor(key, target) {
    const notebook = el.closest(".jp-NotebookPanel") ?? document.body;
    if (turnedAway || !(notebook.contains(target) || target === document.body)) return false;
    const isBetter = (other) =>
      other.matches(".snake-in-play") ? other.offsetParent : shareInView(other) > shareInView(game());
    if ([...document.querySelectorAll(".snake-game")].some(isBetter)) return false;
    if (key.startsWith("Arrow")) return !isWalking && !target.closest?.(".noUi-target");
    return /^[wasd]$/i.test(key) || (key === " " && !target.closest?.(CONTROLS));
  }

  function onKey(event) {
    const target = event.composedPath()[0];
    const key = keyName(event);
    if (!game() || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Escape" || (key === "Enter" && event.shiftKey && inPlay())) return leave();
    if (target.closest?.(ELSEWHERE)) return void (isWalking = key.startsWith("Arrow"));
    const isInside = game().contains(target);
    // The notebook would take Enter for itself, and open the cell's editor.
    if (isInside && target.matches(CONTROLS) && (key === " " || key === "Enter")) {
      keep(event);
      return target.click();
    }
    if (!onScreen() || !(inPlay() ? GAME_KEYS.test(key) : isWaitingFor(key, target))) {
      return void (isWalking = key.startsWith("Arrow"));
    }
    if (isInside && target.closest(".noUi-target") && key.length > 1 && key !== "Enter" && !running()) return;
    keep(event);
    enter();
    if (event.repeat) return;
    if (key === " " || (key === "Enter" && !running())) send("toggle");
    else if (key.length === 1 || key.startsWith("Arrow")) {
      send("key", { key, stepping: isInside && !running() && target.matches(".snake-step") });
    }
  }

  function onAttention({ type, target }) {
    if (!game()) return;
    if (type === "pointerdown") isWalking = false;
    if (game().contains(target)) return enter();
    const isOwnCell = el.closest(".jp-Cell")?.contains(target);
    if (target.closest?.(ELSEWHERE)) {
      if (inPlay() || running()) leave();
    } else if (!running()) {
      game().classList.remove("snake-in-play");
      if (type === "pointerdown" && target.closest?.(".jp-Cell")) turnedAway = !isOwnCell && onScreen();
    }
  }

  // After a mouse click, Space should pause the game, not press the same button again.
  // No timer here: the next keys can overtake one, and a late focus would undo Tab or Escape.
  function onClick({ target, detail }) {
    if (!game()?.contains(target) || target.closest(".snake-report, .snake-rewind")) return;
    enter();
    if (!onScreen()) game().querySelector(".snake-stage").scrollIntoView({ block: "nearest" });
    if (detail > 0) focusGame();
  }

  // Messages come in order, so the board is up to date. The game waits to hear that.
  function onQuestion() {
    if (onScreen()) send("seen", { number: counter.get("value") });
    else if (inPlay() && !document.hidden) leave(); // a second tab may be playing
  }

  const listeners = {
    keydown: onKey,
    pointerdown: onAttention,
    focusin: onAttention,
    click: onClick,
    scroll: () => (turnedAway || inPlay()) && !onScreen() && leave(),
    wheel: () => (isWalking = false),
    pagehide: leave,
    visibilitychange: () => document.hidden && (running() || inPlay()) && send("pause"),
  };
  for (const [name, listener] of Object.entries(listeners)) {
    window.addEventListener(name, listener, true);
  }
  counter.on("change:value", onQuestion);
  // Start may have been pressed before this script had loaded.
  if (running()) (enter(), focusGame());
  el.classList.add("snake-listening");
  send("shown");

  return () => {
    counter.off("change:value", onQuestion);
    for (const [name, listener] of Object.entries(listeners)) {
      window.removeEventListener(name, listener, true);
    }
  };
}

export default { render };
