# Questions whose answers depend neither on the clock nor on compaction.

SELECT * FROM every_type ORDER BY id;
SELECT * FROM every_key;
SELECT v FROM every_key WHERE name = 'b' AND code = 'zz' AND n = 6;
SELECT * FROM salted ORDER BY k;
SELECT v FROM salted WHERE k = 'key17';
SELECT * FROM shop.presplit WHERE k BETWEEN 8 AND 11 ORDER BY k;
SELECT * FROM keyless;
SELECT * FROM dated ORDER BY at;
SELECT v FROM dated FOR SYSTEM_TIME AS OF 978307199999;
SELECT v FROM dated FOR SYSTEM_TIME AS OF 978307200000;

SELECT * FROM pages ORDER BY host, n;
SELECT n, steady, runs, scattered, tenths, roots, at, few, many, short, LENGTH(long), LENGTH(huge), sparse FROM pages
  WHERE (host, n) IN (('host0', -1), ('host0', 5), ('host0', 6), ('host0', 7), ('host1', 300), ('host2', 699)) ORDER BY n;
SELECT COUNT(*), SUM(scattered) FROM pages WHERE steady BETWEEN 7000 AND 19000;
SELECT * FROM pages FOR SYSTEM_TIME AS OF 1604999999999 ORDER BY host, n;

SELECT * FROM shop.item ORDER BY id;
SELECT * FROM shop.covering;
SELECT * FROM shop.by_upper;
SELECT * FROM shop.dear;
SELECT * FROM by_kind;
SELECT hypot(3, 4);
SHOW SCHEMAS;
SELECT table_schema, table_name, table_type FROM information_schema.tables WHERE table_type NOT LIKE 'SYSTEM%' ORDER BY 1, 2;
SELECT table_name, index_state FROM system.catalog WHERE index_state IS NOT NULL ORDER BY 1;
SHOW CREATE TABLE every_type;
SHOW CREATE TABLE every_key;
SHOW CREATE TABLE salted;
SHOW CREATE TABLE shop.presplit;
SHOW CREATE TABLE keyless;
SHOW CREATE TABLE dated;
SHOW CREATE TABLE shop.item;
SHOW CREATE TABLE story;
SHOW CREATE TABLE brief;
SHOW CREATE TABLE expiring;
SHOW CREATE INDEX shop.covering;
SHOW CREATE INDEX shop.dear;
SHOW CREATE SEQUENCE shop.wheel;

SELECT * FROM pump ORDER BY id;
SELECT * FROM spare_pump;
SELECT * FROM sites ORDER BY site;
SELECT id, "CDC JSON" FROM asset_events;
SELECT * FROM ticket ORDER BY customer, id;
@ connect TenantId=north
SELECT * FROM urgent ORDER BY id;
SELECT * FROM by_phone;
@ connect

SELECT * FROM story ORDER BY k;
SELECT * FROM story FOR SYSTEM_TIME AS OF 1600400000000 WHERE k < 5 ORDER BY k;
SELECT * FROM story FOR SYSTEM_TIME AS OF 1600600000000 WHERE k = 4;
SELECT * FROM story FOR SYSTEM_TIME AS OF 1601000002000 ORDER BY k;
SELECT * FROM story FOR SYSTEM_TIME AS OF 1605600000000 WHERE k IN (35, 36) ORDER BY k;
SELECT k, score, LEFT(note, 5) FROM story FOR SYSTEM_TIME ALL WHERE k IN (1, 2, 3) ORDER BY k, _VALID_FROM;
SELECT * FROM TABLE(CELLS('story'));
SELECT _position, _operation, k, old_score, new_score FROM TABLE(CHANGES('story'));
SELECT _position, _operation, id, old_price, new_price FROM TABLE(CHANGES('shop.item'));

SELECT * FROM TABLE(CELLS('brief')) WHERE family = 'KEPT';
SELECT * FROM brief FOR SYSTEM_TIME AS OF 1601000010000;
SELECT * FROM TABLE(CHANGES('brief'));
SELECT * FROM expiring ORDER BY k;
SELECT * FROM by_v;
SELECT * FROM expiring FOR SYSTEM_TIME AS OF 1602000030000 ORDER BY k;
SELECT * FROM expiring FOR SYSTEM_TIME AS OF 1602000090000 ORDER BY k;
SELECT * FROM expiring FOR SYSTEM_TIME AS OF 1602900000000;

SELECT * FROM page (anchor."a.example" VARCHAR, hits BIGINT) ORDER BY url;
SELECT url, family, qualifier, timestamp, value, value_type FROM TABLE(CELLS('page'));
SELECT * FROM TABLE(CELLS('letters'));
SELECT * FROM TABLE(CELLS('logged'));
SELECT * FROM mapped;

SELECT * FROM dropped;
SELECT * FROM dropped FOR SYSTEM_TIME AS OF 1603999999999;
SELECT _operation, k FROM TABLE(CHANGES('truncated'));
SELECT * FROM revived;
SELECT * FROM forgotten FOR SYSTEM_TIME AS OF 1603999999999;
SELECT * FROM unfinished;

SHOW USERS;
SHOW ROLES;
SELECT COUNT(*) FROM numbers;
@ connect user=ann;password=of ann
SHOW GRANTS;
SELECT id, shelf FROM shop.item ORDER BY id;
SELECT price FROM shop.item;
@ connect user=app;password=of app
SELECT * FROM ticket ORDER BY id;
SELECT * FROM story;
