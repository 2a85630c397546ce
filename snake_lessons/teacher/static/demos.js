// The projector's page: one demo at a time, or one of a class's mistakes.

const IS_OF_MISTAKES = document.body.matches(".mistakes");
const nav = document.querySelector("nav");
const box = document.getElementById("demo");
const tabs = DEMOS.map((demo, index) => {
  const tab = Object.assign(element(nav, "button", "", index + 1), { title: demo.title });
  tab.onclick = () => openDemo(index);
  return tab;
});
const title = element(nav, "h1");
const KEYS = _("← → step · Space plays · + − speed\n↑ ↓ demos · F full screen");
element(nav, "span", "", IS_OF_MISTAKES ? _("← → step · ↑ ↓ mistakes\nF full screen") : KEYS);
let current = 0;
let unmount = () => {};

function fit() {
  for (const part of box.querySelectorAll(".words, .code, .panels")) {
    for (let size = 1; size > 0.3; size -= 0.04) {
      part.style.setProperty("--fit", size);
      part.classList.toggle("wraps", size < 0.78); // any smaller is hard to read from the back
      if (part.scrollHeight <= part.clientHeight + 1 && part.scrollWidth <= part.clientWidth + 1) break;
    }
  }
}

// A clicker has only two keys, so they lead on to the next mistake, and back.
function runOn(event) {
  const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (!by || DEMOS[current].slides[Number(box.dataset.frame) + by] || !DEMOS[current + by]) return;
  event.stopImmediatePropagation();
  openDemo(current + by);
}

function mountSlides(demo, words, stage) {
  const panels = element(stage, "div", "panels");
  const code = element(stage, "div", "code");
  const draw = (at) => {
    const slide = demo.slides[at];
    words.replaceChildren();
    slide.words.split("`").forEach((text, index) => element(words, index % 2 ? "code" : "span", "", text));
    code.replaceChildren();
    slide.code.forEach((line, index) => {
      const row = element(code, "div", slide.lit.includes(index) ? "lit" : "", line);
      row.style.setProperty("--indent", `${/^[ \d]*/.exec(line)[0].length + 6}ch`);
    });
    panels.replaceChildren();
    panels.style.gridTemplateColumns = `repeat(${Math.min(2, slide.panels.length)}, minmax(0, 1fr))`;
    for (const { caption, src, alt, text } of slide.panels) {
      const figure = element(panels, "figure");
      if (caption) element(figure, "figcaption", "", caption);
      if (src) Object.assign(element(figure, "img"), { src, alt, decoding: "sync" });
      else element(figure, "pre", "", text);
    }
    if (IS_OF_MISTAKES) Promise.allSettled([...document.images].map((each) => each.decode())).then(fit);
  };
  return mountStepper(box, demo.slides.length - 1, draw, [0.3, 1, 4]);
}

function openDemo(index) {
  unmount();
  current = Math.max(0, Math.min(DEMOS.length - 1, index));
  const demo = DEMOS[current];
  title.textContent = demo.title;
  tabs.forEach((tab, each) => tab.setAttribute("aria-current", each === current));
  box.replaceChildren();
  const words = element(box, "div", "words", demo.slides[0].words);
  const stage = element(box, "div", "stage");
  unmount = demo.race ? mountRace(box, demo.race, stage) : mountSlides(demo, words, stage);
  location.hash = current + 1;
  box.focus();
}

if (IS_OF_MISTAKES) window.addEventListener("keydown", runOn, true), (window.onresize = fit);
listenToPresenter(() => current, openDemo, () => document.documentElement.requestFullscreen());
openDemo((parseInt(location.hash.slice(1)) || 1) - 1);
