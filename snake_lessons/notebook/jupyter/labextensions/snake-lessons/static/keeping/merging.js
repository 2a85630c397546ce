// Joins a tab's cells with those of a file that has changed since. `base` is what both began from.

const NOTE_ID = "both-versions"; // as in notebook/updates.py

const newId = (start) => `${start}-${Math.random().toString(16).slice(2, 10)}`;
const byId = (cells) => new Map(cells.map((cell) => [cell.id, cell]));
export const isSame = (one, other) => one?.source === other?.source && one?.cell_type === other?.cell_type;
export const areSame = (ones, others) =>
  ones.length === others.length && ones.every((cell, index) => isSame(cell, others[index]));

// Some editors drop the ids, or make new ones. Such a cell is known by its text.
export function withIdsOf(known, cells) {
  const [named, used] = [byId(cells), new Set()];
  return cells.map((cell) => {
    const isFree = (other) => !named.has(other.id) && !used.has(other.id) && isSame(other, cell);
    const twin = known.find(({ id }) => id === cell.id) ?? known.find(isFree) ?? cell;
    const id = twin.id && !used.has(twin.id) ? twin.id : newId("own");
    used.add(id);
    return { ...cell, id };
  });
}

// The ids of both sides. They follow the file's order, unless cells were moved in the tab.
function orderOf(base, mine, theirs) {
  const shared = (cells, others) => cells.map(({ id }) => id).filter((id) => others.some((cell) => cell.id === id));
  const wereMoved = shared(mine, base).join() !== shared(base, mine).join();
  const [order, others] = (wereMoved ? [mine, theirs] : [theirs, mine]).map((cells) => cells.map(({ id }) => id));
  others.forEach((id, index) => order.includes(id) || order.splice(order.indexOf(others[index - 1]) + 1, 0, id));
  return order;
}

// Where both changed a cell, the tab's stays in place, since the student may be typing in it.
// The file's goes above it, under the `note`. The cell `inUse` is never taken away.
export function merged({ base, mine, theirs, note, inUse }) {
  const sides = [base, mine, theirs].map(byId);
  const notes = [];
  const cells = orderOf(base, mine, theirs).flatMap((id) => {
    const [was, own, other] = sides.map((side) => side.get(id));
    if (isSame(own, other) || isSame(was, other)) return own ?? [];
    if (isSame(was, own)) return other ?? (id === inUse ? own : []);
    if (!own || !other) return own ?? other;
    notes.push(newId(NOTE_ID));
    const above = { cell_type: "markdown", id: notes.at(-1), metadata: {}, source: note };
    return [above, { ...other, id: newId("own"), metadata: {} }, own];
  });
  return { cells, notes };
}
