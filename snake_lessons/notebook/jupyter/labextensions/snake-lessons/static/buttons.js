// Hand in, Export game and Reset lesson. Each saves what is open, and then asks the kernel.

import { saveEverything, takeUpEverything } from "./keeping/saving.js";
import { inTurn } from "./keeping/turns.js";
import { addSentence, element } from "./outputs.js";
import { WORDS } from "./words.js";

export const presses = new Set(); // those that a kernel has yet to answer

export async function askKernel(panel, button, value, kernel) {
  const place = kernel ? (panel?.context.path.split("/").at(-1) ?? "-") : panel.context.path; // another starts at the top
  const values = [button, place, value].map((text) => JSON.stringify(text));
  const code = `__import__("snake_lessons")._press(${values})`;
  if (!kernel) await panel.sessionContext.ready;
  const future = (kernel ?? panel.sessionContext.session.kernel).requestExecute({ code, store_history: false });
  let printed = "";
  future.onIOPub = ({ content }) => (printed += content.name === "stdout" ? content.text : "");
  presses.add(future);
  const { content } = await future.done.finally(() => presses.delete(future));
  // On the site, Python's name for the folder would mean nothing to the student.
  if (window.snakeSite) printed = printed.replaceAll("/my-snake/", "");
  if (content.status === "ok") return JSON.parse(printed.trim().split("\n").at(-1));
  return { lines: [content.evalue || WORDS.no_python], failed: true };
}

// It starts at the top of the folder, and is shut down once the box has been closed.
export async function startAnotherKernel(app, closed) {
  const kernel = await app.serviceManager.kernels.startNew(window.snakeSite ? { name: "python" } : { name: "python3", path: "" });
  closed.then(() => kernel.shutdown()).catch(() => {});
  return kernel;
}

// Lets Python change notebooks that may be open. They are saved before, and take up the change after.
export async function rewrite({ app }, panel, button, value) {
  await panel.sessionContext.ready;
  const { kernel } = panel.sessionContext.session;
  // No tab can save during our turn, so it must not be spent waiting for a cell.
  do {
    await kernel.requestExecute({ code: "", silent: true, store_history: false }).done;
    const [unsaved] = await saveEverything(app);
    if (unsaved) return { lines: [WORDS.nothing_changed.replace("{name}", unsaved)], failed: true };
  } while (kernel.status === "busy");
  return inTurn(async () => {
    const result = await askKernel(panel, button, value);
    await takeUpEverything(app);
    return result;
  });
}

// A box that says to wait, until its `node` is filled.
export function dialogFor({ Dialog, Widget }, panel, title, waiting) {
  const body = new Widget();
  body.addClass("snake-result");
  body.node.role = "status";
  const isBusy = panel?.sessionContext.session?.kernel?.status === "busy";
  element(body.node, "p", waiting ?? (isBusy ? WORDS.python_is_busy : WORDS.working));
  const dialog = new Dialog({ title, body, buttons: [Dialog.okButton({ label: WORDS.close })] });
  return { dialog, node: body.node, closed: dialog.launch() };
}

// Shows the lines that `work` gives, with a link to its file.
export async function report(lab, panel, title, work, waiting) {
  const { dialog, node, closed } = dialogFor(lab, panel, title, waiting);
  const { lines, file } = await work(closed).catch(() => ({ lines: [WORDS.no_python] }));
  if (dialog.isDisposed) return panel?.snakeNotice.say(file ? "" : lines[0]);
  const href = file && (await lab.app.serviceManager.contents.getDownloadUrl(file));
  node.replaceChildren();
  const text = element(node, "div", "", { tabIndex: 0 });
  for (const line of lines) addSentence(element(text, "div"), line || " ");
  if (file) {
    const name = file.split("/").at(-1);
    element(node, "a", WORDS.download.replace("{name}", name), { href, download: name }).focus();
  }
}

export async function produce(lab, panel, button, lesson) {
  const warnings = (await saveEverything(lab.app)).map((name) => WORDS.not_saved.replace("{name}", name));
  const needsAnother = window.snakeSite && button === "hand_in"; // there a kernel cannot start the grader
  const work = async (closed) => {
    const kernel = needsAnother ? await startAnotherKernel(lab.app, closed) : undefined;
    const { lines, file } = await askKernel(panel, button, lesson, kernel);
    return { lines: [...lines.slice(0, 1), ...warnings, ...lines.slice(1)], file };
  };
  await report(lab, panel, WORDS[button], work, needsAnother ? WORDS.handing_in : undefined);
}

export async function reset(lab, panel, button, lesson) {
  const buttons = [lab.Dialog.cancelButton(), lab.Dialog.warnButton({ label: WORDS.reset })];
  const answer = await lab.showDialog({ title: WORDS.reset, body: WORDS.reset_question, buttons, defaultButton: 0 });
  if (!answer.button.accept) return;
  await report(lab, panel, WORDS.reset, async () => {
    // First, so that it ends a cell which is stuck, and so that Python forgets the old answers.
    await panel.sessionContext.restartKernel();
    const result = await rewrite(lab, panel, button, lesson);
    if (!result.failed) panel.content.widgets.forEach(({ model }) => model.clearExecution?.());
    if (!result.failed) await panel.context.save();
    return result;
  });
}

export function addButton(panel, { ToolbarButton }, button, onClick, after = "cellType") {
  const widget = new ToolbarButton({ label: WORDS[button], tooltip: WORDS[`${button}_help`], onClick });
  const name = `snake-${button}`;
  if (!panel.toolbar.insertAfter(after, name, widget)) panel.toolbar.addItem(name, widget);
}
