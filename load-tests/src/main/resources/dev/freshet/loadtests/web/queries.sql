-- Plain aggregates.
SELECT COUNT(*), MIN(event_date), MAX(event_date), SUM(bytes_sent), AVG(load_ms) FROM hits;

SELECT COUNT(*), SUM(revenue) FROM hits WHERE status = 200 AND NOT is_bounce AND load_ms > 1000;

-- Few groups.
SELECT browser, device, COUNT(*) AS views, AVG(load_ms), MAX(screen_width)
FROM hits GROUP BY browser, device ORDER BY views DESC, browser, device;

SELECT event_date, EXTRACT(HOUR FROM event_time) AS hour_of_day, COUNT(*) AS views,
  SUM(CASE WHEN status >= 400 THEN 1 ELSE 0 END)
FROM hits GROUP BY 1, 2 ORDER BY views DESC, 1, 2 LIMIT 24;

SELECT campaign, COUNT(*), COUNT(revenue), SUM(revenue) AS earned
FROM hits WHERE campaign IS NOT NULL GROUP BY campaign
HAVING COUNT(revenue) > 0 ORDER BY earned DESC, campaign LIMIT 20;

SELECT user_agent, COUNT(*) AS views FROM hits GROUP BY 1 ORDER BY views DESC, 1 LIMIT 10;

-- Many groups.
SELECT visitor_id, COUNT(*) AS views FROM hits GROUP BY 1 ORDER BY views DESC, 1 LIMIT 10;

SELECT site_id, client_ip, COUNT(*) AS views, SUM(bytes_sent), AVG(load_ms)
FROM hits GROUP BY 1, 2 ORDER BY views DESC, 1, 2 LIMIT 10;

SELECT hit_id, client_ip, COUNT(*) AS copies, SUM(bytes_sent)
FROM hits GROUP BY 1, 2 ORDER BY copies DESC, 1, 2 LIMIT 10;

SELECT views, COUNT(*) FROM (SELECT COUNT(*) AS views FROM hits GROUP BY session_id)
GROUP BY views ORDER BY views LIMIT 30;

-- Groups of strings.
SELECT url, COUNT(*) AS views FROM hits GROUP BY url ORDER BY views DESC, url LIMIT 10;

SELECT title, COUNT(*) AS views, AVG(load_ms) FROM hits GROUP BY 1 ORDER BY views DESC, 1 LIMIT 10;

SELECT search_phrase, COUNT(*) AS searches FROM hits WHERE search_phrase <> ''
GROUP BY 1 ORDER BY searches DESC, 1 LIMIT 10;

SELECT visitor_id, search_phrase, COUNT(*) AS views
FROM hits GROUP BY 1, 2 ORDER BY views DESC, 1, 2 LIMIT 10;

SELECT referrer, url, COUNT(*) AS views FROM hits
WHERE site_id = 7 AND referrer IS NOT NULL GROUP BY 1, 2 ORDER BY views DESC, 1, 2 LIMIT 10 OFFSET 100;

SELECT site_id, AVG(LENGTH(url)), MIN(url), COUNT(*) AS views FROM hits
GROUP BY 1 HAVING COUNT(*) > 100 ORDER BY views DESC, 1 LIMIT 25;

-- COUNT DISTINCT.
SELECT COUNT(DISTINCT visitor_id) FROM hits;

SELECT COUNT(DISTINCT search_phrase) FROM hits;

SELECT COUNT(DISTINCT url) FROM hits;

SELECT region_id, COUNT(DISTINCT visitor_id) AS visitors
FROM hits GROUP BY 1 ORDER BY visitors DESC, 1 LIMIT 10;

SELECT country, COUNT(*) AS views, AVG(load_ms), SUM(bytes_sent), COUNT(DISTINCT visitor_id)
FROM hits GROUP BY 1 ORDER BY views DESC, 1 LIMIT 10;

SELECT event_date, COUNT(DISTINCT visitor_id), COUNT(DISTINCT session_id)
FROM hits GROUP BY 1 ORDER BY 1;

SELECT search_phrase, COUNT(DISTINCT visitor_id) AS visitors FROM hits WHERE search_phrase <> ''
GROUP BY 1 ORDER BY visitors DESC, 1 LIMIT 10;

-- LIKE.
SELECT COUNT(*) FROM hits WHERE url LIKE '%/checkout/%';

SELECT site_id, COUNT(*) AS views FROM hits WHERE url LIKE '%utm_source=mail%click=7%'
GROUP BY 1 ORDER BY views DESC, 1 LIMIT 10;

SELECT search_phrase, MIN(url), MIN(title), COUNT(*) AS views FROM hits
WHERE title LIKE '%Guide%' AND url NOT LIKE '%/news/%' AND search_phrase <> ''
GROUP BY 1 ORDER BY views DESC, 1 LIMIT 10;

SELECT COUNT(*) FROM hits WHERE LOWER(title) LIKE '%review%sale%';

-- Regular expressions.
SELECT COUNT(*) FROM hits WHERE REGEXP_CONTAINS(url, r'/(cart|checkout)/[a-z-]+[0-9]{2,3}\.html')
-- DuckDB:
SELECT COUNT(*) FROM hits WHERE regexp_matches(url, '/(cart|checkout)/[a-z-]+[0-9]{2,3}\.html');

SELECT REGEXP_REPLACE(referrer, r'^https?://(?:www\.)?([^/]+)/.*$', r'\1') AS host, COUNT(*) AS views
FROM hits WHERE referrer IS NOT NULL GROUP BY 1 ORDER BY views DESC, 1 LIMIT 25
-- DuckDB:
SELECT regexp_replace(referrer, '^https?://(?:www\.)?([^/]+)/.*$', '\1') AS host, COUNT(*) AS views
FROM hits WHERE referrer IS NOT NULL GROUP BY 1 ORDER BY views DESC, 1 LIMIT 25;

SELECT IFNULL(REGEXP_EXTRACT(url, r'[?&]utm_source=(\w+)'), '') AS origin, COUNT(*) AS views
FROM hits GROUP BY 1 ORDER BY views DESC, 1
-- DuckDB:
SELECT regexp_extract(url, '[?&]utm_source=(\w+)', 1) AS origin, COUNT(*) AS views
FROM hits GROUP BY 1 ORDER BY views DESC, 1;

SELECT event_date, COUNT(*) FROM hits WHERE REGEXP_CONTAINS(user_agent, r'(?i)bot|crawl|spider')
GROUP BY 1 ORDER BY 1
-- DuckDB:
SELECT event_date, COUNT(*) FROM hits WHERE regexp_matches(user_agent, '(?i)bot|crawl|spider')
GROUP BY 1 ORDER BY 1;

-- The first of wide rows.
SELECT * FROM hits ORDER BY load_ms DESC, hit_id LIMIT 10;

SELECT * FROM hits ORDER BY event_time DESC, hit_id LIMIT 10;

SELECT * FROM hits WHERE url LIKE '%/checkout/%' ORDER BY bytes_sent DESC, hit_id LIMIT 10;

SELECT search_phrase, url, title FROM hits WHERE search_phrase <> ''
ORDER BY search_phrase, hit_id LIMIT 10;

-- Look-ups.
SELECT * FROM hits WHERE hit_id = @hit ORDER BY event_time;

SELECT event_time, url, title FROM hits WHERE visitor_id = @visitor ORDER BY event_time, hit_id LIMIT 50;

SELECT COUNT(*), AVG(load_ms) FROM hits WHERE url = '@url';

SELECT url, COUNT(*) AS views FROM hits
WHERE site_id = 12 AND event_date BETWEEN DATE '2025-06-10' AND DATE '2025-06-16' AND NOT is_bounce
GROUP BY 1 ORDER BY views DESC, 1 LIMIT 10;

SELECT EXTRACT(MINUTE FROM event_time), COUNT(*), AVG(load_ms) FROM hits
WHERE event_time >= TIMESTAMP '2025-06-15 12:00:00' AND event_time < TIMESTAMP '2025-06-15 18:00:00'
  AND country IN ('DE', 'FR', 'NL')
GROUP BY 1 ORDER BY 1;
