SELECT COUNT(*), AVG(delay), MAX(distance) FROM flights WHERE delay > 15;

SELECT origin, COUNT(*) AS departures, SUM(delay), MAX(distance)
FROM flights GROUP BY origin ORDER BY departures DESC, origin LIMIT 10;

SELECT origin, destination, COUNT(*) AS departures, AVG(delay)
FROM flights GROUP BY 1, 2 ORDER BY departures DESC, 1, 2 LIMIT 20;

SELECT EXTRACT(HOUR FROM departure), COUNT(*), AVG(delay) FROM flights GROUP BY 1 ORDER BY 1;

SELECT CAST(departure AS DATE), COUNT(*), SUM(CASE WHEN delay > 60 THEN 1 ELSE 0 END) AS late
FROM flights GROUP BY 1 ORDER BY late DESC, 1 LIMIT 10;

SELECT origin, COUNT(DISTINCT destination) AS served
FROM flights GROUP BY 1 ORDER BY served DESC, 1 LIMIT 10;

SELECT * FROM flights ORDER BY delay DESC, departure, origin, destination, distance LIMIT 10;

SELECT COUNT(*), AVG(delay) FROM flights WHERE origin = 'SFO' AND destination = 'JFK';

SELECT origin, departure, COUNT(*) AS together
FROM flights GROUP BY 1, 2 ORDER BY together DESC, 1, 2 LIMIT 10;

SELECT f.origin, COUNT(*) AS worse
FROM flights f
JOIN (SELECT origin, destination, MAX(delay) AS worst FROM flights GROUP BY 1, 2) r
  ON f.origin = r.origin AND f.destination = r.destination
WHERE 2 * f.delay > r.worst
GROUP BY 1 ORDER BY worse DESC, 1 LIMIT 10;

SELECT origin, MAX(streak) AS longest FROM (
  SELECT origin, COUNT(*) OVER (PARTITION BY origin, CAST(departure AS DATE)) AS streak
  FROM flights WHERE delay > 30)
GROUP BY 1 ORDER BY longest DESC, 1 LIMIT 10;
