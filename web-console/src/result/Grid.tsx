import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Field, Row, Value } from "../stream/client";
import { cellText, isNumeric } from "./cellText";
import "./grid.css";

const ROW_HEIGHT_PX = 30;
const OVERSCAN_ROWS = 10;
const MAX_COLUMN_CHARACTERS = 80;

/** A table that puts only the rows in view into the page. */
export function Grid({ fields, rows }: { fields: readonly Field[]; rows: readonly Row[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [height, setHeight] = useState(0);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setHeight(scroller.current?.clientHeight ?? 0));
    if (scroller.current) {
      observer.observe(scroller.current);
    }
    return () => observer.disconnect();
  }, []);

  const capacity = Math.ceil(height / ROW_HEIGHT_PX) + 2 * OVERSCAN_ROWS;
  const above = Math.floor(scrollTop / ROW_HEIGHT_PX) - OVERSCAN_ROWS;
  const first = Math.max(0, Math.min(above, rows.length - capacity));
  const visible = rows.slice(first, first + capacity);
  const widths = [String(rows.length).length, ...useColumnWidths(fields, visible)];

  return (
    <div
      class="grid"
      role="table"
      aria-label="Result rows"
      aria-rowcount={rows.length + 1}
      tabIndex={0}
      ref={scroller}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      style={{
        "--columns": widths.map((width) => `calc(${width}ch + 30px)`).join(" "),
        "--row-height": `${ROW_HEIGHT_PX}px`,
      }}
    >
      <div class="grid-row grid-head" role="row" aria-rowindex={1}>
        <div class="row-number" role="columnheader" aria-label="Row number" />
        {fields.map((field, column) => (
          <div
            key={column}
            role="columnheader"
            class={isNumeric(field) ? "number" : ""}
            title={`${field.name} ${field.type}`}
          >
            {field.name}
            <small>{field.type}</small>
          </div>
        ))}
      </div>
      <div
        role="rowgroup"
        class="grid-body"
        style={{
          height: `${rows.length * ROW_HEIGHT_PX}px`,
          paddingTop: `${first * ROW_HEIGHT_PX}px`,
        }}
      >
        {visible.map((row, index) => (
          <div key={first + index} class="grid-row" role="row" aria-rowindex={first + index + 2}>
            <div class="row-number" role="rowheader">
              {first + index + 1}
            </div>
            {fields.map((field, column) => (
              <Cell key={column} field={field} value={row[column] ?? null} />
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}

function Cell({ field, value }: { field: Field; value: Value }) {
  const text = cellText(value, field);
  const classes = `${isNumeric(field) ? "number" : ""} ${value === null ? "null" : ""}`;
  // A row is one line high, so a line break is drawn as a sign. The title has the text itself.
  return (
    <div role="cell" class={classes} title={text}>
      {text.replace(/\r\n?|\n/g, "↵")}
    </div>
  );
}

/** Widths in characters. They only grow, so columns hold still as partials come and rows scroll. */
function useColumnWidths(fields: readonly Field[], rows: readonly Row[]): number[] {
  const widest = useMemo(
    () => fields.map(({ name, type }) => Math.max(name.length, type.length)),
    [fields],
  );
  return fields.map((field, column) => {
    const lengths = rows.map((row) => cellText(row[column] ?? null, field).length);
    widest[column] = Math.max(widest[column] ?? 0, ...lengths);
    return Math.min(widest[column], MAX_COLUMN_CHARACTERS);
  });
}
