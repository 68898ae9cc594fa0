CREATE TABLE sale (id INTEGER PRIMARY KEY, shop VARCHAR, qty INTEGER, price DECIMAL(8,2));
UPSERT INTO sale VALUES (1, 'a', NULL, 1.5), (2, 'a', 10, 2.5), (3, 'a', 20, NULL), (4, 'b', 20, 4.5), (5, 'b', 40, 4.5), (6, 'c', NULL, NULL);

# NULLs are equal, and ALL counts copies.
SELECT qty FROM sale INTERSECT SELECT qty FROM sale WHERE id > 3 ORDER BY 1;
= NULL
= 20
= 40
SELECT qty FROM sale EXCEPT SELECT 20 ORDER BY qty DESC;
= NULL
= 40
= 10
SELECT qty FROM sale EXCEPT ALL VALUES (20), (NULL), (10), (10) ORDER BY 1;
= NULL
= 20
= 40
SELECT shop FROM sale INTERSECT ALL VALUES ('a'), ('a'), ('b'), ('d') ORDER BY 1;
= a
= a
= b

# INTERSECT binds first, and the others from the left.
VALUES (1) UNION VALUES (2) INTERSECT VALUES (3);
= 1
VALUES (1), (2), (3) EXCEPT VALUES (1) EXCEPT VALUES (2);
= 3
SELECT id FROM sale s WHERE EXISTS (SELECT qty FROM sale WHERE id = s.id INTERSECT SELECT qty FROM sale WHERE id > s.id) ORDER BY id;
= 1
= 3
SELECT id FROM sale EXCEPT SELECT shop FROM sale;
! 42804
SELECT id FROM sale INTERSECT SELECT id, shop FROM sale;
! 42000

# VALUES.
SELECT column2 FROM (VALUES (1, 'x'), (2, (SELECT MAX(shop) FROM sale)), (3, NULL)) ORDER BY column1;
= x
= c
= NULL
SELECT id FROM sale s WHERE 20 IN (VALUES (s.qty), (s.id * 4)) ORDER BY id;
= 3
= 4
= 5

# A sequence is drawn after ORDER BY and LIMIT.
CREATE SEQUENCE ticket;
SELECT id, NEXT VALUE FOR ticket FROM sale ORDER BY qty DESC NULLS LAST, id LIMIT 2 OFFSET 1;
= 3 | 1
= 4 | 2
SELECT NEXT VALUE FOR ticket;
= 3

# Recursion. A step widens the types of the seed.
WITH RECURSIVE count(n, path) AS (SELECT 1, CAST('x' AS VARCHAR(1)) UNION ALL SELECT n * 100000, path || 'x' FROM count WHERE n < 1000000)
  SELECT * FROM count ORDER BY n;
= 1 | x
= 100000 | xx
= 10000000000 | xxx
WITH RECURSIVE edge(a, b) AS (VALUES (1, 2), (2, 3), (3, 1), (4, 5)),
  reach(node) AS (VALUES (1) UNION SELECT b FROM reach JOIN edge ON a = node) SELECT node FROM reach ORDER BY 1;
= 1
= 2
= 3
WITH RECURSIVE r AS (SELECT 1 n, NULL parent UNION ALL SELECT n + 1, n FROM r) SELECT * FROM r LIMIT 2;
= 1 | NULL
= 2 | 1
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT 7 UNION ALL SELECT n + 1 FROM r WHERE n = 1 UNION ALL SELECT n + 2 FROM r WHERE n < 3)
  SELECT SUM(a.n * b.n) FROM r a, r b;
= 289
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT (SELECT MIN(id) FROM sale WHERE id > n + 1) FROM r WHERE n < 5) SELECT SUM(n) FROM r;
= 9
SELECT id, (WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < s.id) SELECT SUM(n) FROM r) FROM sale s WHERE id IN (1, 4) ORDER BY id;
= 1 | 1
= 4 | 10
WITH RECURSIVE r(n) AS (SELECT n FROM r) SELECT * FROM r;
! 42000
WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT a.n FROM r a, r b) SELECT * FROM r;
! 42000
WITH r AS (SELECT 1), r AS (SELECT 2) SELECT * FROM r;
! 42000
