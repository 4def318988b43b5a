import { Figures } from "../common/controls";
import { compact, count, duration, size } from "../common/quantities";
import type { ScanPlan, StagePlan, StageStats } from "../stream/client";
import { busyMs, skew, splitStep } from "./graph";

const PLACES = {
  EVERY_SHARD: "on every shard",
  ONE_SHARD: "on one shard",
  RELAY: "in intermediate mixers",
  MIXER: "in the mixer",
};

interface Props {
  plan: StagePlan;
  stats: StageStats | undefined;
  /** The busiest stage's time, which fills a card's width. */
  longestMs: number;
}

export function StageCard({ plan, stats, longestMs }: Props) {
  return (
    <article class="stage" data-stage={plan.stage} aria-label={`Stage ${plan.stage}`}>
      <header>
        <b>Stage {plan.stage}</b> {PLACES[plan.placement]}
        {stats && <span title="Its threads' time, without waiting">{duration(busyMs(stats))}</span>}
      </header>
      <ol>
        {plan.steps.map((step, index) => {
          const [verb, rest] = splitStep(step);
          return (
            <li key={index} title={step}>
              <b>{verb}</b>
              {rest}
            </li>
          );
        })}
      </ol>
      {plan.scan && <Pruning scan={plan.scan} />}
      {stats && <Work stats={stats} longestMs={longestMs} />}
    </article>
  );
}

function Pruning({ scan: { partitionsScanned, partitionsTotal, ...scan } }: { scan: ScanPlan }) {
  const partitioned = partitionsTotal > 1;
  const [read, total] = partitioned
    ? [partitionsScanned, partitionsTotal]
    : [scan.rowGroupsScanned, scan.rowGroupsTotal];
  return (
    <section>
      <p>
        Reads {count(read)} of {count(total)} {partitioned ? "partitions" : "row groups"}
        <span>{count(total - read)} pruned</span>
      </p>
      <div class="meter">
        <i style={{ width: `${(100 * read) / Math.max(total, 1)}%` }} />
      </div>
    </section>
  );
}

function Work({ stats, longestMs }: { stats: StageStats; longestMs: number }) {
  const parts = Object.entries({
    read: stats.readMs,
    compute: stats.computeMs,
    write: stats.writeMs,
  }).map(([name, ms], index) => ({ name, ms, colour: `var(--series-${index})` }));
  return (
    <section>
      <p class="keys">
        {parts.map(({ name, ms, colour }) => (
          <span key={name} class="key" style={{ "--colour": colour }}>
            {name} {duration(ms)}
          </span>
        ))}
      </p>
      <div class="meter">
        {parts.map(({ name, ms, colour }) => (
          <i
            key={name}
            style={{ width: `${(100 * ms) / (longestMs || 1)}%`, "--colour": colour }}
          />
        ))}
      </div>
      <Figures
        of={{
          "Rows in": compact(Math.max(stats.rowsScanned, stats.rowsIn)),
          "Rows out": compact(stats.rowsOut),
          Skew: `${skew(stats).toFixed(1)}×`,
          Shuffled: size(stats.shuffleBytes),
          Spilled: size(stats.spillBytes),
        }}
      />
    </section>
  );
}
