import type { Estimate, Field, Value } from "../stream/client";
import { cellText, isNumeric } from "./cellText";
import { estimateText } from "./estimateText";

/** More than any column shows. The inspector has the rest. */
const MAX_DRAWN_CHARACTERS = 300;

export interface Content {
  field: Field;
  value: Value;
  estimate: Estimate | null | undefined;
}

/** The characters that a cell needs, with a little for the gaps between thousands. */
export function cellWidth({ field, value, estimate }: Content): number {
  if (estimate) {
    const { value, margin = "" } = estimateText(estimate, field);
    return Math.ceil((value.length + Math.max(margin.length, 5)) * 1.1) + 4;
  }
  return Math.ceil(cellText(value, field).length * (isNumeric(field) ? 1.1 : 1));
}

export function CellContent({ field, value, estimate }: Content) {
  if (estimate) {
    const text = estimateText(estimate, field);
    return (
      <span class="estimate" title={`${text.description}. So far: ${cellText(value, field)}`}>
        ≈ <Digits text={text.value} />
        <span class="margin">
          {text.margin && " ±"}
          {text.margin && <Digits text={text.margin} />}
        </span>
      </span>
    );
  }
  if (value === null) {
    return <span class="null">NULL</span>;
  }
  const text = cellText(value, field).slice(0, MAX_DRAWN_CHARACTERS);
  // A row is one line high, so a line break is drawn as a sign.
  return isNumeric(field) ? <Digits text={text} /> : <>{text.replace(/\r\n?|\n/g, "↵")}</>;
}

/** Sets thousands apart by spacing alone, so the text stays the exact number. */
function Digits({ text }: { text: string }) {
  const [, whole = "", rest] = /^(-?\d{5,})(.*)$/.exec(text) ?? [];
  if (!whole) {
    return <>{text}</>;
  }
  return (
    <span class="digits">
      {whole.split(/(?<=\d)(?=(?:\d{3})+$)/).map((group, index) => (
        <span key={index}>{group}</span>
      ))}
      {rest}
    </span>
  );
}
