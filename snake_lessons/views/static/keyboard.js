// In a notebook, "d, d" deletes a cell and "a" inserts one. This listener sees each key before
// the notebook does, and keeps those that are meant for the game:
//   - in play (running, or not yet left with a click or Escape): arrows and all single characters;
//   - merely on screen: W, A, S and D.
// Editors, text boxes, menus and dialogs always keep their keys.

const HEARTBEAT_MS = 1000;
const ELSEWHERE =
  "textarea, select, [contenteditable=true], .lm-Menu, .lm-MenuBar, .jp-Dialog, " +
  "input:not([type=checkbox], [type=radio], [type=button])";

// An input method sends "Process" and a Russian layout "ц", but the key's place is still known.
function keyName(event) {
  const place = /^Key([A-Z])$/.exec(event.code);
  if (!place || /^[a-z]$/i.test(event.key)) return event.key;
  const capital = event.shiftKey !== event.getModifierState("CapsLock");
  return capital ? place[1] : place[1].toLowerCase();
}

function render({ model, el }) {
  const game = () => el.closest(".snake-game");
  const running = () => model.get("status") === "running";
  const send = (event, key) => model.send({ event, key });
  const displayed = () => !document.hidden && Boolean(game()?.offsetParent);
  const inPlay = () => game()?.classList.contains("snake-in-play");

  function setInPlay(on) {
    if (on) {
      for (const other of document.querySelectorAll(".snake-in-play")) {
        other.classList.remove("snake-in-play");
      }
    }
    game()?.classList.toggle("snake-in-play", on);
  }

  function leave() {
    // Just after Start, the kernel may not have said yet that the game is running.
    if (running() || inPlay()) send("pause");
    setInPlay(false);
  }

  function focusGame() {
    game().tabIndex = -1;
    game().focus({ preventScroll: true });
  }

  function onScreenFor(target) {
    const notebook = el.closest(".jp-NotebookPanel") ?? document.body;
    const view = notebook.getBoundingClientRect();
    const box = game().getBoundingClientRect();
    const visible = box.bottom > view.top && box.top < view.bottom;
    return visible && (notebook.contains(target) || target === document.body);
  }

  function onKey(event) {
    const target = event.composedPath()[0];
    if (!displayed() || target.closest?.(ELSEWHERE)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = keyName(event);
    if (inPlay()) {
      if (key === "Escape" || (key === "Enter" && event.shiftKey)) return leave();
      const onControl = game().contains(target) && target !== game();
      const onSlider = onControl && target.closest(".noUi-target") && !running();
      if (onControl && (key === " " || key === "Enter")) return pressControl(event, target);
      if (key.startsWith("Arrow") ? onSlider : key.length > 1) return;
    } else if (!/^[wasd]$/i.test(key) || !onScreenFor(target)) {
      return;
    } else if ([...document.querySelectorAll(".snake-in-play")].some((other) => other.offsetParent)) {
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
    setInPlay(true);
    if (!event.repeat) send(key === " " ? "toggle" : "key", key);
  }

  // The notebook would take Enter for itself, and open the cell's editor.
  function pressControl(event, control) {
    event.preventDefault();
    event.stopImmediatePropagation();
    control.click();
  }

  function onAttention({ target }) {
    if (!game()) return;
    if (game().contains(target)) setInPlay(true);
    else if (target.closest?.(ELSEWHERE)) leave();
    else if (!running()) setInPlay(false);
  }

  // After a mouse click, Space should pause the game, not press the same button again.
  // No timer here: the next keys can overtake one, and a late focus would undo Tab or Escape.
  function onClick({ target, detail }) {
    const keepsFocus = target.closest?.(".snake-report, .snake-rewind");
    if (detail > 0 && game()?.contains(target) && !keepsFocus) focusGame();
  }

  const listeners = {
    keydown: onKey,
    pointerdown: onAttention,
    focusin: onAttention,
    click: onClick,
    pagehide: leave,
    visibilitychange: () => document.hidden && running() && send("pause"),
  };
  for (const [name, listener] of Object.entries(listeners)) {
    window.addEventListener(name, listener, true);
  }
  const heartbeat = setInterval(() => {
    if (running()) send(displayed() ? "alive" : "pause");
  }, HEARTBEAT_MS);
  send("shown");

  return () => {
    clearInterval(heartbeat);
    for (const [name, listener] of Object.entries(listeners)) {
      window.removeEventListener(name, listener, true);
    }
  };
}

export default { render };
