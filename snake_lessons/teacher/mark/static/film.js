// A project's film: its game, as an automatic player played it in the sandbox.

const FILM_PIXELS = 300;
const FILM_DELAY = 110; // milliseconds between frames
let film = { id: null, at: 0, timer: null };

// A frame lists only the cells that differ from the frame before.
function boardAt(frames, at) {
  let board = [];
  for (const { width, height, changes } of frames.slice(0, at + 1)) {
    if (board.length !== height || board[0].length !== width)
      board = Array.from({ length: height }, () => Array(width).fill(0));
    for (const [x, y, value] of changes) board[y][x] = value;
  }
  return board;
}

function drawFilm({ frames, looks }) {
  const canvas = document.querySelector(".film canvas");
  if (!canvas) return;
  const board = boardAt(frames, film.at);
  const side = Math.floor((2 * FILM_PIXELS) / Math.max(board.length, board[0].length));
  Object.assign(canvas, { width: board[0].length * side, height: board.length * side });
  canvas.style.width = `${canvas.width / 2}px`;
  const pen = canvas.getContext("2d");
  Object.assign(pen, { font: `bold ${side * 0.7}px sans-serif`, textAlign: "center", textBaseline: "middle" });
  board.forEach((row, y) =>
    row.forEach((value, x) => {
      const { colour, ink, mark } = looks[value];
      pen.fillStyle = colour;
      pen.fillRect(x * side, y * side, side, side);
      pen.fillStyle = ink;
      if (mark) pen.fillText(mark, (x + 0.5) * side, (y + 0.55) * side, side);
    }),
  );
}

function showFrame(at) {
  clearInterval(film.timer);
  Object.assign(film, { at, timer: null });
  render();
}

function playFilm(last) {
  if (film.timer) return showFrame(film.at);
  if (film.at === last) film.at = 0;
  film.timer = setInterval(() => {
    if (film.at === last || !document.querySelector(".film")) return showFrame(film.at);
    film.at++;
    render();
  }, FILM_DELAY);
  render();
  document.querySelector(".film").scrollIntoView({ block: "nearest" });
}

function filmOf(id, data) {
  const last = data.frames.length - 1;
  if (film.id !== id || film.at > last) (clearInterval(film.timer), (film = { id, at: 0, timer: null }));
  queueMicrotask(() => drawFilm(data));
  const frame = data.frames[film.at];
  const endings = { crashed: _("Game over"), won: _("The game is won") };
  const go = (by) => () => showFrame(Math.max(0, Math.min(last, film.at + by)));
  return h(
    "div.film",
    {},
    h("canvas", { role: "img", "aria-label": _("The game's board") }),
    h(
      "div",
      {},
      h(
        "p.row",
        {},
        button(film.timer ? _("Pause") : _("Play"), "R", () => playFilm(last)),
        button(_("Back"), ",", go(-1)),
        button(_("Next"), ".", go(1)),
      ),
      h("input", {
        type: "range",
        max: last,
        value: String(film.at),
        "aria-label": _("Step"),
        oninput: ({ target }) => showFrame(Number(target.value)),
        onpointerup: focusOnTheWork,
      }),
      h("p", {}, fill(_("Move {moves}, score {score}"), frame)),
      h("p.own", {}, frame.status),
      h("p", {}, endings[frame.result] ?? (frame.key && fill(_("Key pressed: {key}"), frame))),
    ),
  );
}
