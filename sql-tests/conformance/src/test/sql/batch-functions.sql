# Enough rows that functions run on stored values, and once for each distinct one.
CREATE TABLE item (shop VARCHAR NOT NULL, id INTEGER NOT NULL, code VARCHAR, amount DECIMAL, price DECIMAL(8,2), seen TIMESTAMP, PRIMARY KEY (shop DESC, id)) SALT_BUCKETS = 2;
UPSERT INTO item WITH RECURSIVE n (i) AS (VALUES 1 UNION ALL SELECT i + 1 FROM n WHERE i < 90)
  SELECT 's' || i % 3, i, CASE i % 3 WHEN 0 THEN 'none' WHEN 1 THEN '2024-01-02' END, i / 8.0, i * 0.25,
    TIMESTAMP '2023-12-01 12:00:00.000001' + i FROM n;
* 90
COMPACT TABLE item;

# A dictionary's entry raises no error unless a selected row has it.
SELECT COUNT(*) FROM item WHERE id % 3 = 1 AND YEAR(CAST(code AS DATE)) = 2024;
= 30
SELECT COUNT(CASE WHEN code <> 'none' THEN TO_DATE(code) END) FROM item;
= 30
SELECT COUNT(TO_DATE(code)) FROM item;
! 22007

# Decimals without a precision, and quotients.
SELECT SUM(amount), SUM(amount * price), SUM(ROUND(price / 3, 1)), SUM(price / 100) FROM item;
= 511.875 | 7720.78125 | 342 | 10.2375
SELECT COUNT(*) FROM item WHERE price > amount * 6 / 3.0000001;
= 90
SELECT MAX(price / 7), MIN(-price / 7) FROM item;
= 3.2142857142857142857142857142857142857 | -3.2142857142857142857142857142857142857

# Times keep their nanoseconds.
SELECT TO_CHAR(seen, 'yyyy-MM'), COUNT(*), CAST(MAX(seen + INTERVAL '1' MONTH) AS VARCHAR) FROM item WHERE YEAR(seen) = 2024 GROUP BY 1 ORDER BY 1;
= 2024-01 | 31 | 2024-02-29 12:00:00.000001
= 2024-02 | 29 | 2024-03-29 12:00:00.000001

SELECT COUNT(*) FROM item WHERE seen > TIMESTAMP '2023-12-02 12:00:00' AND seen <= TIMESTAMP '2023-12-05 12:00:00';
= 3
SELECT CAST(CAST('2024-02-29T01:02:03.04' AS TIMESTAMP) AS VARCHAR);
= 2024-02-29 01:02:03.040
SELECT CAST('2023-02-29 01:02:03' AS TIMESTAMP);
! 22007
SELECT CAST(bucket AS VARCHAR), total FROM (SELECT DATE_TRUNC('MONTH', seen) AS bucket, COUNT(DISTINCT id) AS total FROM item GROUP BY 1) t ORDER BY 1;
= 2023-12-01 00:00:00.000 | 30
= 2024-01-01 00:00:00.000 | 31
= 2024-02-01 00:00:00.000 | 29

# Positions count characters, whether or not the text is ASCII.
SELECT SUBSTR('abcdefghijé😀k', 10, 3), SUBSTR('éé', 3), SUBSTRING('éé' FROM 3) || '.', REVERSE('aé😀bcdefghijk');
= jé😀 | NULL | . | kjihgfedcb😀éa
SELECT MAX(TRANSLATE(code, 'n', 'N')), MIN(TRANSLATE(code, '-2', '/3')), SUM(LENGTH(code || -id)) FROM item;
= NoNe | 3034/01/03 | 681

# A bound on a rank keeps peers, and drops the other rows before the sort.
SELECT COUNT(*), SUM(id) FROM (SELECT id, ROW_NUMBER() OVER (PARTITION BY code ORDER BY seen DESC) AS place FROM item) t WHERE place <= 2;
= 6 | 525
SELECT COUNT(*) FROM (SELECT DENSE_RANK() OVER (PARTITION BY code ORDER BY id / 30) AS place FROM item) t WHERE place < 3;
= 59

# The values of a key's first part are found by seeking, and a deleted one is gone.
SELECT DISTINCT shop FROM item ORDER BY shop;
= s0
= s1
= s2
DELETE FROM item WHERE shop = 's2';
* 30
SELECT COUNT(DISTINCT shop), MAX(UPPER(shop)) FROM item WHERE shop > 's';
= 2 | S1
