CREATE TABLE sale (id INTEGER PRIMARY KEY, shop VARCHAR, qty INTEGER, price DECIMAL(8,2));
UPSERT INTO sale VALUES (1, 'a', NULL, 1.5), (2, 'a', 10, 2.5), (3, 'a', 20, NULL), (4, 'b', 20, 4.5), (5, 'b', 40, 4.5), (6, 'c', NULL, NULL);

# Counting.
SELECT COUNT(*), COUNT(1), COUNT(NULL), COUNT(qty), COUNT(qty, price), COUNT(DISTINCT shop, price), APPROX_COUNT_DISTINCT(qty) FROM sale;
= 6 | 6 | 0 | 4 | 3 | 3 | 3
SELECT SUM(NULL), MAX(NULL), SUM(2), COUNT(DISTINCT 1) FROM sale;
= NULL | NULL | 12 | 1
SELECT COUNT(*) HAVING COUNT(*) = 1;
= 1

# FILTER keeps a row's errors out too.
SELECT SUM(100 / (qty - 20)) FILTER (WHERE qty <> 20), COUNT(*) FILTER (WHERE shop = 'a') FROM sale;
= -5 | 3

# Spread and truth.
SELECT VAR_POP(qty), VAR_SAMP(qty), VARIANCE(qty), STDDEV_POP(qty) FROM sale WHERE shop = 'b';
= 100 | 200 | 200 | 10
SELECT shop, BOOL_AND(qty > 10), EVERY(qty > 5), BOOL_OR(qty > 30), ANY_VALUE(shop) FROM sale GROUP BY shop ORDER BY shop;
= a | false | true | false | a
= b | true | true | true | b
= c | NULL | NULL | NULL | c

# Phoenix's ordered aggregates pass over NULL values and NULL sort keys.
SELECT FIRST_VALUE(qty) WITHIN GROUP (ORDER BY id), LAST_VALUE(qty) WITHIN GROUP (ORDER BY id),
  FIRST_VALUE(id) WITHIN GROUP (ORDER BY qty), NTH_VALUE(qty, 2) WITHIN GROUP (ORDER BY id),
  NTH_VALUE(qty, 9) WITHIN GROUP (ORDER BY id) FROM sale;
= 10 | 40 | 2 | 20 | NULL
SELECT FIRST_VALUES(qty, 3) WITHIN GROUP (ORDER BY id), LAST_VALUES(qty, 2) WITHIN GROUP (ORDER BY id) FROM sale;
= [10, 20, 20] | [40, 20]
SELECT PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY qty), PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY qty DESC),
  PERCENTILE_CONT(0.75) WITHIN GROUP (ORDER BY qty), MEDIAN(price) FROM sale;
= 10 | 40 | 25 | 3.5
SELECT PERCENT_RANK(20) WITHIN GROUP (ORDER BY qty), PERCENT_RANK(20) WITHIN GROUP (ORDER BY qty DESC) FROM sale;
= 0.75 | 0.25

# Lists.
SELECT LISTAGG(qty, '+') WITHIN GROUP (ORDER BY id DESC), LISTAGG(DISTINCT shop) WITHIN GROUP (ORDER BY shop),
  STRING_AGG(shop, '' ORDER BY qty NULLS LAST, id), GROUP_CONCAT(id ORDER BY id SEPARATOR ' ') FROM sale;
= 40+20+20+10 | a,b,c | aabbac | 1 2 3 4 5 6
SELECT ARRAY_AGG(id ORDER BY id DESC), ARRAY_LENGTH(ARRAY_AGG(qty)) FROM sale WHERE shop = 'a';
= [3, 2, 1] | 3

# An aggregate of outer columns alone is the outer query's.
SELECT shop FROM sale s GROUP BY shop HAVING EXISTS (SELECT 1 FROM sale WHERE qty = SUM(s.id) * 10 - 70) ORDER BY shop;
= b

# In HAVING, a column goes before an alias if it is aggregated or grouped by.
SELECT SUM(qty) qty FROM sale GROUP BY shop HAVING qty > 40 AND MIN(qty) = 20;
= 60
SELECT shop qty, shop qty FROM sale GROUP BY shop HAVING MAX(qty) = 40;
= b | b
SELECT qty + 10 qty FROM sale GROUP BY 1 HAVING qty + 10 = 30;
= 30

# Grouping sets.
SELECT shop, qty, GROUPING(shop, qty), COUNT(*) FROM sale WHERE shop < 'c' GROUP BY ROLLUP (shop, qty) ORDER BY 3, 1, 2;
= a | NULL | 0 | 1
= a | 10 | 0 | 1
= a | 20 | 0 | 1
= b | 20 | 0 | 1
= b | 40 | 0 | 1
= a | NULL | 1 | 3
= b | NULL | 1 | 2
= NULL | NULL | 3 | 5
SELECT shop, price, SUM(price) FROM sale WHERE shop = 'b' GROUP BY CUBE (shop, price) ORDER BY 1, 2;
= NULL | NULL | 9.00
= NULL | 4.50 | 9.00
= b | NULL | 9.00
= b | 4.50 | 9.00
SELECT UPPER(shop) name, COUNT(*) FROM sale GROUP BY GROUPING SETS ((name), (), ()) HAVING COUNT(*) > 2 ORDER BY 1;
= NULL | 6
= NULL | 6
= A | 3
SELECT shop, COUNT(*) FROM sale WHERE id > 4 GROUP BY DISTINCT ROLLUP (1), ROLLUP (shop) ORDER BY GROUPING(shop), 1;
= b | 1
= c | 1
= NULL | 2
SELECT shop, qty, COUNT(*) FROM sale WHERE id = 2 GROUP BY shop, ROLLUP ((qty, id)) ORDER BY 2;
= a | NULL | 1
= a | 10 | 1
SELECT shop, COUNT(*), SUM(qty), GROUPING(shop) FROM sale WHERE id > 9 GROUP BY ROLLUP (shop);
= NULL | 0 | NULL | 1
SELECT DISTINCT qty FROM sale WHERE shop = 'a' AND qty = 10 GROUP BY ROLLUP (qty, qty) UNION ALL SELECT 5 ORDER BY 1;
= NULL
= 5
= 10
SELECT DISTINCT COUNT(*) FROM sale GROUP BY GROUPING SETS ((), ()) UNION ALL SELECT 7 ORDER BY 1;
= 6
= 7
SELECT COUNT(*) FROM sale GROUP BY ();
= 6
SELECT id, (SELECT SUM(n) FROM (SELECT COUNT(*) n FROM sale WHERE qty > s.qty GROUP BY ROLLUP (shop))) FROM sale s WHERE id IN (2, 5) ORDER BY id;
= 2 | 6
= 5 | 0

# Mistakes.
SELECT GROUPING(qty) FROM sale GROUP BY ROLLUP (shop);
! 42000
SELECT qty FROM sale GROUP BY ROLLUP (shop);
! 42000
SELECT 1 FROM sale GROUP BY CUBE (1+id, 2+id, 3+id, 4+id, 5+id, 6+id, 7+id, 8+id, 9+id, 10+id, 11+id, 12+id, 13+id);
! 54000
SELECT SUM(COUNT(*)) FROM sale;
! 42000
SELECT STDDEV_POP(shop) FROM sale;
! 42804
SELECT LISTAGG(shop, shop) FROM sale;
! 42000
SELECT PERCENTILE_CONT(0.5) FROM sale;
! 42000
SELECT PERCENTILE_CONT(1.5) WITHIN GROUP (ORDER BY qty) FROM sale;
! 22023
SELECT LISTAGG(DISTINCT shop) WITHIN GROUP (ORDER BY id) FROM sale;
! 42000
