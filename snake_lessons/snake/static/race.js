// Replays games side by side. A lane has a name, an ending, a letter for each move, and its foods.

const STEPS = { u: [0, -1], d: [0, 1], l: [-1, 0], r: [1, 0] };

// The snake after any move is a stretch of the head's whole trail.
function unroll(lane, start) {
  const trail = [...start].reverse();
  const eaten = [0];
  for (const letter of lane.moves) {
    const [x, y] = trail.at(-1);
    const head = [x + STEPS[letter][0], y + STEPS[letter][1]];
    trail.push(head);
    eaten.push(eaten.at(-1) + (String(head) === String(lane.foods[eaten.at(-1)])));
  }
  return (move) => ({
    cells: trail.slice(move - eaten[move], move + start.length),
    food: lane.foods[eaten[move]],
    eaten: eaten[move],
  });
}

// A simpler snake than that of look.py, which draws every other board. Only the theme is shared.
function paintBoard(canvas, { width, height, theme }, { cells, food }) {
  const pen = canvas.getContext("2d");
  const side = canvas.width / width;
  pen.setTransform(side, 0, 0, side, side / 2, side / 2);
  const disc = ([x, y], radius, colour) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  };
  pen.fillStyle = theme.floor;
  pen.fillRect(-0.5, -0.5, width, height);
  pen.fillStyle = theme.wall;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (x % (width - 1) === 0 || y % (height - 1) === 0) pen.fillRect(x - 0.455, y - 0.455, 0.91, 0.91);
    }
  }
  if (food) disc(food, 0.37, theme.food);
  Object.assign(pen, { strokeStyle: theme.body, lineWidth: 0.7, lineCap: "round", lineJoin: "round" });
  pen.beginPath();
  for (const [x, y] of cells) pen.lineTo(x, y);
  pen.stroke();
  const [[neckX, neckY], [x, y]] = cells.slice(-2);
  disc([x, y], 0.48, theme.head);
  for (const eye of [-0.21, 0.21]) {
    disc([x + (x - neckX) * 0.15 + (y - neckY) * eye, y + (y - neckY) * 0.15 + (x - neckX) * eye], 0.09, "black");
  }
}

// Returns a function that draws every lane as it was after a given move.
function mountLanes(parent, race) {
  const row = element(parent, "div", "snake-lanes");
  const lanes = race.lanes.map((lane) => {
    const figure = element(row, "div", "snake-lane");
    element(figure, "b", "", lane.name);
    const canvas = element(figure, "canvas");
    Object.assign(canvas, { width: race.width * 50, height: race.height * 50 });
    Object.assign(canvas, { role: "img", ariaLabel: lane.name });
    const caption = element(figure, "div");
    element(figure, "div", "snake-note", lane.note ?? "");
    return { lane, canvas, caption, after: unroll(lane, race.start) };
  });
  return (frame) => {
    for (const { lane, canvas, caption, after } of lanes) {
      const move = Math.min(frame, lane.moves.length);
      const state = after(move);
      paintBoard(canvas, race, state);
      const count = _("move {move}, food {food}").replace("{move}", move).replace("{food}", state.eaten);
      caption.textContent = `${count}\n${move === lane.moves.length ? lane.ending : " "}`;
    }
  };
}

function mountRace(box, race, stage = box) {
  const last = Math.max(...race.lanes.map((lane) => lane.moves.length));
  return mountStepper(box, last, mountLanes(stage, race), [5, 25, 100, 400], 25);
}
