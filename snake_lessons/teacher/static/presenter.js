// The keys that the projector's pages share: digits and ↑ ↓ choose, and F is for the full screen.

// Call it before any stepper is mounted, so that it sees each key first.
function listenToPresenter(chosen, choose, fullScreen) {
  window.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
    const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (move) choose(chosen() + move);
    else if (digit) choose((Number(digit[1]) || 10) - 1);
    else if (event.code !== "KeyF") return;
    else if (document.fullscreenElement) document.exitFullscreen();
    else fullScreen();
    event.preventDefault();
  }, true);
}
