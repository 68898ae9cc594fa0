CREATE TABLE sale (id INTEGER PRIMARY KEY, shop VARCHAR, qty INTEGER, price DECIMAL(8,2));
UPSERT INTO sale VALUES (1, 'a', NULL, 1.5), (2, 'a', 10, 2.5), (3, 'a', 20, NULL), (4, 'b', 20, 4.5), (5, 'b', 40, 4.5), (6, 'c', NULL, NULL);

# Ranks. NULLs come first, as everywhere.
SELECT id, ROW_NUMBER() OVER (PARTITION BY shop ORDER BY id DESC), RANK() OVER w, DENSE_RANK() OVER w,
  PERCENT_RANK() OVER w, NTILE(4) OVER (ORDER BY id) FROM sale WINDOW w AS (ORDER BY qty DESC) ORDER BY id;
= 1 | 3 | 1 | 1 | 0.0 | 1
= 2 | 2 | 6 | 4 | 1.0 | 1
= 3 | 1 | 4 | 3 | 0.6 | 2
= 4 | 2 | 4 | 3 | 0.6 | 2
= 5 | 1 | 3 | 2 | 0.4 | 3
= 6 | 1 | 1 | 1 | 0.0 | 4

# Neighbours.
SELECT id, LAG(qty) OVER w, LEAD(qty, 2, -1) OVER w, LAG(qty, 1, 0) IGNORE NULLS OVER w, FIRST_VALUE(qty) IGNORE NULLS OVER w,
  NTH_VALUE(id, 2) OVER (w ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
  FROM sale WHERE id < 5 WINDOW v AS (), w AS (v ORDER BY id) ORDER BY id;
= 1 | NULL | 20 | 0 | NULL | 2
= 2 | NULL | 20 | 0 | 10 | 3
= 3 | 10 | -1 | 10 | 10 | 4
= 4 | 20 | -1 | 20 | 10 | NULL

# Frames.
SELECT id, SUM(qty) OVER (ORDER BY qty), SUM(qty) OVER (ORDER BY id ROWS 1 PRECEDING),
  COUNT(*) OVER (ORDER BY qty DESC RANGE BETWEEN 20 PRECEDING AND 5 FOLLOWING),
  SUM(qty) OVER (ORDER BY qty GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE TIES),
  COUNT(DISTINCT qty) FILTER (WHERE id < 5) OVER () FROM sale WHERE qty > 0 ORDER BY id;
= 2 | 10 | 10 | 3 | 10 | 2
= 3 | 50 | 30 | 3 | 30 | 2
= 4 | 50 | 40 | 3 | 30 | 2
= 5 | 90 | 60 | 1 | 80 | 2
SELECT COUNT(*) OVER (ORDER BY day RANGE INTERVAL '2' DAY PRECEDING), COUNT(*) OVER (ORDER BY day RANGE 1 PRECEDING)
  FROM (VALUES DATE '2024-02-28', DATE '2024-03-01', DATE '2024-03-02') t(day) ORDER BY day;
= 1 | 1
= 2 | 1
= 2 | 2

# Windows see the groups, and come before DISTINCT, ORDER BY and an outer WHERE.
SELECT shop, SUM(SUM(qty)) OVER (ORDER BY shop) FROM sale GROUP BY shop ORDER BY RANK() OVER (ORDER BY COUNT(*));
= c | 90
= b | 90
= a | 30
SELECT DISTINCT shop, COUNT(*) OVER (PARTITION BY shop) FROM sale ORDER BY COUNT(*) OVER (PARTITION BY shop);
= c | 1
= b | 2
= a | 3
SELECT id, n FROM (SELECT id, ROW_NUMBER() OVER (ORDER BY id) n FROM sale) WHERE id = 4;
= 4 | 4

# Windows and subqueries in each other.
SELECT id, (SELECT MAX(n) FROM (SELECT ROW_NUMBER() OVER (ORDER BY id) n FROM sale WHERE shop = s.shop AND id <= s.id)),
  SUM((SELECT COUNT(*) FROM sale WHERE id < s.id)) OVER (ORDER BY id) FROM sale s WHERE id > 2 ORDER BY id;
= 3 | 3 | 2
= 4 | 1 | 5
= 5 | 2 | 9
= 6 | 1 | 14
SELECT n, (SELECT COUNT(*) FROM sale WHERE id < n) FROM (SELECT ROW_NUMBER() OVER () n, RANK() OVER () r FROM sale) WHERE n < 2 + r ORDER BY n;
= 1 | 0
= 2 | 1

# The words of windows are still names.
SELECT SUM(rows) OVER (PARTITION BY partition, current ORDER BY range ROWS UNBOUNDED PRECEDING) over, window
  FROM (VALUES (1, 2, 3, 4, 5)) t(rows, partition, current, range, window);
= 1 | 5

# Mistakes.
SELECT id FROM sale WHERE ROW_NUMBER() OVER () = 1;
! 42000
SELECT ROW_NUMBER() OVER () n FROM sale GROUP BY shop HAVING n = 1;
! 42000
SELECT ROW_NUMBER() OVER () FROM sale GROUP BY 1;
! 42000
SELECT SUM(RANK() OVER (ORDER BY id)) OVER () FROM sale;
! 42000
SELECT RANK() FROM sale;
! 42000
SELECT UPPER(shop) OVER () FROM sale;
! 42000
SELECT SUM(qty) OVER nowhere FROM sale;
! 42000
SELECT shop, SUM(qty) OVER () FROM sale GROUP BY shop;
! 42000
SELECT SUM(qty) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND CURRENT ROW) FROM sale;
! 42000
SELECT SUM(qty) OVER (ORDER BY id, qty RANGE 1 PRECEDING) FROM sale;
! 42000
SELECT SUM(qty) OVER (ORDER BY shop RANGE 1 PRECEDING) FROM sale;
! 42804
