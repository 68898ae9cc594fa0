# One row for each row that a commit changed, in commit order.
CREATE TABLE stock (item VARCHAR NOT NULL, bin INTEGER NOT NULL, n INTEGER DEFAULT 0, note.remark VARCHAR,
  PRIMARY KEY (item, bin DESC)) SALT_BUCKETS=4;
CREATE TABLE checkpoint (id INTEGER PRIMARY KEY, pos BIGINT);
UPSERT INTO stock VALUES ('nut', 2, 5, 'new'), ('bolt', 1, 7, NULL), ('nut', 2, 6, 'new');
UPSERT INTO stock (item, bin) VALUES ('axle', 1);
UPDATE stock SET n = n - 1 WHERE item = 'nut';
UPSERT INTO stock (item, bin, n) VALUES ('bolt', 1, 7);
DELETE FROM stock WHERE item = 'bolt';
DELETE FROM stock WHERE item = 'none' AND bin = 1;
SELECT _operation, item, bin, old_n, old_remark, new_n, note.new_remark FROM TABLE(CHANGES('stock'));
= INSERT | nut | 2 | NULL | NULL | 6 | new
= INSERT | bolt | 1 | NULL | NULL | 7 | NULL
= INSERT | axle | 1 | NULL | NULL | 0 | NULL
= UPDATE | nut | 2 | 6 | new | 5 | new
= UPDATE | bolt | 1 | 7 | NULL | 7 | NULL
= DELETE | bolt | 1 | 7 | NULL | NULL | NULL
SELECT COUNT(*), COUNT(DISTINCT _position), COUNT(DISTINCT _commit) FROM TABLE(CHANGES('stock', NULL));
= 6 | 6 | 5
SELECT item FROM TABLE(CHANGES('stock', 0)) ORDER BY _position LIMIT 2;
= nut
= bolt
+ CHANGE FEED OVER STOCK
- SORT
- TOP
SELECT item FROM TABLE(CHANGES('stock', 0)) ORDER BY _position DESC LIMIT 1;
= bolt
SELECT c._operation, s.n FROM stock s JOIN TABLE(CHANGES('stock')) c USING (item, bin) WHERE item = 'nut' ORDER BY _position;
= INSERT | 5
= UPDATE | 5

# It resumes in the middle of a commit, from a time, and from now.
UPSERT INTO checkpoint SELECT 1, _position FROM TABLE(CHANGES('stock')) LIMIT 1;
COMPACT TABLE stock;
SELECT item FROM TABLE(CHANGES('stock', (SELECT pos FROM checkpoint))) LIMIT 2;
= bolt
= axle
UPSERT INTO checkpoint VALUES (1, CHANGE_POSITION('stock'));
@ mark BEFORE
ALTER TABLE stock ADD price DECIMAL(5, 2) DEFAULT 1.5;
UPSERT INTO stock (item, bin, price) VALUES ('nut', 2, 2);
SELECT item, old_price, new_price FROM TABLE(CHANGES('stock', CAST((SELECT pos FROM checkpoint) AS VARCHAR)));
= nut | 1.50 | 2.00
SELECT COUNT(*) FROM TABLE(CHANGES('stock', NOW() - INTERVAL '1' HOUR)) WHERE _commit_time <= NOW() + INTERVAL '1' SECOND;
= 7
SELECT COUNT(*) FROM TABLE(CHANGES('stock', NOW() + INTERVAL '1' HOUR));
= 0

@ connect CurrentSCN=${BEFORE}
SELECT COUNT(*) FROM TABLE(CHANGES('stock'));
= 6
@ connect
SELECT item FROM TABLE(CHANGES('stock')) ORDER BY _commit, _position LIMIT 1;
= nut
- TOP

# A transaction's writes show once it commits, as their net effect.
BEGIN;
UPSERT INTO stock (item, bin) VALUES ('pin', 1), ('rod', 1);
DELETE FROM stock WHERE item = 'rod';
SELECT COUNT(*) FROM TABLE(CHANGES('stock')) WHERE item = 'pin';
= 0
COMMIT;
SELECT _operation, item FROM TABLE(CHANGES('stock')) WHERE item IN ('pin', 'rod');
= INSERT | pin

# FLASHBACK to a time shows as changes, TRUNCATE as one row, and undoing that cannot be followed.
UPSERT INTO checkpoint VALUES (1, CHANGE_POSITION('stock'));
FLASHBACK TABLE stock TO TIMESTAMP ${BEFORE};
SELECT _operation, item, new_price FROM TABLE(CHANGES('stock', (SELECT pos FROM checkpoint))) ORDER BY item;
= UPDATE | nut | 1.50
= DELETE | pin | NULL
UPSERT INTO checkpoint VALUES (1, CHANGE_POSITION('stock'));
TRUNCATE TABLE stock;
UPSERT INTO stock (item, bin) VALUES ('cog', 1);
SELECT _operation, item FROM TABLE(CHANGES('stock', (SELECT pos FROM checkpoint)));
= TRUNCATE | NULL
= INSERT | cog
SELECT COUNT(*) FROM TABLE(CHANGES('stock')) WHERE NOW() < DATE '2020-01-01';
= 0
DROP TABLE stock;
FLASHBACK TABLE stock TO BEFORE DROP;
SELECT COUNT(*) FROM TABLE(CHANGES('stock', (SELECT pos FROM checkpoint)));
= 2
UPSERT INTO checkpoint VALUES (1, CHANGE_POSITION('stock'));
TRUNCATE TABLE stock;
FLASHBACK TABLE stock TO BEFORE DROP;
SELECT COUNT(*) FROM TABLE(CHANGES('stock', (SELECT pos FROM checkpoint)));
! 72000
UPSERT INTO checkpoint VALUES (1, CHANGE_POSITION('stock'));
DELETE FROM stock;
SELECT _operation, item FROM TABLE(CHANGES('stock', (SELECT pos FROM checkpoint)));
= DELETE | cog
DROP TABLE stock;
CREATE TABLE stock (item VARCHAR PRIMARY KEY) HISTORY='0 seconds';
SELECT COUNT(*) FROM TABLE(CHANGES('stock', (SELECT pos FROM checkpoint)));
! 72000

# Past the HISTORY, only a reader who would miss something is refused.
UPSERT INTO stock VALUES ('a');
UPSERT INTO checkpoint SELECT 1, _position FROM TABLE(CHANGES('stock'));
COMPACT TABLE stock;
SELECT COUNT(*) FROM TABLE(CHANGES('stock'));
! 72000
SELECT COUNT(*) FROM TABLE(CHANGES('stock', (SELECT pos FROM checkpoint)));
= 0

# A key column makes way for a column of the feed.
CREATE TABLE clash (old_v INTEGER PRIMARY KEY, v VARCHAR);
UPSERT INTO clash (old_v, v, heap BIGINT) VALUES (1, 'a', 5);
UPSERT INTO clash (old_v, heap BIGINT) VALUES (1, 6);
CREATE VIEW clashes AS SELECT _operation, key_old_v, old_v FROM TABLE(CHANGES('clash'));
SELECT * FROM clashes;
= INSERT | 1 | NULL
= UPDATE | 1 | a

SELECT * FROM TABLE(CHANGES('nothing'));
! 42S02
SELECT * FROM TABLE(CHANGES('stock', -1));
! 22023
SELECT * FROM TABLE(CHANGES('stock', 9223372036854775807));
! 22023
SELECT * FROM TABLE(CHANGES('stock', TRUE));
! 42804
SELECT * FROM TABLE(CHANGES('system.catalog'));
! 42000

# A tenant sees its own rows, and a view the rows that enter and leave it.
CREATE TABLE job (org CHAR(4) NOT NULL, id INTEGER NOT NULL, state VARCHAR, PRIMARY KEY (org, id)) MULTI_TENANT=true;
CREATE CDC job_events ON job INCLUDE (CHANGE);
UPSERT INTO job VALUES ('ea', 1, 'open'), ('east', 1, 'open');
@ connect TenantId=ea
CREATE VIEW open_job (owner VARCHAR) AS SELECT * FROM job WHERE state = 'open';
UPSERT INTO open_job (id, owner) VALUES (1, 'kim');
UPDATE job SET state = 'done';
UPDATE job SET state = 'gone';
SELECT _operation, id, old_owner, new_owner FROM TABLE(CHANGES('open_job'));
= INSERT | 1 | NULL | NULL
= UPDATE | 1 | NULL | kim
= DELETE | 1 | kim | NULL
@ connect TenantId=east
SELECT id, "CDC JSON" FROM job_events;
= 1 | {"event_type":"upsert","change_image":{"STATE":"open"}}
@ connect
TRUNCATE TABLE job;
@ connect TenantId=east
SELECT _operation, id, new_state FROM TABLE(CHANGES('job'));
= INSERT | 1 | open
= TRUNCATE | NULL | NULL
@ connect

# Phoenix's CDC objects.
CREATE TABLE shop.sale (id INTEGER PRIMARY KEY, total DECIMAL(5, 2), extra.receipt VARBINARY, paid BOOLEAN);
UPSERT INTO shop.sale (id) VALUES (9);
CREATE CDC sales ON shop.sale INCLUDE (PRE, POST);
CREATE CDC IF NOT EXISTS sales ON shop.sale;
CREATE CDC sales ON shop.sale;
! 42S01
CREATE CDC other ON shop.sale INCLUDE (LATER);
! 42000
UPSERT INTO shop.sale VALUES (1, 2.5, X'0102', TRUE);
UPSERT INTO shop.sale (id, paid) VALUES (1, NULL);
DELETE FROM shop.sale WHERE id = 1;
SELECT id, "CDC JSON" FROM shop.sales;
= 1 | {"event_type":"upsert","pre_image":{},"post_image":{"TOTAL":2.50,"EXTRA.RECEIPT":"AQI=","PAID":true}}
= 1 | {"event_type":"upsert","pre_image":{"TOTAL":2.50,"EXTRA.RECEIPT":"AQI=","PAID":true},"post_image":{"TOTAL":2.50,"EXTRA.RECEIPT":"AQI=","PAID":null}}
= 1 | {"event_type":"delete","pre_image":{"TOTAL":2.50,"EXTRA.RECEIPT":"AQI="}}
SELECT /*+ CDC_INCLUDE(CHANGE) */ "CDC JSON" FROM shop.sales
WHERE PARTITION_ID() IN (SELECT DISTINCT PARTITION_ID() FROM shop.sales)
  AND PHOENIX_ROW_TIMESTAMP() >= DATE '2020-01-01' AND PHOENIX_ROW_TIMESTAMP() < NOW() + 1
ORDER BY PARTITION_ID(), PHOENIX_ROW_TIMESTAMP(), _position LIMIT 2 OFFSET 1;
= {"event_type":"upsert","change_image":{"PAID":null}}
= {"event_type":"delete"}
SELECT table_type FROM system.catalog WHERE table_name = 'SALES' AND table_type IS NOT NULL;
= c
ALTER TABLE shop.sale RENAME TO sold;
SHOW CREATE TABLE shop.sales;
= CREATE CDC SALES ON SHOP.SOLD INCLUDE (PRE, POST)
DELETE FROM shop.sales;
! 42809
DROP VIEW shop.sales;
! 42809

# Older changes are left out, unless a lower bound asks for them.
ALTER TABLE shop.sold SET HISTORY='0 seconds';
SELECT COUNT(*) FROM shop.sales;
= 0
SELECT COUNT(*) FROM shop.sales WHERE PHOENIX_ROW_TIMESTAMP() >= DATE '2020-01-01';
! 72000
SELECT COUNT(*) FROM shop.sales WHERE PHOENIX_ROW_TIMESTAMP() >= NOW() + 1;
= 0
DROP CDC sales ON shop.sold;
DROP CDC sales ON shop.sold;
! 42S02
CREATE CDC sales ON shop.sold;
DROP TABLE shop.sold;
SELECT * FROM shop.sales;
! 42S02

# MERGE takes a feed as its source.
CREATE TABLE origin (k INTEGER PRIMARY KEY, v INTEGER);
CREATE TABLE replica (k INTEGER PRIMARY KEY, v INTEGER);
UPSERT INTO origin VALUES (1, 10), (2, 20);
MERGE INTO replica USING TABLE(CHANGES('origin')) c ON replica.k = c.k
  WHEN NOT MATCHED THEN INSERT VALUES (c.k, c.new_v);
* 2
SELECT * FROM replica ORDER BY k;
= 1 | 10
= 2 | 20
