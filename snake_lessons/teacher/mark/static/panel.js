// Where a mark is given: the rubric, the points and the comment.

let rubricIs = "shown"; // or "edited", or "added to"

function signed(points) {
  return points < 0 ? `−${numberText(-points)}` : `+${numberText(points)}`;
}

function markingPanel(card, whom) {
  const points = pointsOf(card);
  const give = (number) => act([changeOf(card, "points", numberText(number))]);
  const source = sourceOf(card);
  const groups = card.group && !isApart(card) ? valuesIn(cardOf(card.group), "comment") : [];
  return pane(
    "panel",
    _("The mark"),
    card.id,
    h(
      "h2.points",
      { "aria-live": "polite" },
      points === null ? _("No points yet") : share(points, card.most),
    ),
    whom,
    points > card.most && h("p.warning", {}, _("That is above the maximum.")),
    source !== card &&
      source.cells.points?.length > 0 &&
      h("p.faint", {}, _("These points are its group's.")),
    questionsAbout(card),
    rubricOf(card, cardOf(card.question)),
    h(
      "div.row",
      {},
      button(_("Full marks"), "F", () => give(card.most)),
      button(_("No marks"), "0", () => give(0)),
    ),
    h(
      "div.row",
      {},
      numberField(card, "points", _("Points"), "P"),
      card.kind === "answer" && numberField(card, "add_points", _("Add or take off")),
      card.cells.days_late?.length > 0 && numberField(card, "days_late", _("Days late")),
    ),
    groups.map((text) => h("p.pinned", {}, text)),
    commentField(card, "comment", _("Comment"), "C"),
  );
}

// What only a person can settle: two markers who differ, and work that changed after it was marked.
function questionsAbout(card) {
  const labels = { points: _("Points"), add_points: _("Add or take off"), days_late: _("Days late") };
  const keys = ["A", "B"];
  const conflicts = Object.keys(labels)
    .filter((column) => valuesIn(card, column).length > 1)
    .map((column) =>
      h(
        "div.warning",
        {},
        h("p", {}, fill(_("Markers differ. {what}: which counts?"), { what: labels[column] })),
        card.cells[column].map((entry) => {
          const value = valueOf(card, entry);
          return button(`${value} (${entry.by})`, keys.shift(), () =>
            act([changeOf(card, column, value, entry.ticks)]),
          );
        }),
      ),
    );
  const what = card.for_other_work.map((column) => labels[column] ?? _("Comment")).join(" · ");
  const why = card.is_outgrown
    ? _("The maximum has changed since these points were given.")
    : fill(_("Entered for earlier work: {what}."), { what });
  const changed =
    (card.for_other_work.length > 0 || card.is_outgrown) &&
    h(
      "div.warning",
      {},
      h("p", {}, why, " ", _("Change it, or keep it.")),
      button(_("Keep it"), "K", () => act(changesToKeep(card))),
    );
  return [conflicts, changed];
}

function rubricOf(card, question) {
  const ticks = ticksOf(card);
  const markable = [...allOf("answer"), ...allOf("group")].filter((each) => each.question === question.id);
  const used = markable.filter((each) => each.kind === "answer").flatMap(ticksOf);
  const inUse = new Set(
    markable.flatMap((each) => (each.cells.points ?? []).flatMap((entry) => entry.ticks.split(" "))),
  );
  const items = question.items.filter((item) => !item.is_removed || inUse.has(item.id));
  const offer = (item, index) => {
    const isTicked = ticks.includes(item.id);
    const toggle = () => act([changeToToggle(card, item)]);
    const label = [h("b", {}, signed(item.points)), h("span", {}, item.text)];
    return button(label, index < 9 && String(index + 1), toggle, {
      class: "item",
      "aria-pressed": String(isTicked),
    });
  };
  const editor = (item) =>
    itemEditor(question, item, used.filter((id) => id === item.id).length, inUse.has(item.id));
  const become = (state) => {
    rubricIs = rubricIs === state ? "shown" : state;
    render();
    (document.querySelector(".rubric input") ?? document.querySelector(".answer")).focus();
  };
  return h(
    "div.rubric",
    {},
    items.map(rubricIs === "edited" ? editor : offer),
    items.length > 0 && direction(question, card),
    rubricIs === "added to" && newItemForm(question, card, items),
    h(
      "div.row",
      {},
      button(_("New item"), "N", () => become("added to"), {
        "aria-expanded": String(rubricIs === "added to"),
      }),
      items.length > 0 &&
        button(rubricIs === "edited" ? _("Done") : _("Edit items"), "E", () => become("edited")),
    ),
  );
}

function direction(question, card) {
  const start = startAndTicksOf(card)[0] ?? usualStart(card);
  const other = question.counts_down ? _("Count up instead") : _("Count down instead");
  return h(
    "p.faint",
    {},
    fill(_("Items count from {start}."), { start }),
    " ",
    rubricIs === "edited" && !IS_OFFLINE && button(other, "", () => act(changesToTurn(question))),
  );
}

// An assistant cannot see whom a change would reach, and so changes only the items that they made.
function itemEditor(question, item, count, isInUse) {
  const disabled = IS_OFFLINE && !item.is_new;
  const change = (column, value) => changeOfARubric(question, item.id, column, value);
  const text = saving(item.text, (typed) => typed.trim() && change("@text", typed.trim()));
  const worth = saving(numberText(item.points), (typed) => {
    const points = numberIn(typed, question.most);
    return !Number.isNaN(points) && change("@worth", numberText(points));
  });
  return h(
    "div.editor",
    { key: item.id },
    labelled(_("Worth"), "", h("input.amount", { disabled, ...worth })),
    labelled(fill(_("Answers with it: {count}"), { count }), "", h("input", { disabled, ...text })),
    !isInUse && !disabled && button(_("Remove"), "", () => act([change("@removed", "yes")])),
  );
}

function newItemForm(question, card, items) {
  const onsubmit = (event) => {
    event.preventDefault();
    const { words, worth } = event.target.elements;
    const points = numberIn(worth.value, question.most);
    if (!words.value.trim()) return words.focus();
    worth.setAttribute("aria-invalid", Boolean(worth.value) && Number.isNaN(points));
    if (Number.isNaN(points)) return worth.focus();
    const id = newId();
    const changes = [
      changeOfARubric(question, id, "@text", words.value.trim()),
      changeOfARubric(question, id, "@worth", numberText(points)),
    ];
    // From 0 there is nothing to take off, so a rubric that begins that way starts at the maximum.
    if (!items.length && points < 0 && !card.checked && !IS_OFFLINE)
      changes.push(changeOfARubric(question, "", "@down", "yes"));
    rubricIs = "shown";
    act(changes);
    focusOnTheWork();
  };
  return h(
    "form.editor.new",
    { onsubmit },
    labelled(_("What the student is told"), "", h("input", { name: "words", autocomplete: "off" })),
    labelled(_("Worth, as 1 or -0.5"), "", h("input.amount", { name: "worth", autocomplete: "off" })),
    h("button", {}, _("Add")),
  );
}
