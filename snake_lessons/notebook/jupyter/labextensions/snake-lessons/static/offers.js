// Turns a check's offers of a replay and a puzzle into buttons. What they open goes under the check.

import { element, outputsOf } from "./outputs.js";
import { WORDS } from "./words.js";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const SHOWN = ["display_data", "stream", "error"];

async function open(panel, cell, tool, exercise) {
  const { outputs, id } = cell.model;
  const kernel = panel.sessionContext.session?.kernel;
  if (!kernel) return panel.snakeNotice.say(WORDS.no_python);
  const code = `__import__("snake_lessons").${tool}(${JSON.stringify(exercise)})`;
  const run = cell.model.executionCount;
  const future = kernel.requestExecute({ code, store_history: false }, true, { cellId: id });
  const found = [];
  future.onIOPub = ({ header, content }) => {
    if (SHOWN.includes(header.msg_type)) found.push({ ...content, output_type: header.msg_type });
  };
  await future.done;
  if (cell.model.executionCount !== run) return;
  // The last one that was opened gives way.
  while (outputsOf(cell).at(-1)?.metadata.snake_lessons_opened) outputs.remove(outputs.length - 1);
  const first = outputs.length;
  for (const each of found)
    outputs.add({ ...each, metadata: { ...each.metadata, snake_lessons_opened: true } });
  const node = cell.outputArea.widgets[first]?.node;
  if (node && found[0].data?.[WIDGET]) (await controlIn(node))?.focus({ preventScroll: true });
  node?.scrollIntoView({ block: "nearest" });
}

// The keys must go to what was opened. In the notebook itself, they would be commands.
async function controlIn(node) {
  const control = () => node.querySelector(".snake-puzzle :is(input, button), .snake-replay button + button");
  while (node.isConnected && !control()) await new Promise(requestAnimationFrame);
  return control();
}

// A page that is not trusted yet can show no widget. There the sentence stays, and says what to type.
export function addButtons(panel, cell, node, exercise) {
  for (const tool of cell.model.trusted ? ["replay", "puzzle"] : []) {
    for (const offer of node.querySelectorAll(`.snake-offer-${tool}:not(:has(button))`)) {
      offer.replaceChildren();
      const button = element(offer, "button", WORDS[`open_${tool}`]);
      button.onclick = () => {
        button.ariaBusy = true;
        open(panel, cell, tool, exercise)
          .catch(() => {})
          .finally(() => (button.ariaBusy = null));
      };
    }
  }
}
