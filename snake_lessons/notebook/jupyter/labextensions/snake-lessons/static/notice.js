// A line of advice, with at most one thing to press.

import { element } from "./outputs.js";
import { WORDS } from "./words.js";

// `add` puts it into a box layout. Returns the function that shows a text, or with none, hides it.
export function makeNotice({ Widget }, className, add) {
  const bar = new Widget();
  const row = element(bar.node, "div", "", { className, role: "status" });
  add(bar);
  bar.hide();
  // The layout gives it only its least height, and on a narrow screen the text takes more lines.
  new ResizeObserver(() => {
    bar.node.style.minHeight = `${row.offsetHeight}px`;
    bar.parent?.fit();
  }).observe(row);
  return function say(text, label, action, onDismiss) {
    bar.setHidden(!text);
    row.replaceChildren();
    if (text) {
      const dismiss = () => (say(""), onDismiss?.());
      element(row, "span", text);
      if (label) element(row, "button", label, { onclick: action });
      element(row, "button", "✕", { onclick: dismiss, ariaLabel: WORDS.dismiss, className: "snake-dismiss" });
    }
    bar.parent?.fit();
  };
}
