CREATE TABLE device (id INTEGER PRIMARY KEY, site VARCHAR, hw.model VARCHAR) SALT_BUCKETS=3;
UPSERT INTO device (id, site, watts INTEGER, hw.rev VARCHAR(4)) VALUES (1, 'lab', 40, 'b'), (2, 'lab', 75, NULL);
INSERT INTO device (id, price DECIMAL(6,2), ports INTEGER ARRAY) VALUES (3, 19.5, ARRAY[80, 443]);
INSERT INTO device (id, watts INTEGER) VALUES (3, 1);
! 23505

# They follow the declared columns, before or after an alias.
SELECT * FROM device (watts INTEGER, hw.rev VARCHAR) ORDER BY id;
= 1 | lab | NULL | 40 | b
= 2 | lab | NULL | 75 | NULL
= 3 | NULL | NULL | NULL | NULL
SELECT d.price, d.ports[2] FROM device (price DECIMAL(6,2)) d (ports INTEGER ARRAY) WHERE id = 3;
= 19.50 | 443
SELECT hw.* FROM device (hw.rev VARCHAR, watts INTEGER) WHERE id = 1;
= NULL | b
SELECT rev, hw.rev FROM device (rev VARCHAR, hw.rev VARCHAR) WHERE id = 1;
= NULL | b
SELECT a.id, b.id FROM device a (watts INTEGER) JOIN device b (watts BIGINT) ON a.watts < b.watts;
= 1 | 2
SELECT id FROM device WHERE id IN (SELECT id FROM device (watts INTEGER) WHERE watts > 50);
= 2
SELECT watts FROM device (watts INTEGER) WHERE id = 1 FOR UPDATE;
= 40
SELECT watts FROM device;
! 42S22
SELECT * FROM device (sw.os VARCHAR);
! 42S22
UPSERT INTO device (id, sw.os VARCHAR) VALUES (1, 'x');
! 42S22
UPSERT INTO device (id, "_0" VARCHAR) VALUES (1, 'x');
! 42000

# A declared column may be named again, with its own type only.
UPSERT INTO device (id INTEGER, site VARCHAR) VALUES (3, 'yard');
SELECT * FROM device (site VARCHAR) WHERE id = 3;
= 3 | yard | NULL
SELECT * FROM device (site INTEGER);
! 42804
SELECT * FROM device (x INTEGER, x VARCHAR);
! 42804

# Another type converts the value, or fails.
SELECT watts FROM device (watts VARCHAR) WHERE id = 1;
= 40
SELECT ENCODE(watts, 'HEX') FROM device (watts VARBINARY) WHERE id = 1;
= 80000028
SELECT rev FROM device (hw.rev INTEGER) WHERE id = 1;
! 22018

# Each kind of write.
UPSERT INTO device (id, watts INTEGER) VALUES (1, 0), (4, 7), (4, 0) ON DUPLICATE KEY UPDATE watts = watts + 1;
UPSERT INTO device (id, watts INTEGER) VALUES (2, 0) ON DUPLICATE KEY UPDATE watts = watts * 2;
UPSERT INTO device (id, kw DOUBLE) SELECT id, watts / 1000.0 FROM device (watts INTEGER) WHERE id = 2;
UPDATE device (watts INTEGER, kw DOUBLE) SET watts = watts + 1 WHERE kw > 0 RETURNING id, watts;
= 2 | 151
MERGE INTO device d (watts INTEGER) USING (VALUES (3), (5)) s (n) ON id = n
  WHEN MATCHED THEN UPDATE SET watts = 3 WHEN NOT MATCHED THEN INSERT (id, watts) VALUES (n, 5);
DELETE FROM device (watts INTEGER) WHERE watts = 5;
* 1
SELECT id, watts, kw FROM device (watts INTEGER, kw DOUBLE) ORDER BY id;
= 1 | 41 | NULL
= 2 | 151 | 0.15
= 3 | 3 | NULL
= 4 | 8 | NULL

# A row takes them along to another key.
UPDATE device SET id = id + 1;
SELECT id, watts, rev, price, ports[1] FROM device (watts INTEGER, hw.rev VARCHAR, price DECIMAL(6,2), ports INTEGER ARRAY) ORDER BY id;
= 2 | 41 | b | NULL | NULL
= 3 | 151 | NULL | NULL | NULL
= 4 | 3 | NULL | 19.50 | 80
= 5 | 8 | NULL | NULL | NULL

# A transaction sees its own, under any type and in any order of declaration.
BEGIN;
UPSERT INTO device (id, a INTEGER, b VARCHAR) VALUES (2, 1, 'one');
UPSERT INTO device (id, b VARCHAR, watts INTEGER) VALUES (2, 'two', NULL);
DELETE FROM device WHERE id = 3;
UPSERT INTO device (id, c INTEGER) VALUES (3, 9);
UPSERT INTO device (id, a INTEGER) VALUES (4, 4);
UPDATE device SET id = 6 WHERE id = 4;
SELECT id, a, b, c, watts FROM device (watts INTEGER, c INTEGER, b VARCHAR, a DOUBLE) ORDER BY id;
= 2 | 1.0 | two | NULL | NULL
= 3 | NULL | NULL | 9 | NULL
= 5 | NULL | NULL | NULL | 8
= 6 | 4.0 | NULL | NULL | 3
SELECT id FROM device (watts INTEGER) WHERE watts > 0 ORDER BY id;
= 5
= 6
COMMIT;
SELECT id, a, b, c, watts FROM device (watts INTEGER, c INTEGER, b VARCHAR, a DOUBLE) ORDER BY id;
= 2 | 1.0 | two | NULL | NULL
= 3 | NULL | NULL | 9 | NULL
= 5 | NULL | NULL | NULL | 8
= 6 | 4.0 | NULL | NULL | 3

# An index finds the rows, and the table gives their cells.
CREATE INDEX by_site ON device (site);
SELECT /*+ INDEX(device by_site) */ id, watts FROM device (watts INTEGER) WHERE site = 'yard';
+ BY_SITE
= 6 | 3

# Through views of both kinds.
CREATE VIEW in_yard (gate INTEGER) AS SELECT * FROM device WHERE site = 'yard';
UPSERT INTO in_yard (id, gate, watts INTEGER) VALUES (7, 1, 70);
SELECT id, gate, watts FROM in_yard (watts INTEGER) ORDER BY id;
= 6 | NULL | 3
= 7 | 1 | 70
CREATE VIEW power AS SELECT id, watts FROM device (watts INTEGER) WHERE watts > 5;
CREATE VIEW everything AS SELECT * FROM device d (watts INTEGER);
SELECT * FROM power (a INTEGER);
! 42000
ALTER TABLE device ADD watts INTEGER;
SELECT * FROM power ORDER BY id;
= 5 | 8
= 7 | 70
SELECT * FROM everything WHERE id = 7;
= 7 | yard | NULL | 70

# Tenants have their own.
CREATE TABLE note (owner VARCHAR NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (owner, id DESC)) MULTI_TENANT=true;
@ connect TenantId=ann
UPSERT INTO note (id, body VARCHAR) VALUES (1, 'mine');
@ connect TenantId=bob
UPSERT INTO note (id, body VARCHAR) VALUES (2, 'his');
UPDATE note SET id = 1;
SELECT * FROM note (body VARCHAR);
= 1 | his
@ connect
SELECT * FROM note (body VARCHAR) ORDER BY owner;
= ann | 1 | mine
= bob | 1 | his
@ connect

# SHOW CREATE keeps a star over dynamic columns as wide as it was.
CREATE TABLE log (k INTEGER PRIMARY KEY, f.v INTEGER);
CREATE VIEW log_a AS SELECT * FROM log (d DECIMAL(4,1), f.e INTEGER) l WHERE l.k > 0;
CREATE VIEW log_b AS SELECT * FROM log AS l (d BIGINT /* ) */);
ALTER TABLE log ADD n INTEGER;
SHOW CREATE VIEW log_a;
= CREATE VIEW LOG_A (K, V, D, E) AS SELECT * FROM (SELECT K, V, D, F.E FROM log (d DECIMAL(4,1), f.e INTEGER) l) AS L WHERE l.k > 0
SHOW CREATE VIEW log_b;
= CREATE VIEW LOG_B (K, V, D) AS SELECT * FROM (SELECT K, V, D FROM log AS l (d BIGINT /* ) */)) AS L
CREATE VIEW log_c (K, V, D, E) AS SELECT * FROM (SELECT K, V, D, F.E FROM log (d DECIMAL(4,1), f.e INTEGER) l) AS L WHERE l.k > 0;
