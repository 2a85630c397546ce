const LAYOUT_MS = 60;

function render({ el }) {
  // A focused ipycanvas swallows every key, even Tab, Shift+Enter and Ctrl+S. So it never keeps
  // the focus: the box around it takes it instead.
  function moveFocusToBox({ target }) {
    const box = el.closest(".snake-live");
    if (box && target.tagName === "CANVAS" && box.contains(target)) {
      target.tabIndex = box.tabIndex = -1;
      box.focus({ preventScroll: true });
    }
  }

  // Shift+Enter often leaves a new canvas half below the window, where its animation goes unseen.
  function revealIfJustRun() {
    const cell = el.closest(".jp-Cell");
    const justRun = [cell, cell?.nextElementSibling].some((each) => each?.matches(".jp-mod-active"));
    if (justRun && !document.querySelector(".snake-in-play")) {
      el.closest(".snake-live")?.scrollIntoView({ block: "nearest" });
    }
  }

  window.addEventListener("focusin", moveFocusToBox, true);
  setTimeout(revealIfJustRun, LAYOUT_MS);
  return () => window.removeEventListener("focusin", moveFocusToBox, true);
}

export default { render };
