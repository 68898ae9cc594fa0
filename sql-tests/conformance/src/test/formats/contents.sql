# What the fixture of a format holds. FixtureMaker says what each @ line does.
# The clock starts in 2020, and moves a second with each statement.

CREATE TABLE numbers (n INTEGER PRIMARY KEY) HISTORY='0 seconds';
UPSERT INTO numbers WITH RECURSIVE up (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < 699) SELECT n FROM up;

# Every type, with ordinary values, its extremes and NULL.
CREATE TABLE every_type (
  id INTEGER PRIMARY KEY, yes BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INTEGER, i64 BIGINT, f32 FLOAT, f64 DOUBLE,
  cents DECIMAL(9,2), wide DECIMAL(38,10), free DECIMAL, fixed CHAR(4), words VARCHAR(40), pad BINARY(3),
  bytes VARBINARY, coded VARBINARY_ENCODED, d DATE, t TIME, ts TIMESTAMP, doc JSON, uid UUID,
  list.ints INTEGER ARRAY, list.texts VARCHAR ARRAY, list.times TIMESTAMP ARRAY,
  u.u8 UNSIGNED_TINYINT, u.u16 UNSIGNED_SMALLINT, u.u32 UNSIGNED_INT, u.u64 UNSIGNED_LONG, u.uf UNSIGNED_FLOAT,
  u.udb UNSIGNED_DOUBLE, u.ud UNSIGNED_DATE, u.ut UNSIGNED_TIME, u.uts UNSIGNED_TIMESTAMP) HISTORY=FOREVER;
UPSERT INTO every_type VALUES (
  1, TRUE, 7, 300, 70000, 5000000000, 1.5, 2.25, 19.99, 12345678901234567890.0123456789, 0.001, 'ab', 'Cádiz 𝄞', X'0102',
  X'00ff00', X'0001', '2019-03-01', '1970-01-01 08:30:00', '2019-03-01 08:30:00.123456789', '{"a": [1, null]}',
  '123e4567-e89b-12d3-a456-426614174000', ARRAY[1, NULL, 3], ARRAY['', 'b'], ARRAY[TIMESTAMP '2019-01-01 00:00:00.5'],
  1, 2, 3, 4, 0.5, 0.25, '2019-03-02', '1970-01-01 09:00:00', '2019-03-02 09:00:00.000000001');
UPSERT INTO every_type (id, yes, i8, i16, i32, i64, f32, f64, cents, wide, free, fixed, words, bytes, d, ts, ints) VALUES
  (2, FALSE, -128, -32768, -2147483648, -9223372036854775808, -3.4E38, -1.7E308, -9999999.99, -0.0000000001, -1E30, '', '', X'', '0001-01-01', '1969-12-31 23:59:59.999999999', ARRAY[]),
  (3, NULL, 127, 32767, 2147483647, 9223372036854775807, 1.0E-37, 4.9E-324, 9999999.99, 0, 0, 'wxyz', ' x ', X'00', '9999-12-31', '9999-12-31 23:59:59', ARRAY[0]);
UPSERT INTO every_type (id) VALUES (4);

# Every kind of key part.
CREATE TABLE every_key (
  name VARCHAR, code CHAR(2) NOT NULL, n SMALLINT NOT NULL, amount DECIMAL, at TIMESTAMP NOT NULL, ratio DOUBLE NOT NULL,
  uid UUID NOT NULL, yes BOOLEAN NOT NULL, ints INTEGER ARRAY NOT NULL, bytes VARBINARY NOT NULL, v INTEGER,
  CONSTRAINT all_parts PRIMARY KEY (name DESC, code, n DESC, amount, at DESC, ratio, uid, yes, ints, bytes));
UPSERT INTO every_key VALUES
  (NULL, 'a', -1, NULL, '2019-01-01', -0.5, '00000000-0000-0000-0000-000000000001', TRUE, ARRAY[1, 2], X'00', 1),
  ('b', 'zz', 5, 1.50, '2019-01-01 00:00:00.000000001', 2, 'ffffffff-0000-0000-0000-000000000000', FALSE, ARRAY[], X'', 2),
  ('b', 'zz', 6, -3, '1960-01-01', 0, 'ffffffff-0000-0000-0000-000000000000', FALSE, ARRAY[7], X'ff00', 3);
CREATE TABLE salted (k VARCHAR PRIMARY KEY, v INTEGER) SALT_BUCKETS=4, DEFAULT_COLUMN_FAMILY='F', DURABILITY='SYNC_WAL', COMPRESSION='GZ';
UPSERT INTO salted SELECT 'key' || n, n FROM numbers WHERE n < 20;
CREATE IMMUTABLE TABLE presplit (k INTEGER PRIMARY KEY, v INTEGER) SPLIT ON (10, 20);
UPSERT INTO presplit SELECT n, -n FROM numbers WHERE n < 15;
CREATE TABLE keyless (line VARCHAR) TRANSACTIONAL=true;
INSERT INTO keyless VALUES ('same'), ('same');
CREATE TABLE dated (at TIMESTAMP PRIMARY KEY ROW_TIMESTAMP AT TIME ZONE 'Asia/Tokyo', v INTEGER) HISTORY=FOREVER;
UPSERT INTO dated VALUES ('2001-01-01 09:00:00', 1), ('2002-01-01 09:00:00', 2);

# Every form of page, in a table that splits as it grows.
CREATE TABLE pages (
  host VARCHAR NOT NULL, n INTEGER NOT NULL, steady BIGINT, runs INTEGER, scattered BIGINT, tenths DOUBLE, roots DOUBLE, at TIMESTAMP,
  few VARCHAR, many VARCHAR, text.short VARCHAR, text.long VARCHAR, text.huge VARCHAR, sparse INTEGER DEFAULT 42,
  PRIMARY KEY (host, n)) HISTORY=FOREVER;
UPSERT INTO pages SELECT
  'host' || (n / 250), n, 1000 + 60 * n, n / 50, MOD(n * n * 7919, 1009), CAST(MOD(n, 30) AS DOUBLE) / 10,
  CASE WHEN MOD(n, 20) = 0 THEN SQRT(n) END, TIMESTAMP '2019-01-01 00:00:00.000000007' + n,
  'colour' || MOD(n, 3), 'one of many kinds, number ' || MOD(n, 40), 'the disk of host ' || n || ' is slow again',
  REPEAT('line ' || n || ' says the same; ', 12), CASE WHEN n = 7 THEN REPEAT('very long ', 100000) END,
  CASE WHEN MOD(n, 100) = 0 THEN n END FROM numbers;

# Constraints, defaults, identities, sequences, schemas and a function.
CREATE SCHEMA empty;
CREATE SEQUENCE shop.ticket START WITH 1000 INCREMENT BY 10 CACHE 5;
CREATE SEQUENCE shop.wheel INCREMENT BY -1 MINVALUE 1 MAXVALUE 3 CYCLE CACHE 1;
CREATE SEQUENCE shop.unused;
CREATE FUNCTION hypot(DOUBLE, DOUBLE) RETURNS DOUBLE AS 'java.lang.Math.hypot';
CREATE TABLE shop.item (
  id INTEGER GENERATED ALWAYS AS IDENTITY (CACHE 10) PRIMARY KEY, name VARCHAR NOT NULL CONSTRAINT one_name UNIQUE,
  price DECIMAL(7,2) CONSTRAINT not_free CHECK (price > 0), ticket BIGINT DEFAULT NEXT VALUE FOR shop.ticket,
  stock.shelf INTEGER DEFAULT 1) HISTORY=FOREVER;
INSERT INTO shop.item (name, price) VALUES ('tea', 3), ('Jam', 4.5), ('safe', 900);
SELECT NEXT VALUE FOR shop.wheel;

# Indexes of each kind and in each state.
CREATE INDEX covering ON shop.item (price DESC) INCLUDE (shelf);
CREATE UNIQUE INDEX by_upper ON shop.item (UPPER(name));
CREATE INDEX dear ON shop.item (name) WHERE price > 100;
CREATE LOCAL INDEX unusable ON shop.item (shelf);
CREATE UNCOVERED INDEX disabled ON shop.item (ticket);
ALTER INDEX unusable ON shop.item UNUSABLE;
ALTER INDEX disabled ON shop.item DISABLE;
CREATE INDEX by_kind ON pages (few, scattered) WHERE n < 100;

# Views, and tenants with objects of their own.
CREATE TABLE asset (kind VARCHAR NOT NULL, id INTEGER NOT NULL, site VARCHAR, PRIMARY KEY (kind, id)) HISTORY=FOREVER;
CREATE VIEW pump (bar DOUBLE) AS SELECT * FROM asset WHERE kind = 'pump';
CREATE VIEW spare_pump AS SELECT * FROM pump WHERE site IS NULL;
CREATE VIEW sites (site, assets) AS SELECT site, COUNT(*) FROM asset GROUP BY site;
CREATE INDEX by_bar ON pump (bar);
CREATE CDC asset_events ON asset INCLUDE (PRE, POST);
UPSERT INTO pump (id, site, bar) VALUES (1, 'Oslo', 6.5), (2, NULL, 3);
CREATE TABLE ticket (customer VARCHAR NOT NULL, id INTEGER NOT NULL, subject VARCHAR, PRIMARY KEY (customer, id)) MULTI_TENANT=true;
UPSERT INTO ticket VALUES ('north', 1, 'No power'), ('south', 1, 'Leak');
@ connect TenantId=north
CREATE VIEW urgent (phone VARCHAR) AS SELECT * FROM ticket WHERE subject = 'No power';
CREATE INDEX by_phone ON urgent (phone);
CREATE SEQUENCE own START WITH 50 CACHE 1;
UPSERT INTO urgent (id, phone) VALUES (NEXT VALUE FOR own, '555');
@ connect

# History, in which one row has enough versions for archives.
CREATE TABLE story (k INTEGER PRIMARY KEY, v INTEGER, note VARCHAR, gone INTEGER) HISTORY=FOREVER;
@ time 1600000000000
UPSERT INTO story SELECT n, n, 'first', n FROM numbers WHERE n < 40;
@ time 1601000000000
UPDATE story SET v = v + 100 WHERE k < 30;
DELETE FROM story WHERE k IN (1, 2);
UPSERT INTO story (k, v) VALUES (2, -2);
UPDATE story SET note = REPEAT('a', 3000) WHERE k = 3;
UPDATE story SET note = REPEAT('b', 3000) WHERE k = 3;
UPDATE story SET note = REPEAT('c', 3000) WHERE k = 3;
UPDATE story SET note = 'short' WHERE k = 3;
@ connect CurrentSCN=1600500000000
UPSERT INTO story (k, note) VALUES (4, 'back-dated');
@ connect

# Retention: kept versions, a horizon, and expiry of rows and of cells.
CREATE TABLE brief (k INTEGER PRIMARY KEY, v INTEGER, kept.w INTEGER) HISTORY='0 seconds', kept.VERSIONS=2, kept.KEEP_DELETED_CELLS=true;
UPSERT INTO brief VALUES (1, 1, 1), (2, 1, 1);
UPSERT INTO brief VALUES (1, 2, 2);
UPSERT INTO brief VALUES (1, 3, 3);
DELETE FROM brief WHERE k = 2;
CREATE TABLE expiring (k INTEGER PRIMARY KEY, v INTEGER, trace.ip VARCHAR) HISTORY=FOREVER, TTL='1 day', trace.TTL=60;
CREATE INDEX by_v ON expiring (v);
@ time 1602000000000
UPSERT INTO expiring VALUES (1, 10, 'a'), (2, 20, 'b');
@ time 1603000000000
UPSERT INTO expiring (k, ip) VALUES (2, 'again');
UPSERT INTO expiring VALUES (3, 30, 'c');
ALTER TABLE expiring SET TTL='500 years';

# Dynamic columns, one of which is declared later; and raw tables.
CREATE TABLE page (url VARCHAR PRIMARY KEY, anchor.home VARCHAR) HISTORY=FOREVER;
UPSERT INTO page (url, anchor."a.example" VARCHAR, hits BIGINT, size DECIMAL(5,1)) VALUES ('p', 'A', 1, 2.5);
UPSERT INTO page (url, hits BIGINT) VALUES ('p', 2), ('q', 7);
ALTER TABLE page ADD size DECIMAL(5,1);
@ raw letters
@ raw mapped
CREATE VIEW mapped (k VARCHAR PRIMARY KEY, a."foo" VARCHAR, b."count" UNSIGNED_LONG);

# Tables that were dropped, truncated, brought back, and forgotten.
CREATE TABLE dropped (k INTEGER PRIMARY KEY, v VARCHAR UNIQUE) HISTORY=FOREVER;
CREATE TABLE truncated (k INTEGER PRIMARY KEY) HISTORY=FOREVER;
CREATE TABLE revived (k INTEGER PRIMARY KEY) HISTORY=FOREVER;
CREATE TABLE forgotten (k INTEGER PRIMARY KEY) HISTORY='0 seconds';
UPSERT INTO dropped VALUES (1, 'one');
UPSERT INTO truncated VALUES (1);
UPSERT INTO revived VALUES (1);
UPSERT INTO forgotten VALUES (1);
@ time 1604000000000
DROP TABLE dropped;
TRUNCATE TABLE truncated;
UPSERT INTO truncated VALUES (2);
DROP TABLE revived;
FLASHBACK TABLE revived TO BEFORE DROP;
DROP TABLE forgotten;

@ flush
COMPACT TABLE story;
COMPACT TABLE brief;
COMPACT TABLE pages;
@ sweep
@ restart

# Changes to what is stored: patches, further runs, and another schema.
@ time 1605000000000
ALTER TABLE story DROP COLUMN gone;
ALTER TABLE story ADD added INTEGER DEFAULT 9;
ALTER TABLE story RENAME COLUMN v TO score;
ALTER TABLE presplit RENAME TO shop.presplit;
UPDATE pages SET scattered = -1 WHERE n IN (5, 300);
UPSERT INTO pages (host, n) VALUES ('host0', -1);
@ flush
DELETE FROM pages WHERE n = 6;
UPDATE story SET score = 0 WHERE k = 35;
@ hold
@ flush

# Users, roles and grants.
CREATE USER root PASSWORD 'of root' ADMIN;
CREATE USER ann PASSWORD 'of ann';
CREATE USER app PASSWORD 'of app' TENANT 'north';
CREATE ROLE clerk;
CREATE ROLE staff;
GRANT staff TO clerk;
GRANT clerk TO ann;
GRANT SELECT ON FAMILY shop.item.stock TO staff;
GRANT SELECT, UPSERT ON ticket TO app;
GRANT USAGE ON SEQUENCE shop.wheel TO ann;
GRANT ALL ON SCHEMA empty TO clerk;
GRANT SELECT ON VIEW sites TO PUBLIC;

# What is only in the log.
@ time 1606000000000
UPSERT INTO every_type SELECT id + 10, yes, i8, i16, i32, i64, f32, f64, cents, wide, free, fixed, words, pad, bytes, coded, d, t, ts, doc, uid,
  ints, texts, times, u8, u16, u32, u64, uf, udb, ud, ut, uts FROM every_type;
INSERT INTO shop.item (name, price) VALUES ('late', 1);
UPDATE shop.item SET price = 200 WHERE name = 'tea';
DELETE FROM salted WHERE v < 15;
UPDATE pump SET bar = 7 WHERE id = 1;
UPSERT INTO dated VALUES ('2003-01-01 09:00:00', 3);
UPSERT INTO page (url, hits BIGINT) VALUES ('p', 3);
UPSERT INTO expiring (k, v) VALUES (4, 40);
@ connect CurrentSCN=1605500000000
UPSERT INTO story (k, note) VALUES (36, 'back-dated, in the log');
@ connect
@ raw logged
@ draft
