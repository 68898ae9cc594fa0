# History is written back-dated, so that every timestamp is known. Mode=phoenix shows them in GMT.
@ connect CurrentSCN=100
CREATE TABLE st_item (shop VARCHAR NOT NULL, id INTEGER NOT NULL, price INTEGER, note.body VARCHAR DEFAULT 'none',
  CONSTRAINT pk PRIMARY KEY (shop, id DESC)) SALT_BUCKETS = 3;
CREATE TABLE st_owned (owner VARCHAR NOT NULL, k INTEGER NOT NULL, v INTEGER, CONSTRAINT pk PRIMARY KEY (owner, k)) MULTI_TENANT = true;
@ connect CurrentSCN=1000
UPSERT INTO st_item VALUES ('a', 1, 10, 'first'), ('a', 2, 20, NULL), ('b', 1, 30, 'other');
UPSERT INTO st_owned VALUES ('x', 1, 1), ('y', 1, 2);
@ connect CurrentSCN=2000
UPSERT INTO st_item (shop, id, price) VALUES ('a', 1, 11);
DELETE FROM st_item WHERE shop = 'a' AND id = 2;
UPSERT INTO st_owned VALUES ('x', 1, 3);
@ connect CurrentSCN=3000
UPSERT INTO st_item (shop, id, body) VALUES ('a', 1, 'second');
UPSERT INTO st_item (shop, id, price) VALUES ('a', 2, 21);
@ connect Mode=phoenix
CREATE INDEX st_by_price ON st_item (price);
CREATE VIEW st_cheap AS SELECT * FROM st_item WHERE price < 11;
CREATE VIEW st_totals AS SELECT shop, SUM(price) total, (SELECT COUNT(*) FROM st_item) items FROM st_item GROUP BY shop;
CREATE VIEW st_then AS SELECT id, price FROM st_item FOR SYSTEM_TIME AS OF 1500 WHERE shop = 'a';

# AS OF takes in its own millisecond, however the time is written.
SELECT COUNT(*) FROM st_item FOR SYSTEM_TIME AS OF 999;
= 0
SELECT * FROM st_item FOR SYSTEM_TIME AS OF 1000;
= a | 2 | 20 | NULL
= a | 1 | 10 | first
= b | 1 | 30 | other
+ time: as of 1000
SELECT price FROM st_item FOR SYSTEM_TIME AS OF TIMESTAMP '1970-01-01 00:00:01.999' i WHERE i.shop = 'a' ORDER BY id;
= 10
= 20
+ REVERSE
SELECT price FROM st_item FOR SYSTEM_TIME AS OF '1970-01-01 02:00:02+02:00' WHERE shop = 'a';
= 11
SELECT SUM(price) FROM st_item FOR SYSTEM_TIME AS OF DATE '1970-01-01' + INTERVAL '3' SECOND;
= 62
SELECT SUM(price) FROM st_item FOR SYSTEM_TIME AS OF NOW() - INTERVAL '5' MINUTE;
= 62
SELECT id FROM st_item FOR SYSTEM_TIME AS OF 1000 WHERE price = 10;
= 1
- ST_BY_PRICE
SELECT * FROM st_item FOR SYSTEM_TIME AS OF NULL;
! 22023
SELECT * FROM st_item FOR SYSTEM_TIME AS OF TRUE;
! 42804
SELECT * FROM st_by_price FOR SYSTEM_TIME AS OF 1000;
! 42000

# A table meets its own past.
SELECT n.id, o.price, n.price FROM st_item n JOIN st_item FOR SYSTEM_TIME AS OF 1000 o USING (shop, id)
  WHERE o.price <> n.price ORDER BY n.id;
= 1 | 10 | 11
= 2 | 20 | 21
SELECT shop, id FROM st_item FOR SYSTEM_TIME AS OF 1000 o
  WHERE NOT EXISTS (SELECT 1 FROM st_item FOR SYSTEM_TIME AS OF 2000 n WHERE n.shop = o.shop AND n.id = o.id);
= a | 2

# Views.
SELECT id, price FROM st_cheap FOR SYSTEM_TIME AS OF 1000;
= 1 | 10
SELECT * FROM st_totals FOR SYSTEM_TIME AS OF 2000 ORDER BY shop;
= a | 11 | 2
= b | 30 | 2
SELECT * FROM st_then FOR SYSTEM_TIME AS OF 3000 ORDER BY id;
= 1 | 10
= 2 | 20
SELECT price, CAST(_VALID_TO AS BIGINT) FROM st_cheap FOR SYSTEM_TIME ALL;
= 10 | 2000
SELECT * FROM st_totals FOR SYSTEM_TIME ALL;
! 42000

# Versions. A delete ends one, and the row starts again without its cells.
SELECT *, CAST(_VALID_FROM AS BIGINT), CAST(_VALID_TO AS BIGINT) FROM st_item FOR SYSTEM_TIME ALL ORDER BY shop, id, _VALID_FROM;
= a | 1 | 10 | first | 1000 | 2000
= a | 1 | 11 | first | 2000 | 3000
= a | 1 | 11 | second | 3000 | NULL
= a | 2 | 20 | NULL | 1000 | 2000
= a | 2 | 21 | none | 3000 | NULL
= b | 1 | 30 | other | 1000 | NULL
SELECT price FROM st_item FOR SYSTEM_TIME ALL WHERE shop = 'a' AND id = 2 ORDER BY price DESC;
= 21
= 20
+ POINT
SELECT price FROM st_item FOR SYSTEM_TIME BETWEEN 2000 AND 3000 WHERE shop = 'a' ORDER BY 1;
= 11
= 11
= 21
SELECT price FROM st_item FOR SYSTEM_TIME FROM 2000 TO 3000 WHERE shop = 'a';
= 11
SELECT COUNT(*) FROM st_item FOR SYSTEM_TIME BETWEEN 3000 AND 1000;
= 0
SELECT n.id, COUNT(*) FROM st_item n JOIN st_item FOR SYSTEM_TIME ALL v USING (shop, id) WHERE n.price = 11 GROUP BY n.id;
= 1 | 3
SELECT id, ROW_NUMBER() OVER (PARTITION BY shop, id ORDER BY _VALID_FROM DESC) FROM st_item FOR SYSTEM_TIME ALL
  WHERE shop = 'a' AND id = 2 ORDER BY price;
= 2 | 2
= 2 | 1
SELECT _VALID_FROM FROM st_item;
! 42S22

# Timestamps of cells and rows.
SELECT id, CAST(WRITETIME(price) AS BIGINT), CAST(WRITETIME(note.body) AS BIGINT), CAST(WRITETIME(id) AS BIGINT), PHOENIX_ROW_TIMESTAMP()
  FROM st_item WHERE shop = 'a';
= 2 | 3000 | NULL | 3000 | 1970-01-01 00:00:03.000
= 1 | 2000 | 3000 | 3000 | 1970-01-01 00:00:03.000
SELECT CAST(WRITETIME(price) AS BIGINT) FROM st_item WHERE price = 11;
= 2000
SELECT id, CAST(WRITETIME(body) AS BIGINT) FROM st_item FOR SYSTEM_TIME AS OF 1999 WHERE shop = 'a';
= 2 | NULL
= 1 | 1000
SELECT CAST(WRITETIME(price) AS BIGINT), COUNT(*) FROM st_item FOR SYSTEM_TIME ALL GROUP BY WRITETIME(price) ORDER BY 1;
= 1000 | 3
= 2000 | 2
= 3000 | 1

# Uncommitted writes have no timestamp yet, and are no part of the past.
UPDATE st_item SET price = 12 WHERE WRITETIME(price) = TIMESTAMP '1970-01-01 00:00:02';
* 1
SELECT price, WRITETIME(price), CAST(WRITETIME(body) AS BIGINT), PHOENIX_ROW_TIMESTAMP() FROM st_item WHERE shop = 'a' AND id = 1;
= 12 | NULL | 3000 | NULL
SELECT id FROM st_item WHERE WRITETIME(body) > TIMESTAMP '1970-01-01 00:00:02';
= 1
SELECT MAX(price) FROM st_item FOR SYSTEM_TIME ALL WHERE shop = 'a' AND id = 1;
= 11
DELETE FROM st_item WHERE PHOENIX_ROW_TIMESTAMP() < TIMESTAMP '1970-01-01 00:00:02';
* 1
SELECT COUNT(*) FROM st_item FOR SYSTEM_TIME AS OF NOW();
= 3
ROLLBACK;

# A connection sees nothing past its CurrentSCN, and a tenant nothing of another.
@ connect CurrentSCN=2001 Mode=phoenix
SELECT SUM(price) FROM st_item FOR SYSTEM_TIME AS OF NOW();
= 41
SELECT SUM(price) FROM st_item FOR SYSTEM_TIME AS OF 1000;
= 60
SELECT price, CAST(_VALID_TO AS BIGINT) FROM st_item FOR SYSTEM_TIME ALL WHERE shop = 'a' ORDER BY price;
= 10 | 2000
= 11 | NULL
= 20 | 2000
@ connect TenantId=x Mode=phoenix
SELECT * FROM st_owned FOR SYSTEM_TIME AS OF 1000;
= 1 | 1
SELECT v, CAST(WRITETIME(v) AS BIGINT) FROM st_owned FOR SYSTEM_TIME ALL ORDER BY v;
= 1 | 1000
= 3 | 2000

# Transactions at a time.
@ connect
BEGIN READ ONLY AS OF SYSTEM TIME 2000;
SELECT SUM(price) FROM st_item;
= 41
SELECT SUM(price) FROM st_item FOR SYSTEM_TIME AS OF 1000;
= 60
DELETE FROM st_item;
! 25006
SET TRANSACTION AS OF 1000;
! 25000
COMMIT;
START TRANSACTION AS OF TIMESTAMP 1000, ISOLATION LEVEL SERIALIZABLE;
SELECT id FROM st_item WHERE price = 20;
= 2
ROLLBACK;
BEGIN READ WRITE AS OF 1000;
! 42000
SET TRANSACTION READ ONLY AS OF 1000;
SELECT SUM(price) FROM st_item;
= 60
SELECT SUM(price) FROM st_item;
= 62

# The past as the source of writes, across ALTER and TRUNCATE.
UPDATE st_item n SET price = (SELECT price FROM st_item FOR SYSTEM_TIME AS OF 1000 o WHERE o.shop = n.shop AND o.id = n.id);
SELECT SUM(price) FROM st_item;
= 60
ALTER TABLE st_item DROP COLUMN body;
ALTER TABLE st_item ADD stock INTEGER;
SELECT * FROM st_item FOR SYSTEM_TIME AS OF 1000 WHERE shop = 'b';
= b | 1 | 30 | other
SELECT stock FROM st_item FOR SYSTEM_TIME AS OF 1000;
! 42S22
@ mark full
TRUNCATE TABLE st_item;
@ mark empty
SELECT COUNT(*) FROM st_item FOR SYSTEM_TIME AS OF ${empty};
= 0
SELECT COUNT(*) FROM st_item FOR SYSTEM_TIME AS OF ${full};
= 3
MERGE INTO st_item n USING st_item FOR SYSTEM_TIME AS OF 2000 o ON n.shop = o.shop AND n.id = o.id
  WHEN NOT MATCHED AND o.shop = 'b' THEN INSERT (shop, id, price) VALUES (o.shop, o.id, o.price + 1);
* 1
UPSERT INTO st_item (shop, id, stock) SELECT shop, id, LENGTH(body) FROM st_item FOR SYSTEM_TIME AS OF 3000 WHERE price = 11;
* 1
SELECT * FROM st_item;
= a | 1 | NULL | 6
= b | 1 | 31 | NULL
SELECT price, _VALID_TO IS NULL FROM st_item FOR SYSTEM_TIME ALL WHERE shop = 'b' ORDER BY _VALID_FROM;
= 30 | false
= 30 | false
= 31 | true
SELECT COUNT(*) FROM st_item FOR SYSTEM_TIME BETWEEN ${full} AND ${full};
= 3
@ mark refilled
DELETE FROM st_item;
FLASHBACK TABLE st_item TO BEFORE DROP;
SELECT price, _VALID_TO IS NULL FROM st_item FOR SYSTEM_TIME ALL WHERE shop = 'b' ORDER BY _VALID_FROM;
= 30 | false
= 30 | false
= 31 | false
= 30 | true
SELECT price FROM st_item FOR SYSTEM_TIME BETWEEN ${refilled} AND ${refilled} WHERE shop = 'b';
= 31
SELECT price FROM st_item FOR SYSTEM_TIME AS OF ${refilled} WHERE shop = 'b';
= 31

# ALL gives what retention keeps, compacted or not. A period is whole, or refused.
@ connect CurrentSCN=1000
CREATE TABLE st_three (k INTEGER PRIMARY KEY, v INTEGER, w INTEGER) VERSIONS = 3, HISTORY = '0 seconds';
UPSERT INTO st_three VALUES (1, 1, 7);
@ connect CurrentSCN=2000
UPSERT INTO st_three (k, v) VALUES (1, 2);
@ connect CurrentSCN=3000
UPSERT INTO st_three (k, v) VALUES (1, 3);
@ connect CurrentSCN=4000
UPSERT INTO st_three (k, v) VALUES (1, 4);
@ connect
SELECT v, w FROM st_three FOR SYSTEM_TIME ALL;
= 2 | 7
= 3 | 7
= 4 | 7
COMPACT TABLE st_three;
SELECT v, w FROM st_three FOR SYSTEM_TIME ALL;
= 2 | 7
= 3 | 7
= 4 | 7
SELECT v FROM st_three FOR SYSTEM_TIME BETWEEN 2000 AND 3000;
= 2
= 3
SELECT v FROM st_three FOR SYSTEM_TIME BETWEEN 1999 AND 3000;
! 72000
SELECT v FROM st_three FOR SYSTEM_TIME AS OF 1999;
! 72000
ALTER TABLE st_three SET VERSIONS = 10, HISTORY = '1 day';
SELECT MIN(v) FROM st_three FOR SYSTEM_TIME ALL;
= 2
