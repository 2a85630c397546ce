// Hand in, Export game and Reset lesson. Each saves what is open, and then asks the kernel.

import { element } from "./outputs.js";
import { WORDS } from "./words.js";

// Returns the names of those that could not be saved.
async function saveEverything(app, panel) {
  const contexts = new Set([panel.context, ...[...app.shell.widgets("main")].map(({ context }) => context)]);
  const unsaved = [...contexts].filter((context) => context?.model.dirty);
  const saves = await Promise.allSettled(unsaved.map((context) => context.save()));
  return unsaved.filter((_, index) => saves[index].status === "rejected").map(({ path }) => path);
}

async function askKernel(panel, button, lesson) {
  const values = [button, panel.context.path, lesson].map((text) => JSON.stringify(text));
  const code = `__import__("snake_lessons")._press(${values})`;
  const future = panel.sessionContext.session.kernel.requestExecute({ code, store_history: false });
  let printed = "";
  future.onIOPub = ({ content }) => (printed += content.name === "stdout" ? content.text : "");
  const { content } = await future.done;
  if (content.status === "ok") return JSON.parse(printed.trim().split("\n").at(-1));
  return { lines: [content.evalue || WORDS.no_python], failed: true };
}

// Shows the lines that `work` gives, with a link to its file.
async function report({ app, Dialog, Widget }, panel, title, work) {
  const body = new Widget();
  body.addClass("snake-result");
  body.node.role = "status";
  const isBusy = panel.sessionContext.session?.kernel?.status === "busy";
  element(body.node, "p", isBusy ? WORDS.python_is_busy : WORDS.working);
  const dialog = new Dialog({ title, body, buttons: [Dialog.okButton({ label: WORDS.close })] });
  const result = work().catch(() => ({ lines: [WORDS.no_python] }));
  dialog.launch();
  const { lines, file } = await result;
  const href = file && (await app.serviceManager.contents.getDownloadUrl(file));
  body.node.replaceChildren();
  if (file) {
    const name = file.split("/").at(-1);
    element(body.node, "a", WORDS.download.replace("{name}", name), { href, download: name }).focus();
  }
  const text = element(body.node, "div", "", { tabIndex: 0 });
  for (const line of lines) element(text, "div", line || " ");
  text.scrollTop = text.scrollHeight; // the total and any warning come last
}

async function produce(lab, panel, button, lesson) {
  const warnings = (await saveEverything(lab.app, panel)).map((name) => WORDS.not_saved.replace("{name}", name));
  await report(lab, panel, WORDS[button], async () => {
    const { lines, file } = await askKernel(panel, button, lesson);
    return { lines: [...lines, ...warnings], file };
  });
}

async function reset(lab, panel, button, lesson) {
  const buttons = [lab.Dialog.cancelButton(), lab.Dialog.warnButton({ label: WORDS.reset })];
  const answer = await lab.showDialog({ title: WORDS.reset, body: WORDS.reset_question, buttons, defaultButton: 0 });
  if (!answer.button.accept) return;
  const unsaved = await saveEverything(lab.app, panel);
  await report(lab, panel, WORDS.reset, async () => {
    if (unsaved.includes(panel.context.path)) return { lines: [WORDS.reset_not_saved] };
    // First, so that it ends a cell which is stuck, and so that Python forgets the old answers.
    await panel.sessionContext.restartKernel();
    const result = await askKernel(panel, button, lesson);
    if (!result.failed) await panel.context.revert();
    return result;
  });
}

export function addButtons(lab, panel, lesson) {
  for (const [button, action] of Object.entries({ reset, export: produce, hand_in: produce })) {
    const onClick = () => action(lab, panel, button, lesson);
    const widget = new lab.ToolbarButton({ label: WORDS[button], tooltip: WORDS[`${button}_help`], onClick });
    const name = `snake-${button}`;
    if (!panel.toolbar.insertAfter("cellType", name, widget)) panel.toolbar.addItem(name, widget);
  }
}
