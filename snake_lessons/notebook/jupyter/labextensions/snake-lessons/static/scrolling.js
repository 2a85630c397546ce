// Scrolls the notebook for the student, but never against them.

const OWN_MOVES = ["wheel", "touchmove", "pointerdown", "keydown"];
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];
const CALM_FRAMES = 20; // JupyterLab scrolls too, and pictures change the page's height as they load
const MOST_FRAMES = 120;
const MARGIN = 8;

export class Scroller {
  moves = 0; // counts what the student does, so that we can tell whether they have moved on

  constructor(panel) {
    this.notebook = panel.content;
    const count = ({ key }) => MODIFIERS.includes(key) || this.moves++;
    for (const name of OWN_MOVES) panel.node.addEventListener(name, count, { capture: true, passive: true });
  }

  // `span` is given the height that there is, and returns the top and the bottom of what to show.
  // If that does not fit, the top matters most.
  keepInView(cell, span) {
    const [turn, { outerNode }] = [++this.moves, this.notebook];
    const look = (frames, calm) => {
      if (turn !== this.moves || cell.isDisposed || frames > MOST_FRAMES || calm > CALM_FRAMES) return;
      const [view, before] = [outerNode.getBoundingClientRect(), outerNode.scrollTop];
      const { top, bottom } = span(view.height - 2 * MARGIN);
      outerNode.scrollTop += Math.min(top - view.top - MARGIN, Math.max(0, bottom - view.bottom + MARGIN));
      requestAnimationFrame(() => look(frames + 1, Math.abs(outerNode.scrollTop - before) < 1 ? calm + 1 : 0));
    };
    look(0, 0);
  }

  async goTo(cell, span) {
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(cell);
    this.notebook.deselectAll();
    await this.notebook.scrollToItem(this.notebook.activeCellIndex).catch(() => {});
    this.keepInView(cell, span);
  }
}
