// The desk as a whole: where the marker is, and the bar at the top.

const AHEAD = 8; // answers that are fetched before they are needed

let place = { view: "home" }; // with `of`, what its list is of, and `at`, a card's id
let list = []; // the ids to step through. It stays as it is while they are marked
let news = [];
let showsNames = false;
let isBusy = false;
let isRendering = false;
let savedUpTo = 0; // how many actions were in the last file that was saved

function listOf({ view, of }) {
  const ids = (found) => found.map((card) => card.id);
  if (view === "task") return ids(tasks().find((task) => task.of === of)?.cards ?? []);
  if (view === "work") return cards[of]?.answers ?? [];
  if (view === "above") return ids(aboveTheMaximum());
  if (view === "without") return ids(withoutATotal());
  const kind = { answers: "answer", groups: "group" }[view];
  const found = Object.values(cards).filter((card) => card.kind === kind && card.question === of);
  if (view === "groups")
    return ids(
      found.filter((card) => card.answers.length).sort((a, b) => b.answers.length - a.answers.length),
    );
  return ids(found.sort((one, other) => one.is_blank - other.is_blank || one.number - other.number));
}

function go(next, lines = [], isNew = true) {
  finishTyping();
  overlay = pendingChanges();
  const isSameList = next.view === place.view && next.of === place.of && list.includes(next.at);
  if (!isSameList) list = listOf(next);
  if (next.at && !list.includes(next.at)) list = [next.at, ...list];
  place = { ...next, at: next.at ?? list[0] };
  [news, openLine, rubricIs] = [lines, null, "shown"];
  const address = `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
  history[isSameList || !isNew ? "replaceState" : "pushState"](null, "", address);
  render();
  (document.querySelector(".first") ?? document.querySelector(".answer, .page")).focus();
}

function step(by) {
  const at = list[list.indexOf(place.at) + by];
  if (at || by > 0)
    go(at ? { ...place, at } : place.view === "work" ? { view: "student", at: place.of } : { view: "home" });
}

function focusOnTheWork() {
  openLine = null;
  document.querySelector(".answer, .page").focus({ preventScroll: true });
  render();
}

// For what takes a while. The pending changes go first.
async function request(name, values) {
  [isBusy, news] = [true, [_("Working…")]];
  render();
  try {
    await sync();
    while (pending.length && !trouble) await new Promise((done) => setTimeout(done, 50));
    const reply = await ask(name, values);
    if (reply.numbers?.length) steps.add(reply.numbers);
    news = reply.lines;
  } catch (error) {
    news = [_("That was not done."), error.message];
  }
  await sync();
  isBusy = false;
  render();
}

async function merge(files) {
  const lines = [];
  for (const file of files) {
    const reader = new FileReader();
    await new Promise((done) => ((reader.onloadend = done), reader.readAsDataURL(file)));
    await request("merge", { name: file.name, content: reader.result?.split("base64,")[1] ?? "" });
    lines.push(...news);
  }
  news = lines;
  render();
}

function bar() {
  const left = tasks().reduce((all, task) => all + task.cards.length, 0);
  const isSaved = !typing && (IS_OFFLINE ? !trouble : !pending.length);
  const saved = IS_OFFLINE ? _("Kept in this browser") : _("Saved");
  const link = (label, key, view) =>
    button(label, key, () => go({ view }), { "aria-current": place.view === view && "page" });
  const save = () => (saveToAFile(), (savedUpTo = pending.length), render());
  return h(
    "header",
    {},
    h(
      "nav.row",
      { "aria-label": _("Snake: marking desk") },
      h("b", {}, h("bdi", {}, facts.folder, IS_OFFLINE && ` · ${GIVEN.marker}`)),
      link(fill(_("To do: {count}"), { count: left }), "T", "home"),
      !IS_OFFLINE && [link(_("Students"), "S", "students"), link(_("Assistants"), "", "assistants")],
      button(_("Names"), "H", () => ((showsNames = !showsNames), render()), {
        "aria-pressed": String(showsNames),
      }),
      button(_("Undo"), "Z", undo, { disabled: !steps.all.length }),
      h("span.saved.faint", {}, isSaved ? saved : trouble ? _("Not saved") : _("Saving…")),
      IS_OFFLINE
        ? button(_("Save to a file"), "W", save, { class: pending.length > savedUpTo && "main" })
        : button(_("Write the results"), "W", () => request("write", {}), {
            disabled: isBusy,
            class: (!facts.is_written || pending.length > 0) && "main",
          }),
    ),
    h(
      "div",
      { role: "alert" },
      trouble &&
        h(
          "p.trouble",
          {},
          !IS_OFFLINE &&
            pending.length > 0 &&
            h("b", {}, fill(_("Changes that were not saved: {count}."), { count: pending.length }), " "),
          trouble,
          " ",
          !IS_OFFLINE &&
            pending.length > 0 && [
              _("To keep them, save them to a file, and drop that on the desk once it works."),
              " ",
              button(_("Save to a file"), "", save),
            ],
        ),
    ),
    h(
      "div",
      { role: "status" },
      news.length > 0 &&
        h(
          "div.news",
          { tabindex: 0 },
          h(
            "div",
            {},
            news.map((line) => line && h("p", {}, withCode(line))),
          ),
          button(_("Close"), "", () => ((news = []), focusOnTheWork())),
        ),
    ),
  );
}

function prefetch(ids) {
  want(
    ids
      .flatMap((id) => [cards[id].question, cards[id].kind === "group" ? cards[id].answers[0] : id])
      .filter(Boolean),
  );
}

function view() {
  const card = cardOf(place.at);
  if (place.view === "students") return studentsPage();
  if (place.view === "assistants") return assistantsPage();
  if (!card) return homePage();
  if (place.view === "student") return studentPage(card);
  const index = list.indexOf(card.id);
  prefetch(list.slice(Math.max(0, index - 1), index + AHEAD));
  const isOfLateness = place.of === "late";
  const show = isOfLateness
    ? latenessStep
    : { answer: answerStep, group: groupStep, student: studentPage }[card.kind];
  return [
    h(
      "div.row.steps",
      {},
      card.question && !isOfLateness && h("h1", {}, titleOf(cards[card.question])),
      h("span.place", {}, fill(_("{place} of {count}"), { place: index + 1, count: list.length })),
      button(_("Back"), "ArrowLeft", () => step(-1), { disabled: index === 0 }),
      button(index + 1 < list.length ? _("Next") : _("Finish"), "Enter", () => step(1), { class: "main" }),
    ),
    show(card),
  ];
}

// Removing a field blurs it, which asks for another rendering in the middle of this one.
function render() {
  if (isRendering) return queueMicrotask(render);
  isRendering = true;
  try {
    overlay = pendingChanges();
    list = list.filter((id) => cards[id]);
    patch(document.getElementById("desk"), [bar(), h("main", {}, view())]);
  } finally {
    isRendering = false;
  }
  if (typing && !typing.node.isConnected) finishTyping();
}

function start() {
  const fromTheAddress = () =>
    go({ view: "home", ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) }, [], false);
  try {
    steps.all = JSON.parse(sessionStorage.getItem(STORAGE)) ?? [];
  } catch {
    // Then Undo begins afresh.
  }
  Object.assign(window, {
    onkeydown: (event) => void onKey(event),
    onclick: onClick,
    onpopstate: fromTheAddress,
  });
  window.onbeforeunload = (event) => {
    finishTyping();
    if (IS_OFFLINE ? trouble && pending.length > savedUpTo : pending.length) event.preventDefault();
  };
  if (IS_OFFLINE) {
    loadActions();
    window.onstorage = () => trouble || (loadActions(), render());
  } else {
    setInterval(sync, SECONDS_BETWEEN_LOOKS * 1000);
    window.onfocus = sync;
    window.ondragover = (event) =>
      void (event.dataTransfer.types.includes("Files") && event.preventDefault());
    window.ondrop = (event) =>
      void (
        event.dataTransfer.files.length && (event.preventDefault(), merge([...event.dataTransfer.files]))
      );
  }
  fromTheAddress();
}

start();
