-- A year of an imaginary office-supplies shop. Every row is generated here, at random.
-- A table that already has one of these names is left as it is.
CREATE SCHEMA IF NOT EXISTS demo OPTIONS (description = 'Generated sample data');

-- Customers are numbered as they sign up: 20,000 before 2025, then 80 a day.
CREATE TABLE IF NOT EXISTS demo.customers
OPTIONS (description = 'Generated sample data: an imaginary shop\'s customers')
AS
SELECT
  id AS customer_id,
  'Customer ' || LPAD(CAST(id AS STRING), 5, '0') AS name,
  CASE
    WHEN place < 0.31 THEN 'United States'
    WHEN place < 0.46 THEN 'Germany'
    WHEN place < 0.58 THEN 'United Kingdom'
    WHEN place < 0.67 THEN 'France'
    WHEN place < 0.74 THEN 'Japan'
    WHEN place < 0.80 THEN 'Canada'
    WHEN place < 0.85 THEN 'Brazil'
    WHEN place < 0.89 THEN 'India'
    WHEN place < 0.925 THEN 'Australia'
    WHEN place < 0.955 THEN 'Netherlands'
    WHEN place < 0.98 THEN 'Spain'
    ELSE 'Norway'
  END AS country,
  CASE
    WHEN size < 0.04 + 30 / id THEN 'enterprise'
    WHEN size < 0.35 THEN 'small business'
    ELSE 'consumer'
  END AS segment,
  DATE_ADD(DATE '2025-01-01', INTERVAL
    IF(id <= 20000, DIV(id - 20000, 20) - 1, DIV(id - 20001, 80)) DAY) AS signed_up
FROM (SELECT id, RAND() AS place, RAND() AS size FROM UNNEST(GENERATE_ARRAY(1, 49200)) AS id);

CREATE TABLE IF NOT EXISTS demo.events
PARTITION BY DATE(event_time)
OPTIONS (description = 'Generated sample data: visits to an imaginary shop')
AS
WITH
  days AS (
    SELECT n, DATE_ADD(DATE '2025-01-01', INTERVAL n DAY) AS day
    FROM UNNEST(GENERATE_ARRAY(0, 364)) AS n
  ),
  traffic AS (
    SELECT
      day,
      20000 + 80 * (n + 1) AS customers,
      CAST(
        (5200 + 11 * n) -- Growth.
        * [0.72, 1.16, 1.14, 1.1, 1.06, 1.0, 0.78][ORDINAL(EXTRACT(DAYOFWEEK FROM day))]
        * (1 - 0.18 * EXP(-POW((n - 205) / 25, 2))) -- The summer lull.
        * (1 + 0.55 * EXP(-POW((n - 343) / 11, 2))) -- December.
        * CASE
          WHEN day = '2025-11-28' THEN 2.6 -- Black Friday.
          WHEN day BETWEEN '2025-11-29' AND '2025-12-01' THEN 1.8
          WHEN day IN ('2025-01-01', '2025-12-24', '2025-12-25', '2025-12-31') THEN 0.5
          ELSE 1
        END
        * (0.95 + 0.1 * RAND()) AS INT64) AS events
    FROM days
  ),
  draws AS (
    SELECT
      day,
      -- Two draws added make a day that is busiest at 16:00 and quietest at 04:00.
      MOD(CAST(3600 * (1 + 15 * (RAND() + RAND())) AS INT64), 86400) AS second,
      -- The oldest customers come most often.
      CAST(0.5 + (customers - 1) * POW(RAND(), 2.2) AS INT64) AS customer_id,
      RAND() AS action,
      RAND() AS shelf,
      RAND() AS screen,
      RAND() AS wait
    FROM traffic, UNNEST(GENERATE_ARRAY(1, events))
  )
SELECT
  TIMESTAMP_ADD(TIMESTAMP(day), INTERVAL second SECOND) AS event_time,
  customer_id,
  CASE
    WHEN action < 0.68 THEN 'view'
    WHEN action < 0.83 THEN 'search'
    WHEN action < 0.93 THEN 'add_to_cart'
    WHEN action < 0.965 + 0.015 * (1 - screen) THEN 'checkout'
    ELSE 'purchase'
  END AS event_type,
  CASE
    WHEN action >= 0.93 THEN '/checkout'
    WHEN action >= 0.68 AND action < 0.83 THEN '/search'
    WHEN action < 0.17 THEN '/'
    ELSE [
      '/paper', '/pens', '/notebooks', '/ink', '/deals', '/cables', '/keyboards', '/chairs',
      '/monitors', '/lamps', '/desks', '/printers', '/shelves', '/whiteboards'
    ][OFFSET(CAST(13 * shelf * shelf AS INT64))]
  END AS page,
  CASE WHEN screen < 0.56 THEN 'mobile' WHEN screen < 0.63 THEN 'tablet' ELSE 'desktop' END
    AS device,
  country,
  CAST(IF(screen < 0.56, 140, 90) * (1 - 3 * LN(1 - wait)) AS INT64) AS duration_ms
FROM draws JOIN demo.customers USING (customer_id);

-- An order for each purchase. Its number is the second of the year, then the customer's number.
CREATE TABLE IF NOT EXISTS demo.orders
OPTIONS (description = 'Generated sample data: an imaginary shop\'s orders')
AS
WITH
  categories AS (
    SELECT * FROM UNNEST([
      STRUCT(0 AS shelf, 'Paper' AS category, 7 AS price), (1, 'Writing', 4), (2, 'Ink', 32),
      (3, 'Electronics', 85), (4, 'Storage', 24), (5, 'Lighting', 48), (6, 'Furniture', 210)
    ])
  ),
  purchases AS (
    SELECT
      event_time,
      customer_id,
      country,
      CAST(FLOOR(7 * POW(RAND(), 1.7)) AS INT64) AS shelf,
      CAST(CEIL(0.01 - 2 * LN(1 - RAND())) AS INT64) AS items,
      RAND() AS luck,
      0.6 + RAND() AS quality
    FROM (SELECT DISTINCT event_time, customer_id, country FROM demo.events WHERE event_type = 'purchase')
  )
SELECT
  TIMESTAMP_DIFF(event_time, TIMESTAMP '2025-01-01', SECOND) * 100000 + customer_id AS order_id,
  customer_id,
  event_time AS created_at,
  CASE
    WHEN luck < 0.03 THEN 'cancelled'
    WHEN event_time >= '2025-12-30' THEN 'placed'
    WHEN event_time >= '2025-12-26' THEN 'shipped'
    WHEN luck < 0.08 THEN 'returned'
    ELSE 'delivered'
  END AS status,
  category,
  items,
  items * ROUND(CAST(price * quality AS NUMERIC), 2) AS amount,
  country
FROM purchases JOIN categories USING (shelf);

-- DemoOrders fills it, and knows it by its description.
CREATE TABLE IF NOT EXISTS demo.live_orders (
  order_id INT64 PRIMARY KEY NOT ENFORCED,
  status STRING,
  category STRING,
  amount NUMERIC,
  updated_at TIMESTAMP
)
OPTIONS (description = 'Generated sample data: orders that change while freshet demo runs');
