// Finishes the kit's outputs from their metadata: words for a picture, and a lost cell's code.

export const outputsOf = ({ model: { outputs } }) =>
  Array.from({ length: outputs?.length ?? 0 }, (_, index) => outputs.get(index));

export const factsOf = (output) => output.metadata?.snake_lessons ?? {};

export function element(parent, tag, text = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }, properties));
}

function offerRescue(notebook, node, { name, advice, code }) {
  const box = node.querySelector(".jp-RenderedHTML > div");
  const defines = new RegExp(`^\\s*((def|class)\\s+${name}\\b|${name}\\s*=)`, "m");
  const isThere = ({ model }) => model.type === "code" && defines.test(model.sharedModel.source);
  if (!box || box.querySelector(".snake-rescue") || notebook.widgets.some(isThere)) return;
  const rescue = element(box, "div", "", { className: "snake-rescue" });
  advice.split("`").forEach((text, index) => element(rescue, index % 2 ? "code" : "span", text));
  element(rescue, "pre", code);
  box.firstElementChild.after(rescue);
}

function describe(notebook, cell) {
  outputsOf(cell).forEach((output, index) => {
    const node = cell.outputArea.widgets[index]?.node;
    const picture = node?.querySelector(".jp-RenderedImage > img");
    const { status, rescue } = factsOf(output);
    if (picture) picture.alt = output.metadata["image/png"]?.alt ?? output.data["text/plain"] ?? "";
    if (node && status) node.role = "status";
    if (node && rescue) offerRescue(notebook, node, rescue);
  });
}

export function describeOutputs(notebook) {
  new MutationObserver((changes) => {
    const nodes = new Set(changes.map(({ target }) => target.closest(".jp-OutputArea") && target.closest(".jp-Cell")));
    const arrived = changes.flatMap(({ addedNodes }) => [...addedNodes]);
    for (const cell of notebook.widgets) {
      const isNew = nodes.has(cell.node) || arrived.some((node) => node.contains(cell.outputArea?.node ?? null));
      if (isNew) describe(notebook, cell);
    }
  }).observe(notebook.node, { childList: true, subtree: true });
}
