// Hand in, Export game and Reset lesson. Each saves what is open, and then asks the kernel.

import { element } from "./outputs.js";
import { inTurn } from "./turns.js";
import { WORDS } from "./words.js";

// Returns the names of those that could not be saved.
export async function saveEverything(app, panel) {
  const contexts = new Set([panel.context, ...[...app.shell.widgets("main")].map(({ context }) => context)]);
  const unsaved = [...contexts].filter((context) => context?.model.dirty);
  const saves = await Promise.allSettled(unsaved.map((context) => context.save()));
  return unsaved.filter((_, index) => saves[index].status === "rejected").map(({ path }) => path);
}

export async function askKernel(panel, button, value, kernel) {
  const place = kernel ? panel.context.path.split("/").at(-1) : panel.context.path; // another starts at the top
  const values = [button, place, value].map((text) => JSON.stringify(text));
  const code = `__import__("snake_lessons")._press(${values})`;
  if (!kernel) await panel.sessionContext.ready;
  const future = (kernel ?? panel.sessionContext.session.kernel).requestExecute({ code, store_history: false });
  let printed = "";
  future.onIOPub = ({ content }) => (printed += content.name === "stdout" ? content.text : "");
  const { content } = await future.done;
  // On the site, Python's name for the folder would mean nothing to the student.
  if (window.snakeSite) printed = printed.replaceAll("/my-snake/", "");
  if (content.status === "ok") return JSON.parse(printed.trim().split("\n").at(-1));
  return { lines: [content.evalue || WORDS.no_python], failed: true };
}

// On the desktop the lesson's kernel starts the grader. In a browser only the page can.
async function startAnotherKernel(app, closed) {
  const kernel = await app.serviceManager.kernels.startNew({ name: "python" });
  closed.then(() => kernel.shutdown());
  return kernel;
}

// Shows the lines that `work` gives, with a link to its file.
export async function report({ app, Dialog, Widget }, panel, title, work, { mustWait, waiting } = {}) {
  const body = new Widget();
  body.addClass("snake-result");
  body.node.role = "status";
  const isBusy = panel.sessionContext.session?.kernel?.status === "busy";
  element(body.node, "p", waiting ?? (isBusy ? WORDS.python_is_busy : WORDS.working));
  const dialog = new Dialog({ title, body, buttons: [Dialog.okButton({ label: WORDS.close })] });
  const closed = dialog.launch();
  // Whatever was typed meanwhile would be lost.
  if (mustWait) dialog.resolve = dialog.reject = () => {};
  const { lines, file } = await work(closed).catch(() => ({ lines: [WORDS.no_python] }));
  delete dialog.resolve, delete dialog.reject;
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
  const needsAnother = window.snakeSite && button === "hand_in";
  const work = async (closed) => {
    const kernel = needsAnother ? await startAnotherKernel(lab.app, closed) : undefined;
    const { lines, file } = await askKernel(panel, button, lesson, kernel);
    return { lines: [...lines, ...warnings], file };
  };
  await report(lab, panel, WORDS[button], work, { waiting: needsAnother ? WORDS.handing_in : undefined });
}

async function reset(lab, panel, button, lesson) {
  const buttons = [lab.Dialog.cancelButton(), lab.Dialog.warnButton({ label: WORDS.reset })];
  const answer = await lab.showDialog({ title: WORDS.reset, body: WORDS.reset_question, buttons, defaultButton: 0 });
  if (!answer.button.accept) return;
  const unsaved = await saveEverything(lab.app, panel);
  const work = async () => {
    if (unsaved.includes(panel.context.path)) return { lines: [WORDS.reset_not_saved] };
    // First, so that it ends a cell which is stuck, and so that Python forgets the old answers.
    await panel.sessionContext.restartKernel();
    const result = await askKernel(panel, button, lesson);
    if (!result.failed) await panel.context.revert();
    return result;
  };
  await inTurn(() => report(lab, panel, WORDS.reset, work));
}

export function addButton(panel, { ToolbarButton }, button, onClick, after = "cellType") {
  const widget = new ToolbarButton({ label: WORDS[button], tooltip: WORDS[`${button}_help`], onClick });
  const name = `snake-${button}`;
  if (!panel.toolbar.insertAfter(after, name, widget)) panel.toolbar.addItem(name, widget);
}

export function addButtons(lab, panel, lesson) {
  for (const [button, action] of Object.entries({ reset, export: produce, hand_in: produce })) {
    addButton(panel, lab, button, () => action(lab, panel, button, lesson));
  }
}
