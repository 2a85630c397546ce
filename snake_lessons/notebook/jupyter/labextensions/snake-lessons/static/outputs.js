// Finishes a lesson's cells from their metadata: words for a picture, a lost cell's code, a lost widget.

export const outputsOf = ({ model: { outputs } }) =>
  Array.from({ length: outputs?.length ?? 0 }, (_, index) => outputs.get(index));

export const factsOf = (output) => output.metadata?.snake_lessons ?? {};

export function element(parent, tag, text = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }, properties));
}

export function addSentence(parent, sentence) {
  sentence.split("`").forEach((text, index) => element(parent, index % 2 ? "code" : "span", text));
}

export function defines({ model }, name) {
  const opening = new RegExp(`^\\s*((def|class)\\s+${name}\\b|${name}\\s*=)`, "m");
  return model.type === "code" && opening.test(model.sharedModel.source);
}

function offerRescue(notebook, node, { name, offers }) {
  const box = node.querySelector(".jp-RenderedHTML > div");
  if (!box || box.querySelector(".snake-rescue") || notebook.widgets.some((cell) => defines(cell, name))) return;
  const rescue = element(box, "div", "", { className: "snake-rescue" });
  for (const [advice, code] of offers) {
    addSentence(rescue, advice);
    element(rescue, "pre", code);
  }
  box.firstElementChild.after(rescue);
}

// JupyterLab hides SVG in a notebook that it does not trust, but inside an <img> it can do nothing.
export function showPictures({ Widget }, notebook) {
  const SVG = "image/svg+xml";
  class Picture extends Widget {
    async renderModel({ data, metadata }) {
      const src = `data:${SVG};charset=utf-8,${encodeURIComponent(data[SVG])}`;
      this.addClass("jp-RenderedImage");
      this.node.replaceChildren();
      element(this.node, "img", "", { src, alt: metadata[SVG]?.alt ?? data["text/plain"] ?? "" });
    }
  }
  notebook.rendermime.addFactory({ safe: true, mimeTypes: [SVG], createRenderer: () => new Picture() }, 80);
}

// After a reload, ipywidgets gives up on a widget that comes back just as its 2 seconds run out.
// It says so only once all widgets are back, so one more look is final.
const lookedForAgain = new WeakSet();
function findLostWidget(renderer, output) {
  if (!renderer?.hasClass("jupyter-widgets") || renderer.widgets?.length !== 0 || lookedForAgain.has(renderer)) return;
  lookedForAgain.add(renderer);
  renderer.renderModel(output);
}

function describe(notebook, cell, onCheck) {
  outputsOf(cell).forEach((output, index) => {
    const node = cell.outputArea.widgets[index]?.node;
    const picture = node?.querySelector(".jp-RenderedImage > img:not([alt])");
    const { status, rescue, exercise } = factsOf(output);
    if (picture) picture.alt = output.metadata["image/png"]?.alt ?? output.data["text/plain"] ?? "";
    if (node && status) node.role = "status";
    if (node && status) onCheck(cell, node, exercise);
    if (node && rescue) offerRescue(notebook, node, rescue);
    findLostWidget(cell.outputArea.widgets[index]?.widgets?.at(-1), output);
  });
}

// A picture in a lesson's text has a short alternative of its own. The rows follow it.
function describeFigures(cell) {
  const pictures = cell.node.querySelectorAll(".jp-RenderedMarkdown img");
  cell.model.getMetadata("figures")?.forEach((rows, index) => {
    if (pictures[index] && !pictures[index].alt.endsWith(rows)) pictures[index].alt += `\n${rows}`;
  });
}

export function describeOutputs(notebook, onCheck) {
  new MutationObserver((changes) => {
    const relevant = changes.filter(({ target }) => !target.closest(".cm-editor, .snake-live"));
    const added = relevant.flatMap(({ addedNodes }) => [...addedNodes]);
    for (const cell of notebook.widgets) {
      if (!added.some((node) => cell.node.contains(node) || node.contains(cell.node))) continue;
      describe(notebook, cell, onCheck);
      describeFigures(cell);
    }
  }).observe(notebook.node, { childList: true, subtree: true });
}
