// Doing and undoing, and the fields that save as they are typed in.

const PAUSE = 500; // milliseconds without a key, after which typing is saved
const MOST_OFFERS = 6;

let typing = null; // the field that holds something newer than the cards

// What Undo can take back, and where each was done. It lasts over a reload of this tab.
const steps = {
  all: [],
  keep(all) {
    this.all = all;
    try {
      sessionStorage.setItem(STORAGE, JSON.stringify(all));
    } catch {
      // Then it lasts until the reload.
    }
  },
  add(undoes) {
    if (String(this.all.at(-1)?.undoes) !== String(undoes)) this.keep([...this.all, { undoes, place }]);
  },
};

function act(changes, step = newStep()) {
  record(step, { changes });
  steps.add([step]);
  news = [];
  render();
}

// Gives the place where it was done.
function takeBack() {
  const last = steps.all.at(-1);
  steps.keep(steps.all.slice(0, -1));
  record(newStep(), { undoes: last.undoes });
  return last.place;
}

function undo() {
  go(takeBack(), [_("Your last change was undone.")]);
}

// Says whether what is typed will do.
function saveTyping(field) {
  const made = field.change(field.node.value);
  field.node.setAttribute("aria-invalid", !made);
  if (made && made.value !== field.saved) {
    field.saved = made.value;
    act([made], field.step);
  }
  return Boolean(made);
}

function finishTyping() {
  const field = typing;
  if (!field) return;
  const text = field.node.value;
  typing = null;
  clearTimeout(field.timer);
  if (!saveTyping(field)) {
    // Or else the 1 of 1/2 would stay.
    if (steps.all.at(-1)?.undoes[0] === field.step) takeBack();
    news = [fill(_("“{text}” cannot go there, and was not saved."), { text })];
  }
  field.node.removeAttribute("aria-invalid");
  render();
}

// `change` makes a change from the text, or gives nothing if the text will not do.
function saving(value, change) {
  const oninput = ({ target, isComposing }) => {
    typing ??= { node: target, step: newStep(), saved: value, change };
    clearTimeout(typing.timer);
    if (!isComposing) typing.timer = setTimeout(saveTyping, PAUSE, typing);
    render();
  };
  // Or else a new number would be typed on to the end of the old one.
  const onfocus = ({ target }) => target.matches(".amount") && target.select();
  return { value, oninput, onfocus, onblur: finishTyping, autocomplete: "off" };
}

// Its key puts the focus in it.
function labelled(label, key, field) {
  field.properties["aria-keyshortcuts"] = key || null;
  return h("label", {}, h("span", {}, key && h("kbd", { "aria-hidden": "true" }, key), label), field);
}

function numberField(card, column, label, key, tag = "input.amount") {
  const values = valuesIn(card, column);
  const change = (text) => {
    const number = numberIn(text, column === "days_late" ? 0 : card.most);
    if (!text.trim()) return changeOf(card, column, "");
    return (
      (column === "add_points" ? !Number.isNaN(number) : number >= 0) &&
      changeOf(card, column, numberText(number))
    );
  };
  const field = saving(values.length === 1 ? values[0] : "", change);
  return labelled(label, key, h(tag, { key: card.id, inputmode: "decimal", ...field }));
}

// Below it are the comments that others have had for this question, the commonest first.
// One that is taken replaces the last line, if that was typed to find it.
function commentField(card, column, label, key) {
  const value = valuesIn(card, column).join(" / ");
  const id = `comment-${card.id}-${column.split(" ", 2).join("")}`;
  const change = (text) => changeOf(card, column, text.trim());
  const lines = (typing?.node.id === id ? typing.node.value : value).split("\n");
  const others = earlierComments(card).filter((text) => !value.includes(text));
  const fitting = others.filter((text) => text.toLowerCase().includes(lines.at(-1).trim().toLowerCase()));
  const take = (text) => {
    act([change([...(fitting.length ? lines.slice(0, -1) : lines), text].join("\n"))]);
    focusOnTheWork();
  };
  return h(
    "div.comment",
    {},
    labelled(
      label,
      key,
      h("textarea", {
        id,
        key: id,
        rows: 3,
        placeholder: _("Esc ends the comment."),
        ...saving(value, change),
      }),
    ),
    h(
      "div.offers",
      {},
      (fitting.length ? fitting : others)
        .slice(0, MOST_OFFERS)
        .map((text) => button(text, "", () => take(text))),
    ),
  );
}

function earlierComments(card) {
  const counts = new Map();
  for (const id in cards) {
    if (id === card.id || !cards[id].cells || cards[id].question !== card.question) continue;
    for (const [column, entries] of Object.entries(cardOf(id).cells)) {
      if (column !== "comment" && !column.startsWith(LINE)) continue;
      for (const { value } of entries) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
  }
  return [...counts.keys()].sort((one, other) => counts.get(other) - counts.get(one));
}
