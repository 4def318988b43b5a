export interface Place {
  row: number;
  column: number;
}

/** A rectangle of cells, from where it began to where the cursor is. */
export interface Selection {
  anchor: Place;
  focus: Place;
}

export interface Extent {
  rows: number;
  columns: number;
  pageRows: number;
}

type Keys = Pick<KeyboardEvent, "key" | "shiftKey" | "ctrlKey" | "metaKey">;

export const FIRST_CELL: Selection = {
  anchor: { row: 0, column: 0 },
  focus: { row: 0, column: 0 },
};

export function edges({ anchor, focus }: Selection) {
  return {
    top: Math.min(anchor.row, focus.row),
    bottom: Math.max(anchor.row, focus.row),
    left: Math.min(anchor.column, focus.column),
    right: Math.max(anchor.column, focus.column),
  };
}

export function contains(selection: Selection, { row, column }: Place): boolean {
  const { top, bottom, left, right } = edges(selection);
  return row >= top && row <= bottom && column >= left && column <= right;
}

/** The selection after a key, as in a spreadsheet. Undefined if the key is not the grid's. */
export function afterKey(selection: Selection, keys: Keys, extent: Extent): Selection | undefined {
  const last = { row: extent.rows - 1, column: extent.columns - 1 };
  const far = keys.ctrlKey || keys.metaKey;
  if (far && keys.key === "a") {
    return { anchor: last, focus: FIRST_CELL.focus };
  }
  const step = far ? Infinity : 1;
  const moves: Record<string, [number, number] | undefined> = {
    ArrowUp: [-step, 0],
    ArrowDown: [step, 0],
    ArrowLeft: [0, -step],
    ArrowRight: [0, step],
    PageUp: [-extent.pageRows, 0],
    PageDown: [extent.pageRows, 0],
    Home: [far ? -Infinity : 0, -Infinity],
    End: [far ? Infinity : 0, Infinity],
  };
  const move = moves[keys.key];
  if (!move) {
    return undefined;
  }
  const focus = {
    row: Math.max(0, Math.min(selection.focus.row + move[0], last.row)),
    column: Math.max(0, Math.min(selection.focus.column + move[1], last.column)),
  };
  return { anchor: keys.shiftKey ? selection.anchor : focus, focus };
}
