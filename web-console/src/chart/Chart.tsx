import { ChartColumn } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { Empty, Segments } from "../common/controls";
import { count, plural } from "../common/quantities";
import { isNumeric } from "../grid/cellText";
import type { RunState } from "../run/state";
import type { Field } from "../stream/client";
import { Bars } from "./Bars";
import { Lines } from "./Lines";
import { colourOf, plot, suggest, type Spec } from "./model";
import "./chart.css";

export function Chart({ state }: { state: RunState }) {
  const { fields, rows, estimates } = state;
  const [chosen, setChosen] = useState<Spec | undefined>(undefined);
  const spec = useMemo(() => chosen ?? suggest(fields), [chosen, fields]);
  const drawn = useMemo(() => spec && plot(spec, fields, rows, estimates), [spec, rows]);
  if (!spec || !drawn) {
    return (
      <Empty icon={ChartColumn} title="Nothing to chart">
        A chart needs a column of numbers.
      </Empty>
    );
  }

  const change = (part: Partial<Spec>) => setChosen({ ...spec, ...part });
  const Drawing = spec.kind === "Bar" ? Bars : Lines;
  return (
    <figure class="chart" aria-label="Chart">
      <div class="chart-options">
        <Segments
          label="Kind of chart"
          options={["Bar", "Line"]}
          value={spec.kind}
          onChange={(kind) => change({ kind })}
        />
        <Pick
          label="Show"
          fields={fields}
          fits={isNumeric}
          value={spec.y}
          onPick={(y = 0) => change({ y })}
        />
        <Pick label="by" fields={fields} value={spec.x} onPick={(x = 0) => change({ x })} />
        <Pick
          label="colour"
          fields={fields}
          optional
          value={spec.split}
          onPick={(split) => change({ split })}
        />
      </div>
      <Drawing plot={drawn} />
      <figcaption>
        {spec.split !== undefined &&
          drawn.series.map((name) => (
            <span key={name} class="key" style={{ "--colour": colourOf(drawn, name) }}>
              {name}
            </span>
          ))}
        {drawn.points.some((point) => point.low !== undefined) && (
          <span>{spec.kind === "Bar" ? "Whiskers" : "Bands"} are 95% bounds.</span>
        )}
        {drawn.points.length < rows.length && (
          <span>
            Drawn: {count(drawn.points.length)} of {plural(rows.length, "row")}.
          </span>
        )}
      </figcaption>
    </figure>
  );
}

interface PickProps {
  label: string;
  fields: readonly Field[];
  fits?: (field: Field) => boolean;
  optional?: boolean;
  value: number | undefined;
  onPick: (column: number | undefined) => void;
}

function Pick({ label, fields, fits = () => true, optional, value, onPick }: PickProps) {
  return (
    <label>
      {label}
      <select
        value={value ?? ""}
        onChange={({ currentTarget }) =>
          onPick(currentTarget.value === "" ? undefined : Number(currentTarget.value))
        }
      >
        {optional && <option value="">none</option>}
        {fields.map(
          (field, column) =>
            fits(field) && (
              <option key={column} value={column}>
                {field.name}
              </option>
            ),
        )}
      </select>
    </label>
  );
}
