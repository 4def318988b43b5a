import { ArrowDown, ArrowUp } from "lucide-preact";
import type { Field } from "../stream/client";
import { isNumeric } from "./cellText";
import { nextSort, type Sort } from "./order";

interface Props {
  fields: readonly Field[];
  sort: Sort | undefined;
  onSort: (sort: Sort | undefined) => void;
}

export function GridHead({ fields, sort, onSort }: Props) {
  const direction = sort?.descending ? "descending" : "ascending";
  return (
    <div class="grid-row grid-head" role="row" aria-rowindex={1}>
      <div class="row-number" role="columnheader" aria-label="Row number" />
      {fields.map((field, column) => (
        <div
          key={column}
          role="columnheader"
          class={isNumeric(field) ? "number" : ""}
          aria-sort={sort?.column === column ? direction : undefined}
        >
          <button title={`Sort by ${field.name}`} onClick={() => onSort(nextSort(sort, column))}>
            <b>
              {field.name}
              {sort?.column === column && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
            </b>
            <small>{field.type}</small>
          </button>
        </div>
      ))}
    </div>
  );
}
