import { TriangleAlert, Workflow } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Empty, Figures } from "../common/controls";
import { count, duration, size } from "../common/quantities";
import { useSize } from "../common/useSize";
import type { Stats } from "../stream/client";
import { busyMs, columnsOf } from "./graph";
import { partitionsRead } from "./partitions";
import { StageCard } from "./StageCard";
import "./execution.css";

/** A dry run's statistics give the graph without its figures. */
export function Execution({ stats }: { stats: Stats | undefined }) {
  if (!stats?.plan.length) {
    return (
      <Empty icon={Workflow} title="No stages">
        A statement that reads or writes rows shows its plan here.
      </Empty>
    );
  }
  const ran = (figure: string) => (stats.stages.length > 0 ? figure : undefined);
  const unpruned = stats.plan.flatMap(({ scan }) =>
    scan ? scan.unpruned.map((part) => ({ ...part, table: scan.table })) : [],
  );
  return (
    <div class="execution" tabIndex={0} role="group" aria-label="Execution">
      <Figures
        of={{
          Elapsed: ran(duration(stats.elapsedMs)),
          "Rows scanned": ran(count(stats.rowsScanned)),
          Partitions: partitionsRead(stats),
          Processed: size(stats.bytesProcessed),
          "Read from the store": ran(size(stats.bytesRead)),
          Shuffled: ran(size(stats.shuffleBytes)),
          Spilled: ran(size(stats.spillBytes)),
        }}
      />
      {unpruned.map(({ table, filter, reason }, index) => (
        <p key={index} class="advice">
          <TriangleAlert />
          <span>
            <code>{filter}</code> cannot prune <b>{table}</b>: {reason}.
          </span>
        </p>
      ))}
      <Graph stats={stats} />
    </div>
  );
}

function Graph({ stats: { plan, stages } }: { stats: Stats }) {
  const graph = useRef<HTMLDivElement>(null);
  const room = useSize(graph);
  const [edges, setEdges] = useState<string[]>([]);

  useLayoutEffect(() => {
    const card = (stage: number) =>
      graph.current?.querySelector<HTMLElement>(`[data-stage="${stage}"]`);
    setEdges(plan.flatMap(({ stage, inputs }) => inputs.map((it) => edge(card(it), card(stage)))));
  }, [plan, room]);

  const longestMs = Math.max(...stages.map(busyMs));
  return (
    <div class="graph" ref={graph}>
      <svg aria-hidden="true">
        {edges.map((path, index) => (
          <path key={index} d={path} />
        ))}
      </svg>
      {columnsOf(plan).map((column, index) => (
        <div key={index} class="graph-column">
          {column.map((stage) => (
            <StageCard
              key={stage.stage}
              plan={stage}
              stats={stages.find((it) => it.stage === stage.stage)}
              longestMs={longestMs}
            />
          ))}
        </div>
      ))}
    </div>
  );
}

/** An arrow from one card's heading to another's. */
function edge(from: HTMLElement | null | undefined, to: HTMLElement | null | undefined): string {
  if (!from || !to) {
    return "";
  }
  const [x1, y1] = [from.offsetLeft + from.offsetWidth, from.offsetTop + 20];
  const [x2, y2] = [to.offsetLeft - 2, to.offsetTop + 20];
  return `M${x1},${y1} C${x1 + 28},${y1} ${x2 - 28},${y2} ${x2},${y2} m-5,-4 l5,4 l-5,4`;
}
