import { ChartLine, Radio, Scissors, Waves, type LucideIcon } from "lucide-preact";
import type { Draft } from "../query/tabs";

export interface Example {
  icon: LucideIcon;
  about: string;
  draft: Partial<Draft> & { name: string };
}

/** Queries on the dataset that `freshet demo` generates. */
export const EXAMPLES: readonly Example[] = [
  {
    icon: Waves,
    about: "Reads a year of events. Estimates come first, and their bounds close in.",
    draft: {
      name: "Watch it converge",
      view: "Chart",
      sql: `-- Who shops out of hours? Matching text is the slow way to ask, so there is time to watch.
SELECT country, COUNT(*) AS visits, ROUND(AVG(duration_ms), 1) AS average_ms
FROM demo.events
WHERE REGEXP_CONTAINS(FORMAT_TIMESTAMP('%A %H:%M', event_time), r'^(Sat|Sun)| (19|2.):')
GROUP BY country
ORDER BY visits DESC`,
    },
  },
  {
    icon: Scissors,
    about: "Filters on the partition column, so 364 of 365 days are never opened.",
    draft: {
      name: "Read one day",
      view: "Execution",
      parameters: { day: { type: "DATE", text: "2025-11-28" } },
      sql: `SELECT EXTRACT(HOUR FROM event_time) AS hour, c.segment, COUNT(*) AS events
FROM demo.events JOIN demo.customers AS c USING (customer_id)
WHERE DATE(event_time) = @day
GROUP BY hour, segment
ORDER BY hour, segment`,
    },
  },
  {
    icon: Radio,
    about: "Orders are placed and shipped as you watch, and the answer follows.",
    draft: {
      name: "Follow live orders",
      view: "Chart",
      live: true,
      sql: `SELECT status, COUNT(*) AS orders, SUM(amount) AS value
FROM demo.live_orders
GROUP BY status
ORDER BY status`,
    },
  },
  {
    icon: ChartLine,
    about: "A line for each device, with the summer lull and Black Friday.",
    draft: {
      name: "Chart a year",
      view: "Chart",
      sql: `SELECT DATE_TRUNC(DATE(event_time), WEEK) AS week, device, COUNT(*) AS events
FROM demo.events
GROUP BY week, device
ORDER BY week, device`,
    },
  },
];
