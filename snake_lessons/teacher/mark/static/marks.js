// The cards as they are with the pending changes in them, and the making of a change.
// The record has the last word on points. What is worked out here shows until it has spoken.

const APART = "@apart";
const LINE = "@line ";

let overlay = {}; // render() refreshes it

function cardOf(id) {
  const changes = overlay[id];
  if (!changes || !cards[id]) return cards[id];
  const card = structuredClone(cards[id]);
  for (const change of changes) (card.kind === "question" ? changeRubric : changeCell)(card, change);
  return card;
}

function changeCell(card, { column, value, ticks }) {
  card.cells[column] = value ? [{ value, ticks }] : [];
  card.for_other_work = card.for_other_work.filter((each) => each !== column);
  card.is_outgrown &&= column !== "points";
  const stillNeeds = {
    written: column !== "points",
    unchecked: column !== "points",
    late: column !== "days_late",
    conflict: ["points", "add_points", "days_late"].some((each) => valuesIn(card, each).length > 1),
    changed: card.for_other_work.length || card.is_outgrown,
  };
  card.needs = card.needs.filter((need) => stillNeeds[need]);
  if (column === "points" && !value && card.checked === null) card.needs.push("written");
}

function changeRubric(question, { row, column, value }) {
  const id = row[0].slice("item ".length);
  if (column === "@down") return (question.counts_down = Boolean(value));
  if (!question.items.some((item) => item.id === id)) question.items.push({ id, is_new: true });
  const item = question.items.find((each) => each.id === id);
  if (column === "@worth") item.points = Number(value);
  if (column === "@text") item.text = value;
  if (column === "@removed") item.is_removed = Boolean(value);
}

function allOf(kind) {
  return Object.values(cards)
    .filter((card) => card.kind === kind)
    .map((card) => cardOf(card.id));
}

function numberText(number) {
  return number === null || Number.isNaN(number) ? "–" : String(Number(number.toFixed(4)));
}

// As it is typed on any keyboard. NaN if it is no number, or is one such as 1,250 where a thousand
// would fit within `most`. The page has its own copy of sheets.py's rule, since it works offline.
function numberIn(text, most) {
  const plain = text.normalize("NFKC").trim().replace(/[,。]/, ".").replace("−", "-");
  if (/^[-+]?[1-9]\d{0,2}\.\d{3}$/.test(plain) && Math.abs(plain) * 1000 <= most) return NaN;
  return /^[-+]?(\d{1,6}\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : NaN;
}

function valueOf(card, { value, ticks }) {
  if (!ticks) return value;
  const [start, ...ids] = ticks.split(" ");
  const ticked = cardOf(card.question).items.filter((item) => ids.includes(item.id));
  const sum = ticked.reduce((all, item) => all + item.points, Number(start));
  return numberText(Math.max(0, sum));
}

function valuesIn(card, column) {
  return [...new Set((card.cells[column] ?? []).map((entry) => valueOf(card, entry)))];
}

function isApart(answer) {
  return Boolean(answer.group) && valuesIn(answer, APART).includes(cards[answer.group].row[0]);
}

// The card whose points count for this one: its own, or its group's.
function sourceOf(card) {
  return card.cells.points?.length || !card.group || isApart(card) ? card : cardOf(card.group);
}

// The points that its items were added to, and then their ids.
function startAndTicksOf(card) {
  const source = sourceOf(card);
  const entry = valuesIn(source, "points").length === 1 && source.cells.points.findLast((each) => each.ticks);
  return entry ? entry.ticks.split(" ") : [];
}

function ticksOf(card) {
  return startAndTicksOf(card).slice(1);
}

function pointsOf(card) {
  if (!pending.length) return card.points;
  const [own, ...others] = valuesIn(sourceOf(card), "points");
  const points = own === undefined ? card.checked : Number(own);
  if (points === null || others.length) return null;
  return Math.max(0, points + Number(valuesIn(card, "add_points")[0] ?? 0));
}

// It bears what the page showed, so that it cannot replace a mark or pass for work that nobody saw.
function changeOf(card, column, value, ticks = "") {
  const version = column === "days_late" ? card.hand_in : card.version;
  return { id: card.id, row: card.row, column, value, ticks, seen: card.seen, version, most: card.most };
}

function changeOfARubric(question, itemId, column, value) {
  const row = [`item ${itemId}`, question.name, "rubric"];
  return { id: question.id, row, column, value, ticks: "", seen: 0, version: "", most: question.most };
}

function usualStart(card, countsDown = cardOf(card.question).counts_down) {
  return numberText(countsDown ? card.most : (card.checked ?? 0));
}

function changeOfTicks(card, start, ids) {
  const ticks = [start, ...ids].join(" ");
  return changeOf(card, "points", valueOf(card, { ticks }), ticks);
}

// A first deduction comes off any points that were just given.
function changeToToggle(card, item) {
  const [before, ...ticked] = startAndTicksOf(card);
  const ids = ticked.includes(item.id) ? ticked.filter((id) => id !== item.id) : [...ticked, item.id];
  const [given, ...others] = valuesIn(sourceOf(card), "points");
  const isFresh = !card.for_other_work.includes("points") && !card.is_outgrown && !others.length;
  const start = (isFresh && (before ?? (item.points < 0 && given))) || usualStart(card);
  if (!ids.length) return changeOf(card, "points", start === usualStart(card) ? "" : start);
  return changeOfTicks(card, start, ids);
}

function needsALook(card) {
  return card.needs.includes("changed") || card.needs.includes("conflict");
}

// The marks that began from the usual start turn with the rubric. One that needs a look is left for that.
function changesToTurn(question) {
  const countsDown = !question.counts_down;
  const marked = [...allOf("answer"), ...allOf("group")].filter(
    (card) => card.question === question.id && card.cells.points?.length && !needsALook(card),
  );
  return [
    changeOfARubric(question, "", "@down", countsDown ? "yes" : ""),
    ...marked
      .filter((card) => startAndTicksOf(card)[0] === usualStart(card))
      .map((card) => changeOfTicks(card, usualStart(card, countsDown), ticksOf(card))),
  ];
}

// Says that what was entered for earlier work, or out of another maximum, holds as it is now.
function changesToKeep(card) {
  const columns = new Set([...card.for_other_work, ...(card.is_outgrown ? ["points"] : [])]);
  return [...columns].flatMap((column) => {
    const entry = card.cells[column].at(-1);
    if (column === "comment") return changeOf(card, column, valuesIn(card, column).join(" / "));
    return valuesIn(card, column).length > 1 ? [] : changeOf(card, column, valueOf(card, entry), entry.ticks);
  });
}
