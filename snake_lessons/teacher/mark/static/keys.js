// The keyboard. A button or a field names its own key, and this finds it.

let strayUntil = 0;

// ↑ and ↓ go through a listing's lines, or from a comment through those on offer.
function moveAmong(selector, event) {
  const all = [...(event.target.closest(".comment, .answer")?.querySelectorAll(selector) ?? [])];
  const next = all[all.indexOf(event.target) + (event.key === "ArrowDown" ? 1 : -1)];
  if (next) (next.focus(), event.preventDefault());
}

function onKeyInAField(event) {
  const { key, target } = event;
  const isAtItsEnd = target.selectionStart === target.value.length;
  if (key === "ArrowDown" && isAtItsEnd && target.closest(".comment"))
    return moveAmong("textarea, button", event);
  if (key === "Escape" && rubricIs === "added to") rubricIs = "shown";
  // In a comment, Enter begins a line. Were it to leave, the next sentence would press every key.
  if (key !== "Escape" && (key !== "Enter" || target.form || target.matches("textarea"))) return;
  event.preventDefault();
  focusOnTheWork();
  if (key === "Enter" && target.matches(".first") && !news.length) step(1);
}

// An input method or another layout may rename a key, and then its place decides.
function nameOfKey({ key, code }) {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  if (digit && !key.startsWith("Arrow")) return digit;
  if (/^[ -~]$/.test(key)) return key.toUpperCase();
  return { Comma: ",", Period: ".", ArrowRight: "Enter" }[code] ?? /^Key(\w)$/.exec(code)?.[1] ?? key;
}

// A sentence that is typed outside a field must not go on pressing keys. It ends with a pause.
function isStrayTyping(event, control) {
  const begins = !control && /^[A-Z]$/.test(nameOfKey(event)) && !event.ctrlKey && !event.metaKey;
  if (!begins && event.timeStamp > strayUntil) return false;
  strayUntil = event.timeStamp + PAUSE * 2;
  news = [
    _(
      "That was typed outside a field. If it has changed a mark, Z undoes that. For a comment, press C first.",
    ),
  ];
  render();
  return true;
}

function onKey(event) {
  const { target } = event;
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && nameOfKey(event) === "Z";
  if (event.isComposing || event.altKey || ((event.ctrlKey || event.metaKey) && !isUndo)) return;
  if (target.matches("input, textarea")) return onKeyInAField(event);
  if (event.key === "Enter" && target.matches("button, summary")) return;
  if (event.key === "Escape") return focusOnTheWork();
  if (["ArrowUp", "ArrowDown"].includes(event.key) && target.matches(".offers *, .line-number")) {
    return moveAmong(target.closest(".comment") ? "textarea, button" : ".line-number", event);
  }
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(nameOfKey(event))}"]`);
  if (isStrayTyping(event, control) || !control || (event.repeat && !event.key.startsWith("Arrow"))) return;
  event.preventDefault();
  control.matches("button") ? control.click() : control.focus();
}

// After a click, Enter should go on to the next answer, and not press the same button again.
function onClick({ detail, target }) {
  if (detail && document.activeElement === target.closest("button"))
    document.querySelector(".answer, .page").focus({ preventScroll: true });
}
