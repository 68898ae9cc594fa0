# Ferry crossings, seen through views over any query.
CREATE TABLE boat (id INTEGER PRIMARY KEY, name VARCHAR, seats INTEGER, spare INTEGER);
CREATE TABLE trip (n INTEGER PRIMARY KEY, boat INTEGER, aboard INTEGER, remark VARCHAR);
UPSERT INTO boat VALUES (1, 'Tern', 40, 0), (2, 'Skua', 12, 0);
UPSERT INTO trip VALUES (1, 1, 30, NULL), (2, 1, 10, 'fog'), (3, 2, 12, NULL);

CREATE VIEW load (name, trips, people) AS
  SELECT b.name, COUNT(*), SUM(aboard) FROM trip t JOIN boat b ON t.boat = b.id GROUP BY b.name;
CREATE VIEW busy AS SELECT * FROM load WHERE trips > 1;
SELECT * FROM load ORDER BY name;
= Skua | 1 | 12
= Tern | 2 | 40
SELECT a.name, b.people FROM busy a, load b WHERE b.name <> a.name;
= Tern | 12
UPSERT INTO load VALUES ('x', 1, 1);
! 42809
CREATE INDEX by_name ON load (name);
! 42809
ALTER VIEW load ADD x INTEGER;
! 42000

# A key condition on a view reaches the table.
CREATE VIEW named AS SELECT id, UPPER(name) AS shout, NULL AS nothing FROM boat;
SELECT shout, nothing FROM named WHERE id = 2;
= SKUA | NULL
- FULL SCAN

# The clock in a view is that of the statement that reads it.
CREATE VIEW clock AS SELECT NOW() AS at;
SELECT at = NOW() FROM clock, boat WHERE id = 1;
= true
CREATE OR REPLACE VIEW clock AS SELECT DATE '2001-01-01' AS at;
SELECT at = NOW() FROM clock, boat WHERE id = 1;
= false

# New columns neither widen a star, nor join a NATURAL JOIN, nor capture a name.
CREATE VIEW first_trip AS SELECT * FROM trip ORDER BY n LIMIT 1;
CREATE VIEW pairs AS SELECT COUNT(*) AS c FROM (SELECT id AS boat, seats FROM boat) NATURAL JOIN trip;
CREATE VIEW full_boat AS
  SELECT name FROM boat WHERE EXISTS (SELECT 1 FROM trip WHERE boat = id AND aboard = seats);
ALTER TABLE trip ADD seats INTEGER, name VARCHAR;
SELECT * FROM first_trip;
= 1 | 1 | 30 | NULL
SELECT * FROM pairs;
= 3
SELECT * FROM full_boat;
= Skua
SHOW CREATE VIEW first_trip;
= CREATE VIEW FIRST_TRIP (N, BOAT, ABOARD, REMARK) AS SELECT * FROM (SELECT N, BOAT, ABOARD, REMARK FROM TRIP) AS TRIP ORDER BY n LIMIT 1

# What a view uses stays; the rest of its table may change.
ALTER TABLE boat DROP COLUMN seats;
! 2BP01
ALTER TABLE boat DROP COLUMN spare;
CREATE TABLE heap (x INTEGER);
INSERT INTO heap VALUES (1), (1);
CREATE VIEW size AS SELECT COUNT(*) AS c FROM heap;
CREATE VIEW aliased AS SELECT y FROM heap AS h (y);
ALTER TABLE heap ADD z INTEGER;
SELECT c, y FROM size, aliased;
= 2 | 1
= 2 | 1

CREATE OR REPLACE VIEW load (name, trips, people) AS SELECT name, trips, people FROM busy;
! 42000
CREATE VIEW twice AS SELECT id, id FROM boat;
! 42S21
CREATE VIEW short (a) AS SELECT id, name FROM boat;
! 42000

# A view means the same whatever the schema and the mode of its reader.
@ connect schema=PORT Mode=phoenix
CREATE TABLE boat (id INTEGER PRIMARY KEY);
CREATE SEQUENCE ticket START WITH 7;
CREATE VIEW odd AS WITH w AS (SELECT COUNT(*) AS c FROM boat)
  SELECT c, '' AS blank, LENGTH('a\\b') AS three, NEXT VALUE FOR ticket AS t FROM w;
@ connect
SELECT * FROM port.odd;
= 0 | NULL | 3 | 7
SELECT view_definition LIKE '%FROM PORT.boat)%FOR PORT.ticket%FROM w' FROM information_schema.views
  WHERE table_name = 'ODD';
= true
CREATE VIEW plain AS SELECT '' AS blank, LENGTH('a\\b') AS four;
@ connect Mode=phoenix
SELECT blank IS NULL, four FROM plain;
= false | 4
