# Options by table and by family. What is set for the table holds for every family, but for TTL.
CREATE TABLE page (url VARCHAR PRIMARY KEY, body.html VARCHAR, hits.n BIGINT)
  HISTORY='2 days', body.VERSIONS=3, hits.TTL='1 hour', TTL=86400;
SHOW CREATE TABLE page;
= CREATE TABLE PAGE (URL VARCHAR NOT NULL, BODY.HTML VARCHAR, HITS.N BIGINT, PRIMARY KEY (URL)) BODY.VERSIONS=3, HISTORY='2 days', HITS.TTL=3600, TTL=86400
SELECT history, versions, keep_deleted_cells, ttl FROM information_schema.tables WHERE table_name = 'PAGE';
= 2 days | 1 | false | 86400
SELECT ttl FROM system.catalog WHERE table_name = 'PAGE' AND table_type = 'u';
= 86400
ALTER TABLE page SET HISTORY=FOREVER, hits.HISTORY='5 minutes', TTL=NONE, body.KEEP_DELETED_CELLS=true;
SELECT column_family, history, versions, keep_deleted_cells, ttl
  FROM information_schema.column_families WHERE table_name = 'PAGE' ORDER BY 1;
= BODY | FOREVER | 3 | true | NULL
= HITS | 5 minutes | 1 | false | 3600

# A family with a TTL of its own can be neither indexed nor required.
CREATE INDEX by_hits ON page (n);
! 42000
CREATE INDEX by_html ON page (html) INCLUDE (n);
! 42000
CREATE INDEX by_html ON page (html) WHERE n > 0;
! 42000
ALTER TABLE page ALTER COLUMN n SET NOT NULL;
! 42000
CREATE TABLE strict (k INTEGER PRIMARY KEY, a.v INTEGER UNIQUE) a.TTL=5;
! 42000
CREATE INDEX by_html ON page (html);
ALTER TABLE page SET body.TTL=60;
! 42000
ALTER TABLE page SET VERSIONS=2, HISTORY='1 hour', KEEP_DELETED_CELLS=false, hits.TTL=FOREVER;
SHOW CREATE TABLE page;
= CREATE TABLE PAGE (URL VARCHAR NOT NULL, BODY.HTML VARCHAR, HITS.N BIGINT, PRIMARY KEY (URL)) VERSIONS=2

ALTER TABLE page SET TTL=0;
! 42000
ALTER TABLE page SET TTL=-5;
! 42000
ALTER TABLE page SET TTL='soon';
! 42000
ALTER TABLE page SET nobody.TTL=5;
! 42000
CREATE INDEX short_lived ON page (n) TTL=5;
! 42000
CREATE VIEW fresh AS SELECT * FROM page WHERE n > 0 TTL=5;
! 42000

# Writes dated in 1970 have long expired, and can be read at their own time.
CREATE TABLE token (
  id INTEGER PRIMARY KEY, code VARCHAR UNIQUE, uses INTEGER DEFAULT 0, seen.ip VARCHAR)
  TTL=10, seen.TTL=2, SALT_BUCKETS=2;
@ connect CurrentSCN=100000
UPSERT INTO token VALUES (1, 'a', 5, 'x'), (2, 'b', 5, 'y'), (3, 'c', 5, 'z');
@ connect CurrentSCN=109000
UPSERT INTO token (id, uses) VALUES (1, 6);
@ connect CurrentSCN=110000
UPSERT INTO token (id, ip) VALUES (2, 'w');
@ connect CurrentSCN=102000
SELECT id, ip FROM token ORDER BY id;
= 1 | x
= 2 | y
= 3 | z
@ connect CurrentSCN=102001
SELECT COUNT(*), COUNT(ip) FROM token;
= 3 | 0
@ connect CurrentSCN=110001
SELECT * FROM token ORDER BY id;
= 1 | a | 6 | NULL
= 2 | NULL | 0 | w
@ connect
SELECT COUNT(*) FROM token;
= 0
INSERT INTO token (id, code) VALUES (3, 'a');
UPSERT INTO token (id, uses) VALUES (1, 1) ON DUPLICATE KEY UPDATE uses = uses + 100;
UPDATE token SET uses = 9 WHERE id = 2;
* 0
COMPACT TABLE token;
SELECT * FROM token ORDER BY id;
= 1 | NULL | 1 | NULL
= 3 | a | 0 | NULL
SELECT id FROM token WHERE code = 'a';
= 3
@ connect CurrentSCN=102001
SELECT COUNT(*) FROM token WHERE ip IS NULL;
= 3
@ connect

# A new TTL reaches the rows and index entries that are there, and taking it away brings none back.
CREATE TABLE sample (
  host VARCHAR NOT NULL, taken DATE NOT NULL, cpu INTEGER, note VARCHAR,
  CONSTRAINT pk PRIMARY KEY (host, taken ROW_TIMESTAMP));
CREATE UNIQUE INDEX by_cpu ON sample (cpu);
UPSERT INTO sample VALUES ('old', '2001-01-01', 1, 'gone'), ('future', '2999-01-01', 2, 'kept');
ALTER TABLE sample SET TTL='1 day';
SELECT /*+ INDEX(sample by_cpu) */ host FROM sample WHERE cpu > 0;
= future
INSERT INTO sample (host, cpu) VALUES ('now', 1);
UPSERT INTO sample VALUES ('late', '2002-01-01', 1, 'born expired');
INSERT INTO sample (host, cpu) VALUES ('twin', 1);
! 23505
ALTER TABLE sample SET TTL=FOREVER;
UPSERT INTO sample (host, taken, cpu) VALUES ('old', '2001-01-01', 3);
SELECT host, cpu, note FROM sample ORDER BY cpu;
= now | 1 | NULL
= future | 2 | kept
= old | 3 | NULL
ALTER TABLE sample SET HISTORY='0 seconds';
DELETE FROM sample WHERE host = 'future';
COMPACT TABLE sample;
SELECT /*+ INDEX(sample by_cpu) */ host FROM sample WHERE cpu > 0 ORDER BY cpu;
= now
= old
SELECT host, note FROM sample FOR SYSTEM_TIME AS OF DATE '2500-01-01' ORDER BY host;
= now | NULL
= old | NULL

# Undeclared cells live as long as their row, and under their family's TTL.
CREATE TABLE cart (id INTEGER PRIMARY KEY, owner VARCHAR, hint.shown VARCHAR) TTL=10, hint.TTL=2;
@ connect CurrentSCN=100000
UPSERT INTO cart (id, apples INTEGER, hint.tip VARCHAR) VALUES (1, 3, 'a'), (2, 4, 'b');
@ connect CurrentSCN=109000
UPSERT INTO cart (id, owner) VALUES (1, 'ida');
@ connect CurrentSCN=111000
UPSERT INTO cart (id, owner) VALUES (2, 'jon');
@ connect CurrentSCN=115000
SELECT id, apples, tip FROM cart (apples INTEGER, hint.tip VARCHAR) ORDER BY id;
= 1 | 3 | NULL
= 2 | NULL | NULL
@ connect
ALTER TABLE cart SET HISTORY='0 seconds';
COMPACT TABLE cart;
UPSERT INTO cart (id) VALUES (1);
SELECT id, apples FROM cart (apples INTEGER);
= 1 | NULL
