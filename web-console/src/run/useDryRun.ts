import { useEffect, useState } from "preact/hooks";
import { client } from "../server/socket";
import { CONNECTION_LOST, type Failure, type Query, type Stats } from "../stream/client";

const TYPING_PAUSE_MS = 450;

export interface DryRun {
  stats?: Stats;
  failure?: Failure;
}

/** What the server makes of exactly this query, once typing pauses. `catalog` asks again. */
export function useDryRun(query: Query | undefined, catalog: unknown): DryRun {
  const key = JSON.stringify(query);
  const [checked, setChecked] = useState<DryRun & { key?: string }>({});

  useEffect(() => {
    if (!query) {
      return undefined;
    }
    let current = true;
    const timer = setTimeout(() => {
      client.answers(
        { ...query, dryRun: true },
        ({ stats }) => current && setChecked({ key, stats }),
        (failure) => current && failure.reason !== CONNECTION_LOST && setChecked({ key, failure }),
      );
    }, TYPING_PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [key, catalog]);

  return checked.key === key ? checked : {};
}
