export interface Example {
  title: string;
  about: string;
  sql: string;
}

/** Queries on the dataset that `freshet demo` generates. */
export const EXAMPLES: readonly Example[] = [
  {
    title: "Traffic by country",
    about: "Reads a year of events. The counts grow as the scan goes.",
    sql: `SELECT country, COUNT(*) AS events, ROUND(AVG(duration_ms)) AS average_ms
FROM demo.events
GROUP BY country
ORDER BY events DESC`,
  },
  {
    title: "One day, by the hour",
    about: "Filters on the partition column, so one day of 365 is read.",
    sql: `SELECT EXTRACT(HOUR FROM event_time) AS hour, COUNT(*) AS events
FROM demo.events
WHERE DATE(event_time) = '2025-11-28'
GROUP BY hour
ORDER BY hour`,
  },
  {
    title: "Revenue by segment",
    about: "Joins orders to customers, and sums money exactly.",
    sql: `SELECT c.segment, o.category, COUNT(*) AS orders, SUM(o.amount) AS revenue
FROM demo.orders AS o
JOIN demo.customers AS c ON c.customer_id = o.customer_id
GROUP BY c.segment, o.category
ORDER BY revenue DESC`,
  },
];
