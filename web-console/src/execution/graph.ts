import type { StagePlan, StageStats } from "../stream/client";

/** The stages in columns, each as late as it can be: just before the first that reads it. */
export function columnsOf(plan: readonly StagePlan[]): StagePlan[][] {
  const known = new Map<number, number>();
  const distance = ({ stage }: StagePlan): number => {
    const found =
      known.get(stage) ??
      Math.max(-1, ...plan.filter(({ inputs }) => inputs.includes(stage)).map(distance)) + 1;
    known.set(stage, found);
    return found;
  };
  const columns: StagePlan[][] = [];
  plan.forEach((stage) => (columns[distance(stage)] ??= []).push(stage));
  return columns.reverse();
}

export function busyMs({ readMs, computeMs, writeMs }: StageStats): number {
  return readMs + computeMs + writeMs;
}

/** How many times longer than the average shard the slowest one worked. */
export function skew({ slowestShardMs, averageShardMs }: StageStats): number {
  return averageShardMs > 0 ? slowestShardMs / averageShardMs : 1;
}

/** A step's leading words, such as `Partial aggregate`, and the rest. */
export function splitStep(step: string): [string, string] {
  const verb = /^\w+(?: (?:aggregate|unnest)\b)?/.exec(step)?.[0] ?? "";
  return [verb, step.slice(verb.length)];
}
