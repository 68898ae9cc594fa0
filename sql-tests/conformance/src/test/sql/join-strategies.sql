# Lookups, merges and narrowed scans on a key that is salted, descending and nullable.
CREATE TABLE crate (
  depot VARCHAR, bay SMALLINT NOT NULL, slot INTEGER NOT NULL, kilos INTEGER
  CONSTRAINT pk PRIMARY KEY (depot DESC, bay DESC, slot)) SALT_BUCKETS=3;
UPSERT INTO crate VALUES
  ('n', 1, 1, 10), ('n', 1, 2, 20), ('n', 2, 1, 30), ('no', 1, 1, 40), ('s', 2, 5, 50), (NULL, 1, 1, 60);
UPSERT INTO crate
  WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
  SELECT 'x' || CAST(i AS VARCHAR), 9, i, 0 FROM n;
CREATE TABLE pick (id INTEGER PRIMARY KEY, depot VARCHAR, bay BIGINT);
UPSERT INTO pick VALUES (1, 's', 2), (2, 'n', 1), (3, NULL, 1), (4, 'n', 65537), (5, 'n', 1);
UPDATE STATISTICS crate;

# 65537 is no SMALLINT, and must not be cut down to 1.
SELECT id, kilos FROM pick p LEFT JOIN crate c ON c.depot = p.depot AND c.bay = p.bay ORDER BY id, kilos;
= 1 | 50
= 2 | 10
= 2 | 20
= 3 | NULL
= 4 | NULL
= 5 | 10
= 5 | 20
+ KEY LOOKUP OVER CRATE
SELECT /*+ USE_SORT_MERGE_JOIN */ id, SUM(kilos)
  FROM crate c RIGHT JOIN pick p ON c.depot = p.depot AND c.bay = p.bay GROUP BY id ORDER BY id;
= 1 | 50
= 2 | 30
= 3 | NULL
= 4 | NULL
= 5 | 30
+ MERGE JOIN
SELECT id, kilos FROM pick p JOIN crate c ON c.depot IS NOT DISTINCT FROM p.depot AND c.slot = 1
  WHERE id IN (1, 3) ORDER BY id;
= 3 | 60
SELECT id FROM pick p WHERE NOT EXISTS
  (SELECT 1 FROM crate c WHERE c.depot = 'n' AND c.bay = p.bay AND c.slot > 1) ORDER BY id;
= 1
= 4
SELECT kilos FROM crate WHERE depot IN (SELECT depot FROM pick) ORDER BY kilos;
= 10
= 20
= 30
= 50
+ KEY LOOKUP

# Changes since the compaction show in rows that are picked by key or by a filter.
DELETE FROM crate WHERE kilos = 10;
UPSERT INTO crate VALUES ('n', 1, 2, 21), ('n', 1, 3, 22), ('x7', 9, 7, 2);
SELECT kilos FROM pick p JOIN crate c ON c.depot = p.depot AND c.bay = p.bay WHERE id = 2 ORDER BY kilos;
= 21
= 22
SELECT c.depot, id FROM crate c JOIN pick p ON c.kilos = p.id;
= x7 | 2
