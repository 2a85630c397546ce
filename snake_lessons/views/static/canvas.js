// A focused ipycanvas swallows every key, even Tab, Shift+Enter and Ctrl+S. So it never keeps
// the focus: the box around it takes it instead.
function render({ el }) {
  function moveFocusToBox({ target }) {
    const box = el.closest(".snake-live");
    if (box && target.tagName === "CANVAS" && box.contains(target)) {
      target.tabIndex = box.tabIndex = -1;
      box.focus({ preventScroll: true });
    }
  }
  window.addEventListener("focusin", moveFocusToBox, true);
  return () => window.removeEventListener("focusin", moveFocusToBox, true);
}

export default { render };
