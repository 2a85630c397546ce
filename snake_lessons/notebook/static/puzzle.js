// A solution's lines, to be put in order and indented. `rows` is the answer so far. A row with a
// `line` came from the loose lines, at that index. The others are given, and stay as they are.

const DEEPEST = 6;
const DRAG_PX = 6; // a shorter move of the mouse is a click
const MOVES = {
  up: ["↑", _("Move the line up")],
  down: ["↓", _("Move the line down")],
  left: ["←", _("Indent less")],
  right: ["→", _("Indent more")],
  out: ["✕", _("Take the line out")],
};
const KEYS = { ArrowLeft: "left", ArrowRight: "right", Delete: "out", Backspace: "out" };
const KEYS_WITH_SHIFT = { ArrowUp: "up", ArrowDown: "down" };

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function render({ model, el }) {
  const { rows, loose, blank } = model.get("puzzle");
  const isLoose = (row) => row?.line !== undefined;
  // A new line goes under this one. At first, that is the first `def` with nothing under it.
  let chosen =
    rows.find((row, at) => row.text.startsWith("def ") && !(rows[at + 1]?.depth > row.depth)) ?? rows.at(-1);
  let dragged = null;

  const root = add(el, "div", { className: "snake-puzzle" });
  const sides = add(root, "div", { className: "snake-sides" });
  const [pile, answer] = [_("Lines to choose from"), _("Your answer")].map((title) => {
    const side = add(sides, "div");
    add(side, "b", { textContent: title });
    return add(side, "div", { className: "snake-lines", role: "group", ariaLabel: title });
  });
  const bar = add(answer.parentNode, "div", { className: "snake-moves" });
  const tools = Object.entries(loose.length ? MOVES : {}).map(([move, [sign, title]]) =>
    add(bar, "button", {
      textContent: sign,
      title,
      ariaLabel: title,
      tabIndex: -1,
      onclick: () => change(move),
    }),
  );
  add(bar, "button", { textContent: _("Check"), className: "snake-check", onclick: () => tell(true) });
  const news = add(root, "div", { className: "snake-unseen", role: "status" });
  if (loose.length) {
    add(root, "p", {
      textContent: _(
        "Choose a line to add it under the marked one, or drag it. Keys: ↑ ↓ go from line to line, Enter adds one, ← → indent it, Shift+↑ and Shift+↓ move it, Delete takes it out, and Tab goes on to Check.",
      ),
    });
  } else pile.parentNode.remove();

  // The kernel writes its verdict under the puzzle, which may be below the window.
  function awaitVerdict() {
    const report = el.closest(".snake-puzzle-box").querySelector(".snake-puzzle-report");
    report.role = "status";
    const arrival = new MutationObserver(() => {
      if (report.textContent.trim()) arrival.disconnect();
      // As far as its explanation, so that as much as can be of the puzzle stays in sight.
      const parts = report.querySelectorAll(".widget-html-content > div > :nth-child(-n + 3)");
      [...parts].at(-1)?.scrollIntoView({ block: "nearest" });
    });
    arrival.observe(report, { childList: true, subtree: true });
  }

  function tell(check) {
    if (check) awaitVerdict();
    el.closest(".snake-puzzle-box").classList.toggle("snake-changed", !check);
    try {
      model.send({ rows, check });
    } catch {} // the kernel has gone, and the sentence that follows this says so
  }

  function put(line, at = rows.indexOf(chosen) + 1) {
    const above = rows[at - 1];
    const depth = isLoose(above) ? above.depth : above.depth + above.text.endsWith(":");
    rows.splice(at, 0, (chosen = { line, text: loose[line], depth }));
  }

  function change(move) {
    const at = rows.indexOf(chosen);
    if (!isLoose(chosen)) return;
    if (move === "left" || move === "right") {
      chosen.depth = Math.max(1, Math.min(DEEPEST, chosen.depth + (move === "left" ? -1 : 1)));
    } else {
      rows.splice(at, 1);
      if (move === "out") chosen = rows[at - 1];
      else rows.splice(Math.max(1, at + (move === "up" ? -1 : 1)), 0, chosen);
    }
    update();
  }

  function update() {
    const [side] = [pile, answer].filter((each) => each.contains(document.activeElement));
    const place = [...pile.children].indexOf(document.activeElement);
    draw();
    if (side)
      (
        (side === pile && pile.children[Math.min(place, pile.children.length - 1)]) ||
        answer.querySelector(".snake-chosen")
      ).focus({ preventScroll: true });
    news.textContent = answer.querySelector(".snake-chosen").ariaLabel;
    tell(false);
  }

  function draw() {
    pile.replaceChildren();
    answer.replaceChildren();
    loose.forEach((text, line) => {
      if (rows.some((row) => row.line === line)) return;
      const node = add(pile, "button", { textContent: text, tabIndex: pile.children.length ? -1 : 0 });
      node.onclick = ({ detail, pointerType }) => {
        if (detail > 1 && pointerType === "mouse") return; // a double click adds one line
        put(line);
        update();
      };
      node.onpointerdown = (event) => drag(event, () => put(line));
    });
    let number = 1;
    for (const row of rows) {
      drawRow(row, number);
      number += row.text.split("\n").length;
    }
    for (const tool of tools) tool.ariaDisabled = !isLoose(chosen);
  }

  function drawRow(row, number) {
    const node = add(answer, loose.length ? "button" : "div", {
      className: isLoose(row) ? "" : "snake-given",
    });
    const [before, after] = row.text.split(blank);
    add(node, "span", { textContent: number });
    const code = add(node, "code", { textContent: before, style: `margin-left: ${4 * row.depth}ch` });
    if (after !== undefined) {
      const input = add(code, "input", {
        value: row.typed ?? "",
        ariaLabel: _("The missing part"),
        spellcheck: false,
        autocapitalize: "off",
      });
      input.oninput = () => ((row.typed = input.value), tell(false));
      code.append(after);
    }
    if (!loose.length) return;
    const words = _("Line {number}, indent {depth}: {code}");
    node.ariaLabel = words
      .replace("{number}", number)
      .replace("{depth}", row.depth)
      .replace("{code}", () => row.text);
    node.classList.toggle("snake-chosen", row === chosen);
    node.tabIndex = row === chosen ? 0 : -1;
    node.onclick = () => ((chosen = row), update());
    if (isLoose(row)) node.onpointerdown = (event) => drag(event, () => (chosen = row));
  }

  // A finger scrolls the page instead, and has the buttons.
  function drag(start, pickUp) {
    if (start.pointerType === "touch" || start.button) return;
    const grip =
      start.clientX -
      (start.currentTarget.querySelector("code") ?? start.currentTarget).getBoundingClientRect().left;
    const done = new AbortController();
    const follow = (event) => {
      if (!dragged && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < DRAG_PX)
        return;
      if (!dragged) (pickUp(), (dragged = chosen), draw());
      dropAt(event.clientX - grip, event.clientY);
    };
    const end = (event) => {
      done.abort();
      const box = pile.getBoundingClientRect();
      const isOverThePile =
        box.left < event.clientX &&
        event.clientX < box.right &&
        box.top < event.clientY &&
        event.clientY < box.bottom;
      if (dragged) isOverThePile ? change("out") : update();
      if (dragged) answer.querySelector(".snake-chosen").focus({ preventScroll: true });
      dragged = null;
    };
    window.addEventListener("pointermove", follow, { signal: done.signal });
    window.addEventListener("pointerup", end, { signal: done.signal });
  }

  function dropAt(left, y) {
    const code = answer.querySelector(".snake-chosen code");
    const step = parseFloat(getComputedStyle(code).marginLeft) / dragged.depth;
    const depth = dragged.depth + Math.round((left - code.getBoundingClientRect().left) / step);
    const above = [...answer.children].filter((node) => node.getBoundingClientRect().bottom < y);
    rows.splice(rows.indexOf(dragged), 1);
    rows.splice(Math.max(1, above.length), 0, dragged);
    dragged.depth = Math.max(1, Math.min(DEEPEST, depth));
    draw();
  }

  // In a notebook, a letter is a command, such as "d, d" to delete the cell. So none gets past.
  root.onkeydown = (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || ["Tab", "Escape"].includes(key)) return;
    event.stopPropagation();
    if (target.matches("input")) return void (key === "Enter" && !event.isComposing && tell(true));
    const move = (event.shiftKey ? KEYS_WITH_SHIFT : KEYS)[key];
    const next = { ArrowUp: target.previousSibling, ArrowDown: target.nextSibling }[key];
    if (move) change(move);
    else if (next && target.parentNode === answer) next.click();
    else if (next) next.focus();
    if (move || key.startsWith("Arrow")) event.preventDefault();
  };
  draw();
}

export default { render };
