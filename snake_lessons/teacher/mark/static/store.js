// What the page knows, and how its actions reach the record.
// An action shows at once, and is pending until the desk has saved it. On an assistant's page all of
// them stay pending, in the browser's storage, and go back in a file.

const IS_OFFLINE = Boolean(GIVEN.marker);
const PAGE = [...crypto.getRandomValues(new Uint32Array(2))].join("");
const STORAGE = `snake-lessons desk 1 ${GIVEN.facts.record} ${GIVEN.marker ?? ""}`;
const SECONDS_BETWEEN_LOOKS = 2;

let { cards, facts, revision } = GIVEN;
let contents = GIVEN.contents ?? {};
let pending = [];
let trouble = ""; // why they could not be saved
let actionsMade = 0;
let isSyncing = false;

async function ask(request, values) {
  let response;
  try {
    response = await fetch(`/${request}${location.search}`, { method: "POST", body: JSON.stringify(values) });
    if (response.ok) return await response.json();
  } catch {
    // Then there is no answer, or only half of one.
  }
  if (response?.status === 409) throw new Error((await response.json()).error);
  throw new Error(_("The desk does not answer. If it has stopped, run snake-lessons mark again."));
}

async function sync() {
  if (isSyncing) return;
  isSyncing = true;
  const sent = [...pending];
  const before = [revision, trouble].join();
  try {
    const reply = await ask("sync", { since: revision, actions: sent });
    if (reply.facts.run !== facts.run) contents = {};
    ({ facts, revision } = reply);
    for (const [id, card] of Object.entries(reply.cards)) card ? (cards[id] = card) : delete cards[id];
    pending = pending.slice(sent.length);
    trouble = "";
  } catch (error) {
    trouble = error.message;
  }
  isSyncing = false;
  if (sent.length || before !== [revision, trouble].join()) render();
  if (pending.length && !trouble) await sync();
}

// Fetches those that the page does not have yet.
function want(ids) {
  const known = contents;
  const missing = [...new Set(ids)].filter((id) => !(id in known));
  if (!missing.length || IS_OFFLINE) return;
  for (const id of missing) known[id] = null;
  ask("contents", { ids: missing }).then(
    (found) => (Object.assign(known, found), render()),
    () => missing.forEach((id) => delete known[id]),
  );
}

function newId() {
  return `${PAGE}x${++actionsMade}`;
}

function newStep() {
  // An assistant's browser has seen all the actions that it keeps, whichever visit made them.
  const hand = (IS_OFFLINE && pending[0]?.key.split(" ")[1]) || PAGE;
  return `desk ${hand} ${newId()}`;
}

function record(step, action) {
  if (IS_OFFLINE && !trouble) loadActions(); // another tab may have added some
  pending = [...pending, { key: `${step} ${++actionsMade}`, ...action }];
  IS_OFFLINE ? keepActions() : sync();
}

function loadActions() {
  try {
    pending = JSON.parse(localStorage.getItem(STORAGE)) ?? [];
  } catch {
    trouble = _("This browser cannot keep your work. Save it to a file before you close or reload the page.");
  }
}

function keepActions() {
  try {
    localStorage.setItem(STORAGE, JSON.stringify(pending));
  } catch {
    trouble = _("This browser cannot keep your work. Save it to a file before you close or reload the page.");
  }
}

// By the id of their card. One that the record had when this page was written is in the card already.
// But if that one has been undone since, its cell is made again from the start.
function pendingChanges() {
  const taken = new Set(GIVEN.taken);
  const [known, fresh] = [true, false].map((is) => pending.filter(({ key }) => taken.has(key) === is));
  const stepOf = ({ key }) => key.replace(/ \d+$/, "");
  const undoneBy = (actions) => new Set(actions.flatMap((action) => action.undoes ?? []));
  const [undone, justUndone] = [undoneBy(pending), undoneBy(fresh)];
  const changesIn = (actions) => actions.flatMap((action) => action.changes ?? []);
  const standing = (actions) => changesIn(actions.filter((action) => !undone.has(stepOf(action))));
  const remade = changesIn(known.filter((action) => justUndone.has(stepOf(action))))
    .filter((change) => cards[change.id]?.cells)
    .flatMap((change) => [
      { ...change, value: "", ticks: "" },
      ...standing(known).filter(({ id, column }) => id === change.id && column === change.column),
    ]);
  const changes = {};
  for (const change of [...remade, ...standing(fresh)]) (changes[change.id] ??= []).push(change);
  return changes;
}

// record/actions.py reads it.
function saveToAFile() {
  const whole = {
    format: 1,
    record: facts.record,
    lessons: facts.lessons,
    marker: GIVEN.marker ?? "",
    actions: pending,
  };
  const href = URL.createObjectURL(new Blob([JSON.stringify(whole)], { type: "application/json" }));
  const download = `${facts.folder} ${GIVEN.marker ?? "unsaved"}.json`;
  Object.assign(document.createElement("a"), { href, download }).click();
}
