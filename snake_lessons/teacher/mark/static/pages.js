// The pages that are not one answer: what is left to do, the students, one student, and assistants.

let search = "";
let histories = { of: null, found: {} };

function inOrder(one, other) {
  const [a, b] = [one, other].map((card) => cards[card.question ?? card.id].order ?? [Infinity, 0]);
  return a[0] - b[0] || a[1] - b[1] || (one.number ?? 0) - (other.number ?? 0);
}

// Each has a title, and the cards that still need a person.
function tasks() {
  const all = ["answer", "group", "student"]
    .flatMap(allOf)
    .filter((card) => card.needs.length)
    .sort(inOrder);
  const needing = (need) => all.filter((card) => card.needs.includes(need));
  const questions = allOf("question")
    .sort(inOrder)
    .map((question) => ({
      of: question.id,
      title: fill(_("To mark: {title}"), question),
      cards: needing("written").filter((card) => card.question === question.id),
    }));
  const others = {
    unchecked: _("Answers that could not be checked"),
    conflict: _("Markers differ"),
    changed: _("Changed since it was marked"),
    late: _("Lateness that is not known"),
  };
  const rest = Object.entries(others).map(([need, title]) => ({ of: need, title, cards: needing(need) }));
  return [...questions, ...rest].filter((task) => task.cards.length);
}

function withoutATotal() {
  const isWaiting = (card) => card.needs.length || (card.group && cardOf(card.group).needs.length);
  const students = IS_OFFLINE || pending.length ? [] : allOf("student");
  return students.filter(
    (each) => each.points === null && ![each, ...each.answers.map(cardOf)].some(isWaiting),
  );
}

function aboveTheMaximum() {
  return allOf("answer")
    .filter((answer) => pointsOf(answer) > answer.most)
    .sort(inOrder);
}

function homePage() {
  const left = tasks();
  const without = withoutATotal();
  prefetch(left[0]?.cards.slice(0, AHEAD).map((card) => card.id) ?? []);
  const done = IS_OFFLINE
    ? _("Your share is marked. Save it to a file, and send that back.")
    : _("The marks are ready.");
  const above = aboveTheMaximum();
  const nearly = pending.length || without.length || above.length || !facts.is_settled;
  const count = left.reduce((all, task) => all + task.cards.length, 0);
  const task = ({ of, title, cards }, index) =>
    h(
      "li",
      {},
      button([h("b.count", {}, cards.length), title], !index && "Enter", () => go({ view: "task", of })),
    );
  return pane(
    "page",
    _("To do"),
    "home",
    h(
      "h1",
      {},
      count
        ? fill(_("Left to do: {count}"), { count })
        : nearly && !IS_OFFLINE
          ? _("Nothing is left to mark.")
          : done,
    ),
    facts.notices.map((text) => h("p.warning", {}, text)),
    h("ul.tasks", {}, left.map(task)),
    without.length > 0 &&
      h(
        "p.warning",
        {},
        fill(_("Students with no total, who get no mark in the upload: {count}"), { count: without.length }),
        " ",
        button(_("See why"), "", () => go({ view: "without" })),
      ),
    above.length > 0 &&
      h(
        "p.warning",
        {},
        fill(_("Answers with more points than the maximum: {count}"), { count: above.length }),
        " ",
        button(_("See why"), "", () => go({ view: "above" })),
      ),
    !count &&
      !IS_OFFLINE &&
      h(
        "p",
        {},
        facts.is_written
          ? _("The results folder is up to date.")
          : _("Write the results, to bring upload.csv and the feedback up to date."),
      ),
    h("h2", {}, _("Every question")),
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          [_("Question"), _("Lesson"), _("Mean"), _("Answers"), _("Mistakes")].map((title) =>
            h("th", {}, title),
          ),
        ),
      ),
      h("tbody", {}, allOf("question").sort(inOrder).map(questionRow)),
    ),
  );
}

function questionRow(question) {
  const answers = listOf({ view: "answers", of: question.id }).map(cardOf);
  const groups = listOf({ view: "groups", of: question.id });
  const points = answers.map(pointsOf).filter((each) => each !== null);
  const mean = points.length
    ? Number((points.reduce((all, each) => all + each) / points.length).toFixed(2))
    : null;
  return h(
    "tr",
    {},
    h("th", {}, titleOf(question)),
    h("td.faint", {}, question.lesson, !question.is_counted && [" ", _("not counted")]),
    h("td", {}, share(mean, question.most)),
    h(
      "td",
      {},
      button(fill(_("Answers: {count}"), { count: answers.length }), "", () =>
        go({ view: "answers", of: question.id }),
      ),
    ),
    h(
      "td",
      {},
      groups.length > 0 &&
        button(fill(_("Groups: {count}"), { count: groups.length }), "", () =>
          go({ view: "groups", of: question.id }),
        ),
    ),
  );
}

function studentsPage() {
  const plain = (text) =>
    text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .toLowerCase();
  const fits = (each) =>
    plain(search)
      .split(/[\s,]+/)
      .every((word) => plain(`${each.name} ${each.row[0]}`).includes(word));
  const found = allOf("student")
    .filter(fits)
    .sort((one, other) => one.name.localeCompare(other.name));
  const open = (student) => student && go({ view: "student", at: student.id });
  const oninput = ({ target }) => ((search = target.value), render());
  const row = (student) =>
    h(
      "tr",
      {},
      h(
        "td",
        {},
        button(h("bdi", {}, student.name), "", () => open(student)),
      ),
      h("td", {}, share(student.points, student.most)),
    );
  return pane(
    "page",
    _("Students"),
    "students",
    h("h1", {}, _("Students")),
    h(
      "form",
      { onsubmit: (event) => (event.preventDefault(), open(found[0])) },
      labelled(_("Find a name"), "", h("input.first", { type: "search", value: search, oninput })),
    ),
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, h("th", {}, _("Student")), h("th", {}, _("Total")))),
      h("tbody", {}, found.map(row)),
    ),
  );
}

function historyOf(student, id) {
  const now = `${student.id} ${revision}`;
  if (histories.of !== now) {
    histories.of = now;
    ask("history", { student: student.id }).then(
      (found) => (histories.of === now && (histories.found = found), render()),
      () => {},
    );
  }
  const { entries = [], is_public } = histories.found[id] ?? {};
  const when = (time) => new Date(`${time.replace(" ", "T")}Z`).toLocaleString(document.documentElement.lang);
  return [
    is_public &&
      h(
        "p.warning",
        {},
        _(
          "This is the public solution, but for names and comments. That can happen by chance, and it changes no mark.",
        ),
      ),
    entries.length > 0 &&
      h(
        "ol.history",
        { "aria-label": _("History") },
        entries.map(({ time, by, what }) =>
          h("li", {}, h("span.faint", {}, when(time), " · ", h("bdi", {}, by), " · "), withCode(what)),
        ),
      ),
  ];
}

function studentPage(student) {
  want(student.answers);
  const mark = (answer) => go({ view: "work", of: student.id, at: answer.id });
  const work = (answer) => {
    const question = cardOf(answer.question);
    const comments = [answer.group && !isApart(answer) && cardOf(answer.group), answer]
      .filter(Boolean)
      .flatMap((each) => valuesIn(each, "comment"));
    const added = valuesIn(answer, "add_points").map((value) => ({
      points: Number(value),
      text: _("Add or take off"),
    }));
    return h(
      "article",
      {},
      h(
        "div.row",
        {},
        h("h2", {}, titleOf(question)),
        h("b", {}, share(pointsOf(answer), answer.most)),
        h("span.faint", {}, question.lesson, !question.is_counted && [" ", _("not counted")]),
        button(_("Mark this"), "", () => mark(answer)),
      ),
      workOf(answer, false),
      [...question.items.filter((item) => ticksOf(answer).includes(item.id)), ...added].map((item) =>
        h("p", {}, h("b", {}, signed(item.points)), " ", item.text),
      ),
      comments.map((text) => h("p.pinned", {}, text)),
      historyOf(student, answer.id),
    );
  };
  return pane(
    "page",
    _("Their page"),
    student.id,
    h("h1", {}, h("bdi", {}, student.name)),
    h("h2.points", {}, totalOf(student)),
    h(
      "div.row",
      {},
      student.answers
        .map(cardOf)
        .map((each) =>
          button([titleOf(cards[each.question]), " ", h("b", {}, numberText(pointsOf(each)))], "", () =>
            mark(each),
          ),
        ),
    ),
    student.notes.map((note) => h("p", {}, withCode(note))),
    questionsAbout(student),
    student.lateness.map((each) => h("div.row", {}, lateness(each))),
    h(
      "div.row",
      {},
      numberField(student, "add_points", _("Add to the total, or take off")),
      numberField(student, "points", _("A total in place of the sum")),
      student.cells.days_late?.length > 0 && numberField(student, "days_late", _("Days late")),
    ),
    commentField(student, "comment", _("Comment on the whole"), "C"),
    historyOf(student, student.id),
    student.answers.map(cardOf).map(work),
  );
}

function lateness({ answer, lesson, file, says }, tag) {
  const facts = h(
    "p",
    {},
    h("b", {}, lesson),
    " ",
    h("span.faint", {}, file),
    h("br"),
    fill(_("From the download: {says}"), { says }),
  );
  return [numberField(cardOf(answer), "days_late", _("Days late"), "", tag), facts];
}

// It must be looked up on the platform, so the name is shown.
function latenessStep(answer) {
  const student = cardOf(answer.student);
  const open = allOf("answer").filter((each) => each.needs.includes("late"));
  const unknown = open.filter(
    (each) => !cards[each.student].lateness.find((lesson) => lesson.answer === each.id).is_late,
  );
  return pane(
    "page",
    _("Days late"),
    answer.id,
    h("h1", {}, h("bdi", {}, student.name)),
    h("p.total", {}, totalOf(student)),
    student.lateness
      .filter((each) => each.answer === answer.id)
      .map((each) => h("div.row", {}, lateness(each, "input.amount.first"))),
    h("p", {}, _("Type the days, or 0 for no penalty, and press Enter.")),
    unknown.length > 1 &&
      h(
        "p",
        {},
        button(
          fill(_("All whose time is not known were on time ({count})"), { count: unknown.length }),
          "",
          () => act(unknown.map((each) => changeOf(each, "days_late", "0"))),
        ),
      ),
  );
}

function assistantsPage() {
  const waiting = new Set(
    tasks()
      .flatMap((task) => task.cards)
      .filter((card) => String(card.needs) !== "late")
      .map((card) => card.question),
  );
  const choice = (type, name, value, checked, label) =>
    h("label.choice", {}, h("input", { type, name, checked, "data-value": value }), label);
  const onsubmit = (event) => {
    event.preventDefault();
    const chosen = (name) =>
      [...event.target.querySelectorAll(`[name=${name}]:checked`)].map((each) => each.dataset.value);
    request("share", {
      names: event.target.elements.names.value.split("\n"),
      questions: chosen("question"),
      by: chosen("by")[0],
    });
  };
  return pane(
    "page",
    _("Assistants"),
    "assistants",
    h("h1", {}, _("Assistants")),
    h(
      "p",
      {},
      _(
        "Each gets one page to open in a browser. It needs no Python and no network. It holds their share of the answers, with the names and the model answers, so it is not for students.",
      ),
    ),
    h(
      "form",
      { onsubmit },
      labelled(_("Their names, one on each line"), "", h("textarea.first", { name: "names", rows: 3 })),
      h(
        "fieldset",
        {},
        h("legend", {}, _("What they mark")),
        allOf("question")
          .sort(inOrder)
          .map((each) => choice("checkbox", "question", each.id, waiting.has(each.id), titleOf(each))),
      ),
      h(
        "fieldset",
        {},
        h("legend", {}, _("Each gets a share of")),
        choice("radio", "by", "student", true, _("the students")),
        choice("radio", "by", "question", false, _("the questions")),
      ),
      h("button", {}, _("Write their pages")),
    ),
    h("h2", {}, _("When a file comes back")),
    labelled(
      _("Drop it anywhere on the desk, or choose it here."),
      "",
      h("input", {
        type: "file",
        multiple: true,
        accept: ".json,.csv",
        onchange: ({ target }) => merge([...target.files]).then(() => (target.value = "")),
      }),
    ),
  );
}
