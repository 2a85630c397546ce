// The site saves every second. Two writes at once would each take the other for a stranger's change.

let last = Promise.resolve();
const known = new WeakSet();

export function inTurn(task) {
  const result = last.then(task);
  last = result.catch(() => {});
  return result;
}

export function saveInTurn(context) {
  if (known.has(context)) return;
  known.add(context);
  const save = context.save.bind(context);
  context.save = () => inTurn(save);
}
