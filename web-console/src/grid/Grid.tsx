import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSize } from "../common/useSize";
import { clipboardText } from "../export/formats";
import type { Estimates, Field, Row } from "../stream/client";
import { CellContent, cellWidth, type Content } from "./Cell";
import { cellText, isNumeric } from "./cellText";
import { GridHead } from "./GridHead";
import { Inspector } from "./Inspector";
import { sortedOrder, type Sort } from "./order";
import { afterKey, contains, edges, FIRST_CELL, type Place, type Selection } from "./selection";
import "./grid.css";

const ROW_HEIGHT_PX = 30;
const HEAD_HEIGHT_PX = 48;
const OVERSCAN_ROWS = 10;
const MAX_COLUMN_CHARACTERS = 60;

interface Props {
  fields: readonly Field[];
  rows: readonly Row[];
  estimates?: Estimates;
  /** Whether a cell lights up when its value changes. */
  live?: boolean;
}

/** A table that puts only the rows in view into the page. */
export function Grid({ fields, rows, estimates, live }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const { height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const [sort, setSort] = useState<Sort | undefined>(undefined);
  const [selection, setSelection] = useState<Selection | undefined>(undefined);
  const [inspecting, setInspecting] = useState(false);

  const order = useMemo(() => {
    const field = sort && fields[sort.column];
    return field && sortedOrder(rows, field, sort);
  }, [rows, sort]);
  const contentsOf = (row: number): Content[] => {
    const index = order?.[row] ?? row;
    return fields.map((field, column) => ({
      field,
      value: rows[index]?.[column] ?? null,
      estimate: estimates?.[index]?.[column],
    }));
  };

  const pageRows = Math.max(1, Math.floor((height - HEAD_HEIGHT_PX) / ROW_HEIGHT_PX));
  const capacity = Math.min(pageRows + 2 * OVERSCAN_ROWS, rows.length);
  const above = Math.floor(scrollTop / ROW_HEIGHT_PX) - OVERSCAN_ROWS;
  const first = Math.max(0, Math.min(above, rows.length - capacity));
  const visible = Array.from({ length: capacity }, (_, index) => contentsOf(first + index));
  const widths = [String(rows.length).length, ...useColumnWidths(fields, visible)];
  const focus = selection && selection.focus.row < rows.length ? selection.focus : undefined;
  const inspected = inspecting && focus && contentsOf(focus.row)[focus.column];

  useLayoutEffect(() => {
    if (focus && scroller.current) {
      reveal(scroller.current, focus);
    }
  }, [selection, inspecting]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== scroller.current || rows.length === 0) {
      return;
    }
    const extent = { rows: rows.length, columns: fields.length, pageRows };
    const next = afterKey(selection ?? FIRST_CELL, event, extent);
    if (next) {
      event.preventDefault();
      setSelection(next);
    } else if (["Enter", "Escape"].includes(event.key) && !event.ctrlKey && !event.metaKey) {
      setSelection(selection ?? FIRST_CELL);
      setInspecting(event.key === "Enter");
    }
  };
  const onCopy = (event: ClipboardEvent) => {
    if (selection && focus) {
      const { top, bottom, left, right } = edges(selection);
      const length = Math.min(bottom + 1, rows.length) - top;
      const cells = Array.from({ length }, (_, at) => contentsOf(top + at).slice(left, right + 1));
      event.clipboardData?.setData("text/plain", clipboardText(cells));
      event.preventDefault();
    }
  };
  const select = (place: Place, extend: boolean) =>
    setSelection({ anchor: extend && selection ? selection.anchor : place, focus: place });

  return (
    <div class="grid-frame">
      <div
        class={live ? "grid live" : "grid"}
        role="grid"
        aria-label="Rows"
        aria-rowcount={rows.length + 1}
        aria-activedescendant={focus && cursorId}
        tabIndex={0}
        ref={scroller}
        onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
        onCopy={onCopy}
        onDblClick={(event) => setInspecting(!(event.target as Element).closest(".grid-head"))}
        style={{
          "--columns": widths.map((width) => `calc(${width}ch + 30px)`).join(" "),
          "--row-height": `${ROW_HEIGHT_PX}px`,
          "--head-height": `${HEAD_HEIGHT_PX}px`,
        }}
      >
        <GridHead fields={fields} sort={sort} onSort={setSort} />
        <div
          role="rowgroup"
          class="grid-body"
          style={{
            height: `${rows.length * ROW_HEIGHT_PX}px`,
            paddingTop: `${first * ROW_HEIGHT_PX}px`,
          }}
        >
          {visible.map((contents, index) => {
            const row = first + index;
            return (
              <div key={row} class="grid-row" role="row" aria-rowindex={row + 2}>
                <div class="row-number" role="rowheader">
                  {row + 1}
                </div>
                {contents.map((content, column) => (
                  <div
                    // A new element plays the animation again.
                    key={live ? `${column} ${cellText(content.value, content.field)}` : column}
                    role="gridcell"
                    id={focus?.row === row && focus.column === column ? cursorId : undefined}
                    class={isNumeric(content.field) ? "number" : ""}
                    aria-selected={selection !== undefined && contains(selection, { row, column })}
                    onMouseDown={(event) => select({ row, column }, event.shiftKey)}
                    onMouseEnter={(event) => event.buttons === 1 && select({ row, column }, true)}
                  >
                    <CellContent {...content} />
                  </div>
                ))}
              </div>
            );
          })}
        </div>
      </div>
      {inspected && <Inspector {...inspected} onClose={() => setInspecting(false)} />}
    </div>
  );
}

/** Scrolls no further than it must to show a cell, which may not be in the page yet. */
function reveal(grid: HTMLElement, { row, column }: Place): void {
  const top = row * ROW_HEIGHT_PX;
  const lowest = top + ROW_HEIGHT_PX + HEAD_HEIGHT_PX - grid.clientHeight;
  grid.scrollTop = Math.min(Math.max(grid.scrollTop, lowest), top);
  const [numbers, ...heads] = grid.querySelectorAll<HTMLElement>("[role=columnheader]");
  const head = heads[column];
  if (numbers && head) {
    const leftmost = head.offsetLeft + head.offsetWidth - grid.clientWidth;
    const rightmost = head.offsetLeft - numbers.offsetWidth;
    grid.scrollLeft = Math.min(Math.max(grid.scrollLeft, leftmost), rightmost);
  }
}

/** Widths in characters. They only grow, so columns hold still as partials come and rows scroll. */
function useColumnWidths(fields: readonly Field[], rows: readonly Content[][]): number[] {
  const widest = useMemo(
    () => fields.map(({ name, type }) => Math.max(name.length + 2, Math.min(type.length, 24))),
    [fields],
  );
  for (const row of rows) {
    row.forEach((cell, at) => (widest[at] = Math.max(widest[at] ?? 0, cellWidth(cell))));
  }
  return widest.map((width) => Math.min(width, MAX_COLUMN_CHARACTERS));
}
