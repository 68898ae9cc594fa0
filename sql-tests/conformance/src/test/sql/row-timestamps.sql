# Tide gauges, whose readings are dated by their keys.
CREATE TABLE tide (
  gauge VARCHAR NOT NULL, at_ms BIGINT NOT NULL, level INTEGER, note VARCHAR,
  CONSTRAINT pk PRIMARY KEY (gauge, at_ms DESC ROW_TIMESTAMP)) SALT_BUCKETS=3;
CREATE INDEX tide_level ON tide (level);
SHOW CREATE TABLE tide;
= CREATE TABLE TIDE (GAUGE VARCHAR NOT NULL, AT_MS BIGINT NOT NULL, LEVEL INTEGER, NOTE VARCHAR, CONSTRAINT PK PRIMARY KEY (GAUGE, AT_MS DESC ROW_TIMESTAMP)) SALT_BUCKETS=3
UPSERT INTO tide VALUES ('cove', 0, 1, NULL), ('cove', 100, 2, 'calm'), ('pier', 200, 3, NULL),
  ('pier', 9223372036854775807, 4, NULL);
UPSERT INTO tide VALUES ('cove', -1, 0, NULL);
! 22003
UPSERT INTO tide VALUES ('cove', NULL, 0, NULL);
! 23502
DELETE FROM tide WHERE gauge = 'cove' AND at_ms = -1;

# The later commit wins, whether the row lies in the past or in the future.
UPSERT INTO tide VALUES ('cove', 100, 0, NULL) ON DUPLICATE KEY UPDATE level = level + 10;
DELETE FROM tide WHERE gauge = 'pier';
* 2
UPSERT INTO tide (gauge, at_ms, note) VALUES ('pier', 200, 'again');
INSERT INTO tide VALUES ('pier', 9223372036854775807, 5, NULL);
UPDATE tide SET at_ms = 50 WHERE at_ms = 0;
COMPACT TABLE tide;
SELECT * FROM tide ORDER BY gauge, at_ms;
= cove | 50 | 1 | NULL
= cove | 100 | 12 | calm
= pier | 200 | NULL | again
= pier | 9223372036854775807 | 5 | NULL
SELECT at_ms FROM tide WHERE level = 5;
= 9223372036854775807
SELECT level FROM tide WHERE at_ms < 60 OR at_ms > 300 ORDER BY level;
= 1
= 5
SELECT gauge, level FROM tide FOR SYSTEM_TIME AS OF 100 ORDER BY at_ms;
= cove | 1
= cove | 12

# Under CurrentSCN a given key dates its row, and one that is left out is that time.
@ connect CurrentSCN=150
UPSERT INTO tide VALUES ('reef', 120, 6, NULL), ('reef', 160, 7, NULL);
UPSERT INTO tide (gauge, level) VALUES ('reef', 8);
DELETE FROM tide WHERE level = 1;
* 1
SELECT level FROM tide ORDER BY level;
= 6
= 12
@ connect
SELECT at_ms FROM tide WHERE level BETWEEN 6 AND 8 ORDER BY level;
= 120
= 160
= 150

# Otherwise it is the clock's, also through a view and for a query's rows.
CREATE VIEW dock AS SELECT * FROM tide WHERE gauge = 'dock';
@ mark before
UPSERT INTO dock (level) VALUES (20);
INSERT INTO tide VALUES ('ford', DEFAULT, 21, NULL);
UPSERT INTO tide (gauge, level) SELECT 'weir', 22 FROM dock;
@ mark after
SELECT level FROM tide WHERE at_ms BETWEEN ${before} AND ${after} ORDER BY level;
= 20
= 21
= 22

# FLASHBACK goes by when the rows were written.
DELETE FROM tide WHERE gauge = 'cove';
UPSERT INTO tide VALUES ('reef', 120, 60, NULL), ('moor', 10, 9, NULL);
COMPACT TABLE tide;
FLASHBACK TABLE tide TO TIMESTAMP ${after};
* 3
SELECT gauge, level FROM tide WHERE at_ms < 150 ORDER BY at_ms;
= cove | 12
= reef | 6
FLASHBACK TABLE tide TO TIMESTAMP 150;
! 72000

CREATE TABLE visit (
  shop VARCHAR NOT NULL, at_time TIMESTAMP NOT NULL, door INTEGER,
  PRIMARY KEY (shop, at_time ROW_TIMESTAMP)) MULTI_TENANT=true;
@ connect TenantId=north
UPSERT INTO visit VALUES ('2020-05-01 10:00:00.000000007', 1), ('2020-05-01 10:00:00.000000009', 2);
UPSERT INTO visit (door) VALUES (3);
UPSERT INTO visit VALUES ('1969-12-31 23:59:59.999', 4);
! 22003
SELECT door FROM visit WHERE at_time > TIMESTAMP '2020-05-01 10:00:00.000000007' AND at_time <= NOW() + INTERVAL '1' SECOND;
= 2
= 3
SELECT door FROM visit WHERE at_time > NOW() - INTERVAL '10' MINUTE;
= 3
@ connect

# A TTL counts from the key. One that is left out is the time in the key's zone.
CREATE TABLE ping (sent TIMESTAMP PRIMARY KEY ROW_TIMESTAMP AT TIME ZONE 'UTC', n INTEGER) TTL=600;
@ mark idle
UPSERT INTO ping (n) VALUES (1);
@ mark pinged
UPSERT INTO ping VALUES ('2020-01-01', 2);
SELECT n, CAST(sent AS BIGINT) BETWEEN ${idle} AND ${pinged} FROM ping;
= 1 | true

CREATE TABLE bad (k DATE PRIMARY KEY ROW_TIMESTAMP AT TIME ZONE 'Mars/Olympus');
! 42000
CREATE TABLE bad (k BIGINT PRIMARY KEY ROW_TIMESTAMP AT TIME ZONE 'UTC');
! 42000
CREATE TABLE bad (k INTEGER PRIMARY KEY ROW_TIMESTAMP);
! 42000
CREATE TABLE bad (a DATE NOT NULL, b TIME NOT NULL, PRIMARY KEY (a ROW_TIMESTAMP, b ROW_TIMESTAMP));
! 42000
CREATE TABLE bad (k BIGINT DEFAULT 4 PRIMARY KEY ROW_TIMESTAMP);
! 42000
CREATE TABLE bad (k BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY ROW_TIMESTAMP);
! 42000
CREATE TABLE bad (k DATE PRIMARY KEY ROW_TIMESTAMP) TRANSACTIONAL=true;
! 42000
CREATE TABLE bad (a BIGINT NOT NULL, b INTEGER NOT NULL, PRIMARY KEY (a ROW_TIMESTAMP, b)) MULTI_TENANT=true;
! 42000
ALTER TABLE visit SET TRANSACTIONAL=true;
! 42000
ALTER TABLE visit ALTER COLUMN at_time SET DEFAULT NOW();
! 42000

# On either side of a DROP that was undone, the versions are the rows that AS OF shows.
CREATE TABLE buoy (at_ms BIGINT PRIMARY KEY ROW_TIMESTAMP, a INTEGER, b INTEGER);
UPSERT INTO buoy VALUES (1000, 1, 2);
DROP TABLE buoy;
FLASHBACK TABLE buoy TO BEFORE DROP;
@ mark back
UPSERT INTO buoy (at_ms, a) VALUES (1000, 3);
UPSERT INTO buoy (a) VALUES (4);
ALTER TABLE buoy SET HISTORY='0 seconds';
COMPACT TABLE buoy;
SELECT a, b FROM buoy FOR SYSTEM_TIME BETWEEN 1000 AND 1000;
= 3 | 2
SELECT COUNT(*) FROM buoy FOR SYSTEM_TIME ALL WHERE a = 4;
= 1

# A state that was replaced shows no cell that had expired by then.
CREATE TABLE flare (at_ms BIGINT PRIMARY KEY ROW_TIMESTAMP, a INTEGER, b INTEGER) TTL=1;
UPSERT INTO flare VALUES (1000, NULL, 9);
@ mark expired
ALTER TABLE flare SET TTL=FOREVER;
UPSERT INTO flare (at_ms, a) VALUES (1000, 1);
UPSERT INTO flare (at_ms, a) VALUES (1000, 2);
SELECT a, b FROM flare FOR SYSTEM_TIME ALL WHERE a > 0 ORDER BY a;
= 1 | NULL
= 2 | NULL

# A row that expired longer ago than its HISTORY may have lost cells, so it is not listed.
CREATE TABLE wreck (at_ms BIGINT PRIMARY KEY ROW_TIMESTAMP, a INTEGER) TTL=1;
UPSERT INTO wreck VALUES (1000, 1);
SELECT COUNT(*) FROM wreck FOR SYSTEM_TIME ALL;
= 0

# FLASHBACK leaves out what a later TTL has expired, and goes by each HISTORY only while it held.
CREATE TABLE flotsam (at_ms BIGINT PRIMARY KEY ROW_TIMESTAMP, a INTEGER) HISTORY='0 seconds';
ALTER TABLE flotsam SET HISTORY='1 hour';
UPSERT INTO flotsam VALUES (1000, 1);
@ mark afloat
ALTER TABLE flotsam SET TTL=60;
FLASHBACK TABLE flotsam TO TIMESTAMP ${afloat};
* 0
