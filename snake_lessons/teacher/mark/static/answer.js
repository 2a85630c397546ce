// One answer, or one group of answers, beside its question and the model answer.

let openLine = null; // the column of the line that is being commented on
let memberShown = null;

function nameOf(answer) {
  return showsNames ? cards[answer.student].name : fill(_("Student {number}"), answer);
}

function share(points, most) {
  return fill(_("{points} of {most}"), { points: numberText(points), most: numberText(most) });
}

function totalOf({ points, most }) {
  return points === null ? _("No total yet") : fill(_("Total: {share}"), { share: share(points, most) });
}

function titleOf(question) {
  return question.title === question.name ? h("code", {}, question.name) : question.title;
}

function briefPane(question) {
  const brief = contents[question.id];
  return h(
    "div.brief",
    {},
    pane(
      "question",
      _("The question"),
      question.id,
      h("h2", {}, _("The question")),
      h("div", { html: brief?.question ?? "" }),
    ),
    pane(
      "model",
      _("Model answer"),
      question.id,
      h("h2", {}, _("Model answer")),
      h("div", { html: brief?.model ?? "" }),
    ),
  );
}

function workOf(answer, canComment) {
  const content = contents[answer.id];
  if (!content) return h("p.faint", {}, _("Loading…"));
  const unplaced = new Set(
    Object.keys(answer.cells).filter((each) => each.startsWith(LINE) && answer.cells[each].length),
  );
  let count = 0;
  const line = ([text, html], index) => {
    const column = `${LINE}${count++} ${text}`;
    const label = fill(_("Comment on line {number}"), { number: index + 1 });
    const number = canComment
      ? h(
          "button.line-number",
          { type: "button", tabindex: -1, "aria-label": label, onclick: () => commentOn(column) },
          index + 1,
        )
      : h("span.line-number", {}, index + 1);
    const comment = unplaced.delete(column) && h("p.pinned", {}, valuesIn(answer, column).join(" / "));
    return h(
      "div",
      {},
      h("div.line", {}, number, h("code", { html })),
      canComment && column === openLine ? commentField(answer, column, label) : comment,
    );
  };
  const listings = content.code.map((lines) => h("div.code", {}, lines.map(line)));
  return h(
    "div.work",
    {},
    content.project && h("div", { html: content.project }),
    content.film?.frames?.length > 0 && canComment && filmOf(answer.id, content.film),
    listings,
    [...unplaced].map((column) =>
      h(
        "p.pinned",
        {},
        _("About a line that has changed:"),
        " ",
        h("code", {}, column.split(" ").slice(2).join(" ").trim()),
        "\n",
        valuesIn(answer, column).join(" / "),
        " ",
        canComment && button(_("Remove"), "", () => act([changeOf(answer, column, "")])),
      ),
    ),
    h("div", { html: content.html }),
    answer.for_other_work.length > 0 && h("div", { html: content.earlier }),
  );
}

function commentOn(column) {
  openLine = column;
  render();
  document.querySelector(".code textarea").focus();
}

function lineButton(answer) {
  const first = () => document.querySelector("button.line-number").focus();
  const label =
    cards[place.at].kind === "group" ? _("Comment on a line, for this student only") : _("Comment on a line");
  return contents[answer.id]?.code.length > 0 && button(label, "L", first);
}

function answerPane(answer, ...tools) {
  const student = cardOf(answer.student);
  return pane(
    "answer",
    _("The answer"),
    answer.id,
    h(
      "div.row",
      {},
      h("h2", {}, h("bdi", {}, nameOf(answer))),
      !IS_OFFLINE && h("span.faint.total", {}, totalOf(student)),
      !IS_OFFLINE && button(_("Their page"), "O", () => go({ view: "student", at: student.id })),
      lineButton(answer),
    ),
    tools,
    workOf(answer, true),
  );
}

function answerStep(answer) {
  const group = answer.group && cardOf(answer.group);
  const apart = isApart(answer);
  const change = () => act([changeOf(answer, APART, apart ? "" : group.row[0])]);
  const about =
    group &&
    h(
      "p.row.group",
      {},
      h("span", {}, apart ? _("Taken out of the group:") : _("In the group:"), " ", withCode(group.title)),
      button(apart ? _("Put back") : _("Take out"), "X", change),
      group.answers.length > 0 &&
        button(_("Mark the group"), "G", () => go({ view: "groups", of: group.question, at: group.id })),
    );
  return h(
    "div.step",
    {},
    briefPane(cardOf(answer.question)),
    answerPane(answer, about),
    markingPanel(answer),
  );
}

// One that has been taken out stays among them here, so that it can be put back.
function groupStep(group) {
  const answers = group.answers.map(cardOf);
  const index = Math.max(0, group.answers.indexOf(memberShown));
  const answer = answers[index];
  const apart = isApart(answer);
  const show = (by) => (
    (memberShown = group.answers.at((index + by) % answers.length)),
    render(),
    focusOnTheWork()
  );
  want([...group.answers.slice(index, index + AHEAD), group.answers.at(-1)]);
  const tools = h(
    "div.group",
    {},
    h("p", {}, h("b", {}, withCode(group.title))),
    h(
      "p.row",
      {},
      h("span", {}, fill(_("Answer {place} of {count}"), { place: index + 1, count: answers.length })),
      button(_("Previous"), ",", () => show(-1)),
      button(_("Another"), ".", () => show(1)),
      button(apart ? _("Put back") : _("Take out"), "X", () =>
        act([changeOf(answer, APART, apart ? "" : group.row[0])]),
      ),
      button(_("Mark this one alone"), "M", () =>
        go({ view: "answers", of: answer.question, at: answer.id }),
      ),
    ),
    apart && h("p", {}, _("This answer is out of the group, and does not get its points or its comment.")),
    !apart &&
      answer.cells.points?.length > 0 &&
      h("p", {}, _("This answer has points of its own, which count in place of the group's.")),
  );
  const count = answers.filter((each) => !isApart(each)).length;
  const whom = h("p", {}, h("b", {}, fill(_("For all in this group: {count}"), { count })));
  return h(
    "div.step",
    {},
    briefPane(cardOf(group.question)),
    answerPane(answer, tools),
    markingPanel(group, whom),
  );
}
