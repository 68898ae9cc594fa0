CREATE TABLE page (url VARCHAR PRIMARY KEY, size INTEGER, link.home VARCHAR) VERSIONS=5;
@ connect CurrentSCN=4
UPSERT INTO page (url, size, link."cnn.com" VARCHAR) VALUES ('a', 120, 'm');
@ connect CurrentSCN=15
UPSERT INTO page (url, link."cnn.com" VARCHAR, link."bbc.uk" VARCHAR) VALUES ('a', 'y', 'news');
UPSERT INTO page (url, link.home, ratio DECIMAL(4,2)) VALUES ('b', 'up', 1.5);
@ connect

SELECT * FROM TABLE(CELLS('page')) ORDER BY url, family, qualifier, timestamp DESC;
= a | 0 | SIZE | 4 | 120
= a | 0 | _0 | 15 | x
= a | 0 | _0 | 4 | x
= a | LINK | bbc.uk | 15 | news
= a | LINK | cnn.com | 15 | y
= a | LINK | cnn.com | 4 | m
= b | 0 | RATIO | 15 | 1.50
= b | 0 | _0 | 15 | x
= b | LINK | HOME | 15 | up
SELECT DISTINCT c.qualifier FROM TABLE(CELLS('page')) c WHERE c.family = 'LINK' ORDER BY 1;
= HOME
= bbc.uk
= cnn.com
SELECT CAST(value AS INTEGER) + 1, value_type, ENCODE(value_bytes, 'HEX') FROM TABLE(CELLS('page')) WHERE qualifier = 'SIZE';
= 121 | INTEGER | 80000078
SELECT value FROM TABLE(CELLS('page')) WHERE url = 'a' AND family = 'LINK' AND qualifier LIKE 'c%' AND timestamp <= 10;
= m
SELECT url FROM TABLE(CELLS('page')) WHERE qualifier IN ('HOME', 'SIZE') ORDER BY url DESC;
= b
= a
SELECT COUNT(*) FROM TABLE(CELLS('page')) WHERE REGEXP_LIKE(qualifier, '.*[.](com|uk)');
= 3
SELECT DISTINCT qualifier FROM TABLE(CELLS('page')) WHERE REGEXP_LIKE(qualifier, '^cnn\.x?com');
+ SKIP SCAN OVER CELLS OF PAGE
+ keys: QUALIFIER LIKE 'cnn.%'
= cnn.com
SELECT COUNT(*) FROM TABLE(CELLS('page')) WHERE REGEXP_LIKE(qualifier, 'bbc.*|HOME') OR REGEXP_LIKE(qualifier, '_0');
= 5
SELECT p.size, c.value FROM page p JOIN TABLE(CELLS('page')) c ON c.url = p.url WHERE c.qualifier = 'bbc.uk';
= 120 | news

# No index has cells, and a transaction's writes are no cells yet.
CREATE INDEX by_size ON page (size);
BEGIN;
UPSERT INTO page (url) VALUES ('c');
SELECT /*+ INDEX(page by_size) */ COUNT(DISTINCT url) FROM TABLE(CELLS('page'));
- BY_SIZE
= 2
ROLLBACK;
SELECT * FROM TABLE(CELLS('by_size'));
! 42000
SELECT * FROM TABLE(CELLS('page', 1));
! 42000
SELECT * FROM TABLE(CELLS('nothing'));
! 42S02

SELECT value FROM TABLE(CELLS('page')) FOR SYSTEM_TIME AS OF 10 WHERE family = 'LINK';
= m
@ connect CurrentSCN=15
SELECT value FROM TABLE(CELLS('page')) WHERE family = 'LINK';
= m
@ connect CurrentSCN=2
SELECT value FROM TABLE(CELLS('page'));
@ connect

# A view keeps the schema that its author had.
CREATE TABLE web.hit (timestamp BIGINT PRIMARY KEY, value INTEGER);
UPSERT INTO web.hit VALUES (7, 8);
USE web;
CREATE VIEW hit_cells AS SELECT key_timestamp, value FROM TABLE(CELLS('hit')) WHERE qualifier = 'VALUE';
USE DEFAULT;
SELECT * FROM web.hit_cells;
= 7 | 8
DROP TABLE web.hit;
! 2BP01

CREATE TABLE memo (owner VARCHAR NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (owner, id)) MULTI_TENANT=true;
UPSERT INTO memo (owner, id, secret VARCHAR) VALUES ('ann', 1, 'hers'), ('bob', 1, 'his');
@ connect TenantId=ann
SELECT id, qualifier, value FROM TABLE(CELLS('memo')) ORDER BY qualifier;
= 1 | SECRET | hers
= 1 | _0 | x
@ connect

# A row's cells are paged through by family and qualifier together.
CREATE TABLE paged (k INTEGER PRIMARY KEY, a.x INTEGER, ab.x INTEGER, b.x INTEGER);
UPSERT INTO paged (k, a.p INTEGER, a.q INTEGER, ab.p INTEGER, ab.q INTEGER, b.p INTEGER) VALUES (1, 1, 2, 3, 4, 5);
SELECT value FROM TABLE(CELLS('paged')) WHERE k = 1 AND (family, qualifier) > ('A', 'P') AND qualifier < 'Z' ORDER BY family, qualifier LIMIT 2;
= 2
= 3
SELECT value FROM TABLE(CELLS('paged')) WHERE (family, qualifier) BETWEEN ('AB', 'Q') AND ('B', 'P') ORDER BY 1;
= 4
= 5
SELECT value FROM TABLE(CELLS('paged')) WHERE (family, qualifier) IN (('A', 'Q'), ('AB', 'P')) OR (family = 'B' AND qualifier LIKE 'P%') ORDER BY 1;
= 2
= 3
= 5
SELECT value FROM TABLE(CELLS('paged')) WHERE family > 'A' AND qualifier = 'P' ORDER BY 1;
= 3
= 5

# A version that was deleted in its own millisecond counts among the VERSIONS. Otherwise that
# delete would bring back a version that compaction may have dropped.
CREATE TABLE brief (k INTEGER PRIMARY KEY, v INTEGER) VERSIONS=2, KEEP_DELETED_CELLS=true;
@ connect CurrentSCN=1
UPSERT INTO brief VALUES (1, 1);
@ connect CurrentSCN=2
UPSERT INTO brief VALUES (1, 2);
@ connect CurrentSCN=3
UPSERT INTO brief VALUES (1, 3);
DELETE FROM brief WHERE k = 1;
@ connect
ALTER TABLE brief SET HISTORY='0 seconds';
@ connect CurrentSCN=3
SELECT value FROM TABLE(CELLS('brief')) WHERE qualifier = 'V' ORDER BY 1;
= 2
