// Play, pause and step both ways through numbered frames, by button, slider or key.
// Python puts a translation in place of each text that is marked with an underscore.
// It runs wholly in the page, so it works in a notebook and in a saved web page alike.

function element(parent, tag, className = "", text = "") {
  const made = parent.appendChild(document.createElement(tag));
  Object.assign(made, { className, textContent: text });
  return made;
}

// `rates` are the speeds on offer, in frames a second. Returns a function that tidies up.
function mountStepper(box, last, draw, rates, firstRate = rates[0]) {
  const bar = element(box, "div", "snake-bar");
  const back = element(bar, "button", "", _("◀ Back"));
  const play = element(bar, "button", "snake-play", _("Play"));
  const next = element(bar, "button", "", _("Next ▶"));
  const slider = Object.assign(element(bar, "input"), { type: "range", max: last, value: 0 });
  const speed = element(bar, "select");
  for (const rate of rates) element(speed, "option", "", rate < 1 ? _("slow") : _("{rate} a second").replace("{rate}", rate)).value = rate;
  speed.value = firstRate;
  speed.hidden = rates.length < 2;
  slider.setAttribute("aria-label", _("Step"));
  speed.setAttribute("aria-label", _("Speed"));
  box.tabIndex = 0;
  let at = 0;
  let timer = null;

  function go(frame) {
    at = Math.max(0, Math.min(last, frame));
    slider.value = box.dataset.frame = at;
    box.classList.toggle("snake-ended", at === last);
    draw(at);
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = _("Play");
  }

  function toggle() {
    if (timer) return pause();
    if (at === last) go(0);
    const stride = Math.ceil(speed.value / 50);
    play.textContent = _("Pause");
    timer = setInterval(() => (go(at + stride), at === last && pause()), (1000 * stride) / speed.value);
  }

  function changeSpeed(by) {
    speed.selectedIndex = Math.max(0, Math.min(rates.length - 1, speed.selectedIndex + by));
    if (timer) pause(), toggle();
  }

  const jump = (frame) => (pause(), go(frame));
  // A presenter's clicker sends PageUp and PageDown.
  const keys = {
    " ": toggle,
    ArrowRight: () => jump(at + 1),
    PageDown: () => jump(at + 1),
    ArrowLeft: () => jump(at - 1),
    PageUp: () => jump(at - 1),
    Home: () => jump(0),
    End: () => jump(last),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
  };

  // A notebook would take these keys for itself, and "d, d" would delete the cell.
  function onKey(event) {
    const isPressing = event.key === " " && event.target.matches("[type=checkbox], button");
    const isOurs = box.contains(event.target) || (box.dataset.alone && !isPressing);
    if (!isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!keys[event.key] && event.key.length > 1) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    keys[event.key]?.();
  }

  back.onclick = keys.ArrowLeft;
  next.onclick = keys.ArrowRight;
  play.onclick = toggle;
  slider.oninput = () => jump(Number(slider.value));
  speed.onchange = () => changeSpeed(0);
  box.addEventListener("click", ({ target }) => target !== speed && box.focus({ preventScroll: true }));
  window.addEventListener("keydown", onKey, true);
  go(0);
  return () => {
    pause();
    window.removeEventListener("keydown", onKey, true);
  };
}
