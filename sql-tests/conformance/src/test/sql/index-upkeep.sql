# Lockers, with indexes that must follow every kind of write.
CREATE TABLE locker (
  id INTEGER PRIMARY KEY, hall VARCHAR DEFAULT 'main', code INTEGER CONSTRAINT one_code UNIQUE,
  a.low INTEGER, b.high INTEGER, CONSTRAINT ordered CHECK (low <= high));
CREATE INDEX by_hall ON locker (hall DESC) INCLUDE (low);
CREATE INDEX wide ON locker (high - low) WHERE high > 10;

# Defaults, partial upserts, and one row several times in a statement.
UPSERT INTO locker (id, code) VALUES (1, 11), (2, 12), (3, NULL), (4, NULL), (1, 13);
UPSERT INTO locker (id, hall, low) VALUES (2, 'east', 5), (2, 'west', 6), (3, NULL, 1);
UPSERT INTO locker (id, high) VALUES (2, 20), (3, 4);
SELECT /*+ INDEX(locker by_hall) */ hall, id, low FROM locker ORDER BY hall DESC, id;
= NULL | 3 | 1
= west | 2 | 6
= main | 1 | NULL
= main | 4 | NULL
+ BY_HALL
SELECT /*+ INDEX(locker wide) */ id FROM locker WHERE high > 10 AND high - low = 14;
= 2
+ WIDE

# UNIQUE is judged on what the commit leaves.
UPSERT INTO locker (id, code) VALUES (5, 12);
! 23505
UPSERT INTO locker (id, code) VALUES (5, 20), (6, 20);
! 23505
UPSERT INTO locker (id, code) VALUES (5, 12), (5, 11);
UPDATE locker SET code = code + 1;
UPDATE locker SET code = 27 - code WHERE id IN (1, 2);
SELECT /*+ INDEX(locker one_code) */ code, id FROM locker ORDER BY code, id;
= NULL | 3
= NULL | 4
= 12 | 5
= 13 | 1
= 14 | 2
+ ONE_CODE
DELETE FROM locker WHERE id = 5;
UPSERT INTO locker (id, code) VALUES (4, 12);
SELECT id FROM locker WHERE code = 12;
= 4

# CHECK sees the columns that an upsert leaves out.
UPSERT INTO locker (id, low) VALUES (3, 5);
! 23514
UPSERT INTO locker (id, low) VALUES (3, 5), (3, 2), (7, 99);
ALTER TABLE locker ADD CONSTRAINT small CHECK (low < 50);
! 23514
ALTER TABLE locker ALTER COLUMN low SET NOT NULL;
! 23502
ALTER TABLE locker ADD depth INTEGER DEFAULT 0 CHECK (depth > 0);
! 23514
UPSERT INTO locker (id, low) VALUES (7, 98);

# A build that fails leaves no index, and takes no name.
CREATE UNIQUE INDEX trial ON locker (hall);
! 23505
CREATE INDEX trial ON locker (10 / (low - 6));
! 22012
UPSERT INTO locker (id, low) VALUES (8, 6);
CREATE INDEX trial ON locker (10 / (low - 7));
UPSERT INTO locker (id, low) VALUES (9, 1), (8, 7);
! 22012
UPSERT INTO locker (id, hall) VALUES (9, REPEAT('x', 70000));
! 54000
SELECT COUNT(*) FROM locker WHERE id = 9;
= 0

# A write in the past shows only where nothing newer hides it.
@ mark earlier
UPSERT INTO locker (id, hall) VALUES (1, 'north');
@ connect CurrentSCN=${earlier}
UPSERT INTO locker (id, hall, low) VALUES (1, 'south', 3);
@ connect
SELECT /*+ INDEX(locker by_hall) */ hall, low FROM locker WHERE hall IN ('north', 'south');
= north | 3
+ BY_HALL
@ connect CurrentSCN=${earlier}
DELETE FROM locker WHERE id = 1;
@ connect
SELECT /*+ INDEX(locker by_hall) */ hall, low FROM locker WHERE hall IN ('north', 'south');
= north | NULL
UPSERT INTO locker (id, code) VALUES (9, 13);

# An index that missed writes is not used until it is rebuilt.
ALTER INDEX by_hall ON locker DISABLE;
UPSERT INTO locker (id, hall) VALUES (10, 'north');
SELECT /*+ INDEX(locker by_hall) */ id FROM locker WHERE hall = 'north' ORDER BY id;
= 1
= 10
- BY_HALL
ALTER INDEX by_hall ON locker USABLE;
SELECT /*+ INDEX(locker by_hall) */ id FROM locker WHERE hall = 'north' ORDER BY id;
= 1
= 10
+ BY_HALL
ALTER INDEX one_code ON locker UNUSABLE;
UPSERT INTO locker (id, code) VALUES (10, 13);
! 23505

TRUNCATE TABLE locker;
UPSERT INTO locker (id, code) VALUES (10, 13);
SELECT /*+ INDEX(locker by_hall) */ hall, id FROM locker WHERE hall > '';
= main | 10

# Nothing stops a write to a row of an immutable table, so its indexes follow too.
CREATE IMMUTABLE TABLE stamp (id INTEGER PRIMARY KEY, ink VARCHAR) SALT_BUCKETS=4;
CREATE LOCAL INDEX by_ink ON stamp (ink);
UPSERT INTO stamp VALUES (1, 'red');
UPSERT INTO stamp VALUES (1, 'blue');
SELECT /*+ INDEX(stamp by_ink) */ ink, id FROM stamp WHERE ink > '';
= blue | 1
+ BY_INK

# A tenant's index holds that tenant's rows, whoever writes them; UNIQUE holds within a tenant.
CREATE TABLE badge (org VARCHAR NOT NULL, id INTEGER NOT NULL, pin INTEGER, tag INTEGER UNIQUE
  CONSTRAINT pk PRIMARY KEY (org, id)) MULTI_TENANT=true;
UPSERT INTO badge VALUES ('a', 1, 7, 1), ('ab', 1, 7, 1), ('ab', 2, 7, 2);
@ connect TenantId=a
CREATE VIEW mine AS SELECT * FROM badge;
CREATE UNIQUE INDEX one_pin ON mine (pin);
UPSERT INTO badge (id, pin) VALUES (2, 7);
! 23505
UPSERT INTO badge (id, tag) VALUES (2, 1);
! 23505
@ connect
UPSERT INTO badge VALUES ('ab', 3, 7, 3), ('a', 3, 8, 3), ('b', 1, 8, 3);
UPSERT INTO badge VALUES ('a', 4, 8, 4);
! 23505
@ connect TenantId=a
SELECT /*+ INDEX(mine one_pin) */ pin, id FROM mine WHERE pin > 0 ORDER BY pin;
= 7 | 1
= 8 | 3
+ ONE_PIN
@ connect
DROP TABLE badge CASCADE;
