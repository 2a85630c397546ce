// Does for a lesson what only the page can: it sees the cells, the window and the unsaved changes.
// `lab` holds the app, and the classes of JupyterLab's that are needed.

import { addButton, produce, reset } from "./buttons.js";
import { filesOf, guard } from "./keeping/guards.js";
import { keepNotebook, keepTextFile } from "./keeping/saving.js";
import { lead } from "./leading.js";
import { addButtons } from "./offers.js";
import { describeOutputs, element, showPictures } from "./outputs.js";
import { changeLanguageFromTheMenu } from "./server.js";
import { showVersions } from "./versions.js";
import { speak, WORDS } from "./words.js";

export { whenStopped } from "./server.js";

const PLACEHOLDER = /^\*[^*].*\*$/; // a written answer's last line, until it is replaced

// JupyterLab shows the editor but stays in command mode, where "a" and "b" add cells.
function editOnDoubleClick(notebook) {
  function edit(event) {
    const cell = notebook.widgets.find(({ node }) => node.contains(event.target));
    if (!cell?.editor || !event.target.closest(".jp-MarkdownOutput")) return;
    event.stopPropagation();
    if (event.target.closest("summary")) return; // two quick clicks on a prediction
    cell.rendered = false;
    notebook.mode = "edit";
    cell.editor.focus();
    const line = cell.editor.lineCount - 1;
    const text = cell.editor.getLine(line);
    const isAnswer = cell.model.sharedModel.source.startsWith("**") || cell.model.id.startsWith("question-");
    const end = { line, column: text.length };
    if (isAnswer) cell.editor.setSelection({ start: PLACEHOLDER.test(text) ? { line, column: 0 } : end, end });
  }
  notebook.node.addEventListener("dblclick", edit, true);
}

// The notebook would take Enter for itself, so a hint or a link could not be opened without a mouse.
function pressOnEnter(event) {
  const { key, target } = event;
  if (key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!target.matches?.(":is(.jp-OutputArea, .jp-RenderedMarkdown, .snake-result) :is(summary, a[href], button)")) return;
  if (target.closest(".snake-game")) return; // which has its own listener
  event.preventDefault();
  event.stopImmediatePropagation();
  target.click();
}

// On a slow page, a game's buttons can work before the script that takes its keys has loaded.
function shieldFromEarlyKeys(event) {
  const isEarly = event.target.closest?.(".snake-game:not(:has(.snake-listening))");
  if (isEarly && /^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey) event.stopImmediatePropagation();
}

// A game's page answers the kernel at every move. Each answer would flash "Busy" in the status bar
// and the tab's icon, which costs more than drawing the move.
function keepAnswersQuiet({ sessionContext }) {
  const answers = new Set();
  function look(_, { msg: { header, parent_header, content } }) {
    if (content.data?.content?.event === "seen") answers.add(header.msg_id);
    if (content.execution_state === "busy" && answers.delete(parent_header.msg_id)) content.execution_state = "idle";
  }
  sessionContext.kernelChanged.connect((_, { newValue }) => newValue?.anyMessage.connect(look));
}

// A tablet has no Shift+Enter. The button follows the chosen cell, and shows only on a touch screen.
function addRunButton({ app }, panel) {
  const run = () => app.commands.execute("notebook:run-cell-and-select-next");
  const button = element(panel.node, "button", `▶ ${WORDS.run_cell}`, { className: "snake-run", onclick: run });
  button.onmousedown = (event) => event.preventDefault(); // the cell keeps the focus
  const move = () => panel.content.activeCell?.node.querySelector(".jp-Cell-inputWrapper")?.after(button);
  panel.content.activeCellChanged.connect(move);
  button.remove();
  move();
}

export async function guide(lab) {
  const isStudents = Boolean(window.snakeSite || lab.server?.isStudents); // the folder that is served
  lab.files = filesOf(lab.app, isStudents);
  if (isStudents) guard(lab);
  if (lab.server?.isStudents) changeLanguageFromTheMenu(lab);
  const addTheSites = window.snakeSite && (await (await import("./site/site.js")).joinTheSite(lab));
  window.addEventListener("keydown", pressOnEnter, true);
  window.addEventListener("keydown", shieldFromEarlyKeys, true);
  if (isStudents) lab.app.docRegistry.addWidgetExtension("Editor", { createNew: (_, context) => keepTextFile(lab, context) });
  lab.app.docRegistry.addWidgetExtension("Notebook", {
    createNew(panel, context) {
      showPictures(lab, panel.content);
      describeOutputs(panel.content, (...check) => addButtons(panel, ...check));
      keepAnswersQuiet(panel);
      const stamp = () => panel.model.getMetadata("snake_lessons") ?? {};
      const hasItsWords = context.ready.then(() => stamp().lesson && speak(stamp().language));
      lead(lab, panel, hasItsWords);
      context.ready.then(async () => {
        const { lesson } = stamp();
        if (lesson || isStudents || lab.server) keepNotebook(lab, context);
        if (!lesson) return;
        panel.addClass("snake-lesson");
        editOnDoubleClick(panel.content);
        await hasItsWords;
        for (const [button, action] of Object.entries({ reset, versions: showVersions, export: produce, hand_in: produce })) {
          addButton(panel, lab, button, () => action(lab, panel, button, lesson));
        }
        addRunButton(lab, panel);
        addTheSites?.(panel);
      });
    },
  });
}
