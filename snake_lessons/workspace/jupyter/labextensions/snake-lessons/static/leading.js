// Keeps what matters in view: a verdict's first line, the first trouble after Run All, the way back in.

import { element, factsOf, outputsOf } from "./outputs.js";
import { WORDS } from "./words.js";

const SETTLING_MS = 1500; // pictures and widgets above and below go on changing the page's height
const MARGIN = 8;
const OWN_MOVES = ["wheel", "touchmove", "pointerdown", "keydown"];

const isError = (output) => output.type === "error";
const isFailure = (output) => ["failed", "needs_review"].includes(factsOf(output).status);
const isUnbegun = (output) => factsOf(output).status === "not_attempted";
const isTrouble = (output) => isError(output) || isFailure(output);
const first = (cells, test) => cells.find((cell) => outputsOf(cell).some(test));

// A line above the notebook, with at most one thing to press.
function makeNotice({ Widget }, panel) {
  const bar = new Widget();
  bar.addClass("snake-notice");
  bar.node.role = "status";
  panel.contentHeader.addWidget(bar);
  bar.hide();
  return function say(text, label, action) {
    bar.setHidden(!text);
    bar.node.replaceChildren();
    if (text) {
      element(bar.node, "span", text);
      if (label) element(bar.node, "button", label, { onclick: action });
      element(bar.node, "button", "✕", { onclick: () => say(""), ariaLabel: WORDS.dismiss, className: "snake-dismiss" });
    }
    panel.contentHeader.fit();
  };
}

// How far to scroll, to show as much as fits from `top` to `bottom`. The top matters most.
function distance(view, top, bottom) {
  return Math.min(top - view.top - MARGIN, Math.max(0, bottom - view.bottom + MARGIN));
}

export function lead(lab, panel) {
  const { app, NotebookActions } = lab;
  const notebook = panel.content;
  const say = makeNotice(lab, panel);
  const runAll = () => (app.shell.activateById(panel.id), app.commands.execute("notebook:run-all-cells"));
  let moves = 0; // the student's own, each of which outranks ours
  let batch = null;
  for (const name of OWN_MOVES) panel.node.addEventListener(name, () => moves++, { capture: true, passive: true });

  // An error is read from its end. Anything else is read from its start.
  function keepInView(cell, withItsExercise = false) {
    const [turn, end] = [++moves, performance.now() + SETTLING_MS];
    let framesLeft = 30;
    (function look() {
      if (turn !== moves || cell.isDisposed || (performance.now() > end && framesLeft <= 0)) return;
      const view = notebook.outerNode.getBoundingClientRect();
      const outputs = outputsOf(cell);
      const part = cell.outputArea.widgets[Math.max(0, outputs.findIndex(isTrouble))] ?? cell;
      const { bottom } = cell.node.getBoundingClientRect();
      let { top } = part.node.getBoundingClientRect();
      if (outputs.some(isError)) top = Math.max(top, bottom - view.height + 2 * MARGIN);
      const above = withItsExercise ? notebook.activeCell.node.getBoundingClientRect().top : top;
      if (bottom - above < view.height) top = above;
      if (cell.node.isConnected) notebook.outerNode.scrollTop += distance(view, top, bottom);
      framesLeft--;
      requestAnimationFrame(look);
    })();
  }

  async function goTo(cell) {
    const index = notebook.widgets.indexOf(cell);
    const isACheck = !outputsOf(cell).some(isError) && notebook.widgets[index - 1]?.model.type === "code";
    notebook.activeCellIndex = isACheck ? index - 1 : index;
    notebook.deselectAll();
    await notebook.scrollToItem(index).catch(() => {});
    keepInView(cell, true);
  }

  function afterRunAll(cells, isFollowed) {
    const [error, trouble] = [first(cells, isError), first(cells, isTrouble)];
    const target = trouble ?? first(cells, isUnbegun);
    const showTheError = [WORDS.show_the_error, () => (say(WORDS.at_an_error), goTo(error))];
    if (!isFollowed) return error && say(WORDS.error_elsewhere, ...showTheError);
    if (!target) return;
    if (target === error) say(WORDS.at_an_error);
    else if (error) say(WORDS.at_a_failure_before_an_error, ...showTheError);
    else say(trouble ? WORDS.at_a_failure : WORDS.at_the_next_exercise);
    goTo(target);
  }

  // Cells that are sent off together are one batch. Run All sends them all before any has run.
  function onScheduled(_, { notebook: owner, cell }) {
    if (owner !== notebook || cell.model.type !== "code") return;
    say("");
    if (!batch?.isOpen) {
      const opened = (batch = { cells: [], moves: ++moves, isOpen: true });
      setTimeout(() => (opened.isOpen = false));
    }
    batch.cells.push(cell);
    // A screen reader announces only what arrives in a region that was live beforehand.
    const isAlone = batch.cells.length === 1;
    for (const each of batch.cells) each.outputArea.node.ariaLive = isAlone && /\bcheck\(/.test(cell.model.sharedModel.source) ? "polite" : null;
  }

  function onExecuted(_, { notebook: owner, cell, success }) {
    if (owner !== notebook || !batch?.cells.includes(cell)) return;
    const { cells, moves: movesThen } = batch;
    if (success && cell !== cells.at(-1)) return;
    batch = null;
    if (cells.length > 1) afterRunAll(cells, moves === movesThen);
    else if (moves === movesThen && outputsOf(cell).some((each) => isError(each) || factsOf(each).status)) keepInView(cell);
  }

  const hasBeenRun = () => panel.hasClass("snake-lesson") && notebook.widgets.some(({ model }) => model.executionCount);

  async function greet() {
    await Promise.all([panel.context.ready, panel.sessionContext.ready]);
    if (!hasBeenRun()) return;
    const reply = await panel.sessionContext.session?.kernel?.requestExecute({ code: "", silent: true }).done;
    if (!batch && reply?.content.execution_count === 0) say(WORDS.welcome_back, WORDS.run_all, runAll);
  }

  NotebookActions.executionScheduled.connect(onScheduled, panel);
  NotebookActions.executed.connect(onExecuted, panel);
  panel.context.fileChanged.connect(() => hasBeenRun() || batch || say(""), panel);
  panel.sessionContext.statusChanged.connect((_, status) => {
    if (status.endsWith("restarting") && hasBeenRun()) say(WORDS.restarted, WORDS.run_all, runAll);
  }, panel);
  greet();
}
