// The projector's page: one demo at a time.

const nav = document.querySelector("nav");
const box = document.getElementById("demo");
const tabs = DEMOS.map((demo, index) => {
  const tab = Object.assign(element(nav, "button", "", index + 1), { title: demo.title });
  tab.onclick = () => openDemo(index);
  return tab;
});
const title = element(nav, "h1");
element(nav, "span", "", _("← → step · Space plays · + − speed\n↑ ↓ demos · F full screen"));
let current = 0;
let unmount = () => {};

function mountSlides(demo, words, stage) {
  const panels = element(stage, "div", "panels");
  const code = element(stage, "div", "code");
  const draw = (at) => {
    const slide = demo.slides[at];
    words.textContent = slide.words;
    code.replaceChildren();
    slide.code.forEach((line, index) => element(code, "div", slide.lit.includes(index) ? "lit" : "", line));
    panels.replaceChildren();
    panels.style.gridTemplateColumns = `repeat(${Math.min(2, slide.panels.length)}, minmax(0, 1fr))`;
    for (const { caption, src, alt } of slide.panels) {
      const figure = element(panels, "figure");
      if (caption) element(figure, "figcaption", "", caption);
      Object.assign(element(figure, "img"), { src, alt, decoding: "sync" });
    }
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

listenToPresenter(() => current, openDemo, () => document.documentElement.requestFullscreen());
openDemo((parseInt(location.hash.slice(1)) || 1) - 1);
