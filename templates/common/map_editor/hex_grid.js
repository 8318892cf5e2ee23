// The board's geometry (H1): hexes are flat-topped, and columns B, D, F… sit half a hex lower. A side is 1 long.

export const SPACE = ".";
const HEIGHT = Math.sqrt(3);

const letters = (column) => (column < 26 ? "" : letters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
export const hexName = (column, row) => `${letters(column)}${row + 1}`;
export const columnsOf = (board) => [...board.rows[0]].length;

export function sizeOf(board) {
  return { width: 1.5 * columnsOf(board) + 0.5, height: HEIGHT * (board.rows.length + 0.5) };
}

// By their names.
export function hexesOf(board) {
  const hexes = board.rows.flatMap((marks, row) =>
    [...marks].map((mark, column) => {
      const [x, y] = [1 + 1.5 * column, HEIGHT * (row + 0.5 + (column % 2) / 2)];
      return { name: hexName(column, row), column, row, mark, x, y };
    }),
  );
  return new Map(hexes.map((hex) => [hex.name, hex]));
}

export function neighboursOf({ column, row }, hexes) {
  const side = column % 2 ? row + 1 : row - 1;
  const around = [[column, row - 1], [column, row + 1], [column - 1, row], [column + 1, row], [column - 1, side], [column + 1, side]];
  return around.filter(([across]) => across >= 0).map((place) => hexes.get(hexName(...place))).filter(Boolean);
}

export function cornersOf({ x, y }, size = 1) {
  const angles = [0, 1, 2, 3, 4, 5].map((corner) => (corner * Math.PI) / 3);
  return angles.map((angle) => `${x + size * Math.cos(angle)},${y + size * Math.sin(angle)}`).join(" ");
}

export function hexAt(x, y, hexes) {
  const distance = (hex) => Math.hypot(hex.x - x, hex.y - y);
  const nearest = [...hexes.values()].reduce((best, hex) => (distance(hex) < distance(best) ? hex : best));
  return distance(nearest) <= 1 ? nearest : null;
}
