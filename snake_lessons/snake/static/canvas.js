const LAYOUT_MS = 60;

// ipywidgets has no way to set these.
function label(box) {
  for (const news of box.querySelectorAll(".snake-news, .snake-report")) {
    Object.assign(news, { role: "status", ariaAtomic: "false" });
  }
  for (const button of box.querySelectorAll(".snake-pad button")) button.ariaLabel = button.title;
  for (const handle of box.querySelectorAll(".noUi-handle")) {
    handle.ariaLabel = handle.closest(".widget-slider").querySelector("label").textContent;
  }
  // A game has its board in words. A drawing is described as its still picture is.
  const still = box.closest(".jp-OutputArea-child")?.nextElementSibling?.querySelector("img");
  for (const canvas of box.querySelectorAll("canvas")) {
    const words = box.querySelector(".snake-board")?.textContent.trim() || still?.alt;
    Object.assign(canvas, { role: "img", ariaLabel: words || null, tabIndex: -1 });
  }
}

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
  function revealIfJustRun(box) {
    const cell = el.closest(".jp-Cell");
    const justRun = [cell, cell?.nextElementSibling].some((each) => each?.matches(".jp-mod-active"));
    if (justRun && !document.querySelector(".snake-in-play")) box.scrollIntoView({ block: "nearest" });
  }

  // However late the page is, this runs once the box is on it.
  const changes = new MutationObserver(() => el.isConnected && label(el.closest(".snake-live")));
  const arrival = setInterval(() => {
    const box = el.isConnected && el.closest(".snake-live");
    if (!box) return;
    clearInterval(arrival);
    label(box);
    changes.observe(box.closest(".jp-OutputArea") ?? box, { childList: true, subtree: true });
    revealIfJustRun(box);
  }, LAYOUT_MS);

  window.addEventListener("focusin", moveFocusToBox, true);
  return () => {
    clearInterval(arrival);
    changes.disconnect();
    window.removeEventListener("focusin", moveFocusToBox, true);
  };
}

export default { render };
