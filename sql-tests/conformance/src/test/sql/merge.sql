# MERGE, RETURNING, and an UPDATE that changes keys.
CREATE TABLE stock (sku INTEGER PRIMARY KEY, qty INTEGER, a.note VARCHAR DEFAULT 'none', price DECIMAL(5, 2));
CREATE TABLE moved (sku INTEGER PRIMARY KEY, qty INTEGER);
INSERT INTO stock (sku, qty, price) VALUES (1, 10, 1.239), (2, 5, NULL), (3, 7, NULL) RETURNING sku, note, price, qty * 2 AS twice;
= 1 | none | 1.23 | 20
= 2 | none | NULL | 10
= 3 | none | NULL | 14
INSERT INTO moved VALUES (1, 4), (2, -5), (3, 0), (4, 2), (5, 0);

MERGE INTO stock s USING moved m ON s.sku = m.sku
  WHEN MATCHED AND m.qty = 0 THEN DO NOTHING
  WHEN MATCHED AND s.qty + m.qty = 0 THEN DELETE
  WHEN MATCHED THEN UPDATE SET qty = s.qty + 16 / m.qty, a.note = 'moved'
  WHEN NOT MATCHED AND qty > 0 THEN INSERT (sku, qty) VALUES (sku, 4 / qty);
* 3
+ MERGE STOCK
SELECT * FROM stock;
= 1 | 14 | moved | 1.23
= 3 | 7 | none | NULL
= 4 | 2 | none | NULL

MERGE INTO stock USING (VALUES (1, 'one'), (9, 'nine')) AS v (k, word) ON sku = k
  WHEN MATCHED THEN UPDATE SET qty = LENGTH(word)
  WHEN NOT MATCHED THEN INSERT VALUES (k, DEFAULT)
  RETURNING *;
= 1 | 3 | moved | 1.23
= 9 | NULL | none | NULL

# A row that is matched twice, or inserted twice, fails the whole statement.
MERGE INTO stock s USING moved m ON s.sku = 1 WHEN MATCHED THEN UPDATE SET qty = m.qty;
! 21000
MERGE INTO stock s USING moved m ON s.sku = 20 WHEN NOT MATCHED THEN INSERT (sku) VALUES (20);
! 23505
MERGE INTO stock s USING moved m ON s.sku = 1 WHEN MATCHED AND m.sku = 4 THEN UPDATE SET qty = m.qty;
* 1
MERGE INTO stock s USING moved m ON s.sku = m.sku WHEN MATCHED AND m.qty THEN DELETE;
! 42804

# Keys are freed before they are taken, and every column moves with its row.
UPDATE stock SET sku = sku + 1 WHERE sku < 9;
* 3
UPDATE stock SET sku = 9 WHERE sku = 2;
! 23505
UPDATE stock SET sku = 7 WHERE sku < 9;
! 23505
UPDATE stock SET sku = NULL WHERE sku = 2;
! 23502
UPDATE stock SET (sku, qty) = (6 - sku, sku) WHERE sku IN (2, 4) RETURNING sku, qty, note;
= 4 | 2 | moved
= 2 | 4 | none
MERGE INTO stock s USING (SELECT 9 AS k) m ON s.sku = m.k WHEN MATCHED THEN UPDATE SET sku = 8;
* 1
SELECT * FROM stock;
= 2 | 4 | none | NULL
= 4 | 2 | moved | 1.23
= 5 | 2 | none | NULL
= 8 | NULL | none | NULL

# UPSERT shows the columns that it left alone, and DELETE the row as it was.
UPSERT INTO stock (sku, qty) VALUES (4, 3), (6, 1) RETURNING sku, qty, a.*;
= 4 | 3 | moved
= 6 | 1 | none
DELETE FROM stock s ORDER BY qty DESC NULLS LAST LIMIT 2 RETURNING s.sku, price;
= 2 | NULL
= 4 | 1.23
DELETE FROM stock ORDER BY 1 LIMIT 1;
! 42000
UPDATE stock SET price = sku ORDER BY sku DESC LIMIT 1 RETURNING price;
= 8.00
DELETE FROM stock WHERE sku = 99 RETURNING sku;

# Subqueries see the tables as they were before the statement.
UPDATE stock s SET qty = 50 WHERE sku = 5
  RETURNING qty, (SELECT MAX(qty) FROM stock), (SELECT o.qty FROM stock o WHERE o.sku = s.sku);
= 50 | 2 | 2
UPDATE stock SET qty = 0 RETURNING COUNT(*);
! 42000
UPDATE stock SET qty = 0 RETURNING 1 / qty;
! 22012
SELECT SUM(qty) FROM stock;
= 51
