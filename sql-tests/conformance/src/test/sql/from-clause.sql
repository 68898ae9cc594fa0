CREATE TABLE sale (id INTEGER PRIMARY KEY, shop VARCHAR, qty INTEGER, price DECIMAL(8,2));
UPSERT INTO sale VALUES (1, 'a', NULL, 1.5), (2, 'a', 10, 2.5), (3, 'a', 20, NULL), (4, 'b', 20, 4.5), (5, 'b', 40, 4.5), (6, 'c', NULL, NULL);
CREATE TABLE shop (name VARCHAR PRIMARY KEY, tags VARCHAR ARRAY);
UPSERT INTO shop VALUES ('a', ARRAY['x', 'y']), ('b', ARRAY['z']), ('d', NULL);

# LATERAL, with a limit for each row.
SELECT name, id FROM shop, LATERAL (SELECT id FROM sale WHERE shop = name ORDER BY id DESC LIMIT 2) ORDER BY 1, 2;
= a | 2
= a | 3
= b | 4
= b | 5
SELECT s.name, t.name, n FROM shop s LEFT JOIN LATERAL (SELECT name || '!' name, COUNT(*) n FROM sale WHERE shop = name) t ON n <> 2 ORDER BY 1;
= a | a! | 3
= b | NULL | NULL
= d | d! | 0
SELECT name, id FROM shop LEFT JOIN LATERAL (SELECT id FROM sale WHERE shop = name AND qty > 20) ON TRUE ORDER BY 1;
= a | NULL
= b | 5
= d | NULL
SELECT v FROM sale, LATERAL (VALUES (id), (qty)) t(v) WHERE id = 2 ORDER BY v;
= 2
= 10
SELECT 1 FROM shop, (SELECT id FROM sale WHERE shop = name);
! 42S22
SELECT 1 FROM shop RIGHT JOIN LATERAL (SELECT name) t ON TRUE;
! 42000

# UNNEST.
SELECT * FROM UNNEST(ARRAY[7, 8], ARRAY['p']) WITH ORDINALITY t(a, b, n);
= 7 | p | 1
= 8 | NULL | 2
SELECT name, tag FROM shop, UNNEST(tags) tag ORDER BY 2;
= a | x
= a | y
= b | z
SELECT name, tag, n FROM shop LEFT JOIN UNNEST(tags) WITH ORDINALITY t(tag, n) ON TRUE ORDER BY 1, 3;
= a | x | 1
= a | y | 2
= b | z | 1
= d | NULL | NULL
SELECT name, tag FROM shop LEFT JOIN UNNEST(tags) WITH ORDINALITY t(tag, n) ON TRUE ORDER BY 1, 2;
= a | x
= a | y
= b | z
= d | NULL
SELECT name, tag FROM shop LEFT JOIN UNNEST(tags) tag ON tag = 'y' ORDER BY 1;
= a | y
= b | NULL
= d | NULL
SELECT name, (SELECT MAX(tag) FROM UNNEST(tags) tag) FROM shop ORDER BY 1;
= a | y
= b | z
= d | NULL
SELECT * FROM shop, UNNEST(name);
! 42804

# Correlated subqueries with limits, and rows.
SELECT name, (SELECT id FROM sale WHERE shop = name ORDER BY qty DESC NULLS LAST LIMIT 1 OFFSET 1) FROM shop ORDER BY 1;
= a | 2
= b | 4
= d | NULL
SELECT id FROM sale s WHERE (qty, id) = (SELECT qty, id FROM sale WHERE shop = s.shop ORDER BY id DESC LIMIT 1) ORDER BY id;
= 3
= 5
SELECT id FROM sale WHERE (SELECT 20, 3) < (qty, id) ORDER BY id;
= 4
= 5

# Rows that RAND() picks meet their own subquery's values.
SELECT COUNT(*), SUM(id - same) FROM (SELECT id, (SELECT id FROM sale WHERE id = s.id) same FROM (SELECT * FROM sale ORDER BY RAND() LIMIT 3) s WHERE RAND() < 2) WHERE same IS NOT NULL;
= 3 | 0
SELECT id, (SELECT qty FROM sale WHERE id = s.id + 1) FROM sale s WHERE id = 4 AND RAND() < 2;
= 4 | 40
SELECT (SELECT id FROM sale WHERE id < r) FROM (SELECT RAND() r FROM sale);
! 42000

# Subqueries in the ON of outer joins.
SELECT name, id FROM shop LEFT JOIN sale s ON s.shop = name AND id = (SELECT MAX(id) FROM sale WHERE shop = name) ORDER BY 1;
= a | 3
= b | 5
= d | NULL
SELECT name, id FROM sale s RIGHT JOIN shop ON EXISTS (SELECT 1 FROM sale WHERE shop = name AND id = s.id - 3) ORDER BY 1, 2;
= a | 4
= a | 5
= a | 6
= b | NULL
= d | NULL
SELECT name, id FROM shop FULL JOIN (SELECT * FROM sale WHERE id > 3) s ON name IN (SELECT shop FROM sale WHERE qty = s.qty) ORDER BY 1, 2;
= NULL | 6
= a | 4
= b | 4
= b | 5
= d | NULL
SELECT name, id FROM shop FULL JOIN (SELECT * FROM sale WHERE id > 3) s ON name = shop AND id NOT IN (SELECT 5) ORDER BY 1, 2;
= NULL | 5
= NULL | 6
= a | NULL
= b | 4
= d | NULL

# A column that USING merges has one name in every clause.
SELECT * FROM (VALUES (1, 'p'), (2, 'q')) a(k, x) NATURAL FULL JOIN (VALUES ('r', 2), ('s', 3)) b(y, k) WHERE k > 0 ORDER BY k DESC;
= 3 | NULL | s
= 2 | q | r
= 1 | p | NULL
SELECT id, GROUPING(id), COUNT(a.id) FROM sale a FULL JOIN (VALUES 1, 7) b(id) USING (id) JOIN (VALUES 2, 7) c(id) USING (id)
  WHERE EXISTS (SELECT 1 WHERE id > 0) GROUP BY ROLLUP (id) HAVING id > 2 OR id IS NULL ORDER BY id;
= NULL | 1 | 1
= 7 | 0 | 0
SELECT name, shop FROM shop NATURAL JOIN LATERAL (SELECT name, 'x' shop WHERE name < 'b');
= a | x
SELECT COUNT(*) FROM sale NATURAL JOIN shop;
= 18
SELECT 1 FROM sale JOIN shop USING (id);
! 42S22

# A comma binds less tightly than JOIN.
SELECT COUNT(*) FROM shop, shop b RIGHT JOIN sale ON FALSE;
= 18
SELECT COUNT(*) FROM sale, sale b JOIN sale c USING (id);
= 36

# A sample is the same each time, and a larger one holds a smaller one.
CREATE TABLE many (n INTEGER PRIMARY KEY);
UPSERT INTO many WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 2000) SELECT n FROM r;
SELECT (SELECT COUNT(*) FROM many TABLESAMPLE(0)), (SELECT COUNT(*) FROM many m TABLESAMPLE SYSTEM (100));
= 0 | 2000
SELECT COUNT(*) BETWEEN 420 AND 580 FROM many m TABLESAMPLE(25.0);
= true
SELECT COUNT(*) BETWEEN 420 AND 580 FROM (SELECT 1 FROM many) TABLESAMPLE BERNOULLI (25);
= true
SELECT n FROM many TABLESAMPLE(10) EXCEPT SELECT n FROM many TABLESAMPLE(20);
SELECT COUNT(*) > 100 FROM (SELECT n FROM many TABLESAMPLE SYSTEM (10) REPEATABLE (1) EXCEPT SELECT n FROM many TABLESAMPLE SYSTEM (10) REPEATABLE (2));
= true
SELECT * FROM many TABLESAMPLE(101);
! 42601

# What follows the FROM of a write is not taken for a table with dynamic columns.
CREATE TABLE padded (k INTEGER PRIMARY KEY, v VARCHAR, pad VARCHAR);
UPSERT INTO padded VALUES (1, 'xax', 'x');
UPSERT INTO padded SELECT * FROM padded RETURNING k, TRIM(BOTH pad FROM v);
= 1 | a
