# What stands in the way of a DROP or a RENAME, and what goes with it.
CREATE TABLE yard.boat (id INTEGER PRIMARY KEY, hull VARCHAR, mast INTEGER, keel INTEGER, crew INTEGER,
  CONSTRAINT stable CHECK (keel <= mast), CONSTRAINT one_hull UNIQUE (hull));
UPSERT INTO yard.boat VALUES (1, 'ash', 9, 2, 3), (2, 'oak', 4, 1, 1);
CREATE INDEX by_mast ON yard.boat (mast) INCLUDE (crew);
CREATE VIEW yard.tall (flag VARCHAR) AS SELECT * FROM yard.boat WHERE mast > 5;
CREATE VIEW yard.flagged AS SELECT * FROM yard.tall WHERE flag IS NOT NULL;
CREATE VIEW quay.hands AS SELECT SUM(crew) AS total FROM yard.tall;

# Tables, views and indexes share their names.
CREATE TABLE yard.by_mast (id INTEGER PRIMARY KEY);
! 42S11
CREATE INDEX tall ON yard.boat (crew);
! 42S01
ALTER TABLE yard.boat ADD flag VARCHAR;
! 42S21
DROP TABLE yard.tall;
! 42809

DROP TABLE yard.boat;
! 2BP01
DROP VIEW yard.tall;
! 2BP01
DROP SCHEMA yard;
! 2BP01
ALTER TABLE yard.boat DROP COLUMN mast;
! 2BP01
ALTER VIEW yard.tall DROP COLUMN flag;
! 2BP01
ALTER TABLE yard.boat DROP COLUMN keel, crew;
! 2BP01
ALTER TABLE yard.boat RENAME COLUMN crew TO sailors;
! 2BP01
SELECT keel, (SELECT total FROM quay.hands) FROM yard.boat WHERE id = 1;
= 2 | 3

# Constraints, indexes and views of the table follow a rename.
ALTER TABLE yard.boat RENAME COLUMN mast TO height;
UPSERT INTO yard.boat (id, height) VALUES (1, 1);
! 23514
SELECT id, height FROM yard.tall;
= 1 | 9
CREATE OR REPLACE VIEW quay.hands AS SELECT 0 AS total;
ALTER TABLE yard.boat RENAME TO ship;
SELECT id FROM yard.tall;
= 1
SELECT id FROM yard.boat;
! 42S02

# An index outlives a column that it includes, and a constraint goes with its column.
ALTER TABLE yard.ship DROP COLUMN crew, keel;
UPSERT INTO yard.ship (id, height) VALUES (2, -1);
SELECT /*+ INDEX(ship by_mast) */ id FROM yard.ship WHERE height = -1;
= 2
+ BY_MAST
ALTER TABLE yard.ship DROP CONSTRAINT stable;
! 42704
ALTER TABLE yard.ship DROP COLUMN height CASCADE;
SELECT * FROM yard.flagged;
! 42S02
DROP INDEX by_mast ON yard.ship;
! 42S12
UPSERT INTO yard.ship VALUES (3, 'oak');
! 23505
ALTER TABLE yard.ship DROP CONSTRAINT one_hull;
UPSERT INTO yard.ship VALUES (3, 'oak');

# A view that takes a dropped one's place does not get its values.
CREATE VIEW yard.first (note VARCHAR) AS SELECT * FROM yard.ship WHERE id = 1;
CREATE VIEW yard.second (note VARCHAR) AS SELECT * FROM yard.ship WHERE id = 2;
UPSERT INTO yard.first (note) VALUES ('leaks');
DROP VIEW yard.first;
CREATE VIEW yard.first (note VARCHAR) AS SELECT * FROM yard.ship WHERE id = 1;
SELECT * FROM yard.first;
= 1 | ash | NULL

# Views and indexes outlive TRUNCATE.
CREATE UNIQUE INDEX by_note ON yard.second (note);
TRUNCATE TABLE yard.ship;
UPSERT INTO yard.second (note) VALUES ('new');
SELECT * FROM yard.second WHERE note = 'new';
= 2 | NULL | new

CREATE VIEW quay.outer_view AS SELECT total + 1 AS more FROM quay.hands;
CREATE OR REPLACE VIEW quay.hands AS SELECT more AS total FROM quay.outer_view;
! 42000
CREATE OR REPLACE VIEW quay.hands AS SELECT 1 AS other;
! 2BP01
CREATE OR REPLACE VIEW quay.hands AS SELECT COUNT(*) AS total FROM yard.ship;
SELECT more FROM quay.outer_view;
= 2
DROP SCHEMA yard CASCADE;
SELECT more FROM quay.outer_view;
! 42S02
DROP SCHEMA quay;
! 3F000

# OR REPLACE keeps the views above, and never drops stored values.
CREATE TABLE buoy (id INTEGER PRIMARY KEY, depth INTEGER);
UPSERT INTO buoy VALUES (1, 10), (2, 20);
CREATE VIEW deep AS SELECT * FROM buoy WHERE depth > 15;
CREATE VIEW deep_count AS SELECT COUNT(*) AS n FROM deep;
CREATE OR REPLACE VIEW deep AS SELECT * FROM buoy WHERE depth > 5;
SELECT n FROM deep_count;
= 2
CREATE VIEW lit (lamp VARCHAR) AS SELECT * FROM deep;
CREATE OR REPLACE VIEW lit (lamp VARCHAR) AS SELECT * FROM deep;
! 2BP01
ALTER VIEW lit DROP COLUMN depth;
! 2BP01
DROP TABLE buoy CASCADE;
