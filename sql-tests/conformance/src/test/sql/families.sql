# A seed bank, with columns in several families and a schema that changes.
CREATE TABLE seed (
  lot VARCHAR PRIMARY KEY, dry.grams INTEGER, dry.shelf CHAR(3) DEFAULT 'top',
  wet.grams INTEGER, wet.tank VARCHAR, checks BIGINT DEFAULT 2) DEFAULT_COLUMN_FAMILY='MAIN';
UPSERT INTO seed VALUES ('oat', 40, 'low', 65, 't1', 9);
UPSERT INTO seed (lot) VALUES ('pea');
UPSERT INTO seed (lot, dry.grams, shelf, checks) VALUES ('rye', 15, NULL, NULL);

# A default shows where the column was never set; a NULL that was written stays.
SELECT * FROM seed ORDER BY lot;
= oat | 40 | low | 65 | t1 | 9
= pea | NULL | top | NULL | NULL | 2
= rye | 15 | NULL | NULL | NULL | NULL

SELECT lot, wet.* FROM seed WHERE lot = 'oat';
= oat | 65 | t1
+ WET
- DRY
SELECT s.wet.grams - s.dry.grams, main.checks FROM seed s WHERE s.tank = 't1';
= 25 | 9
SELECT COUNT(*), COUNT(shelf), COUNT(tank), SUM(checks) FROM seed;
= 3 | 2 | 1 | 11
SELECT COUNT(*) FROM seed;
= 3
- WET
- DRY
SELECT lot FROM seed WHERE wet.grams IS NULL AND (dry.grams > 10 OR shelf = 'top') ORDER BY lot;
= pea
= rye
SELECT grams FROM seed;
! 42702
SELECT damp.grams FROM seed;
! 42S22

# A row with no value in the family that is read is still a row.
UPSERT INTO seed (lot, tank) VALUES ('oat', NULL);
SELECT tank FROM seed;
= NULL
= NULL
= NULL

ALTER TABLE seed ADD lab.tester VARCHAR, lab.rounds INTEGER DEFAULT 3;
ALTER TABLE seed ADD IF NOT EXISTS lab.tester VARCHAR;
ALTER TABLE seed ADD lab.tester VARCHAR;
! 42S21
UPDATE seed SET tester = 'ann', rounds = rounds + 1 WHERE lot = 'pea';
* 1
SELECT lab.* FROM seed ORDER BY lot;
= NULL | 3
= ann | 4
= NULL | 3

# A dropped column's values do not return with its name.
ALTER TABLE seed DROP COLUMN dry.grams;
SELECT grams FROM seed WHERE lot = 'oat';
= 65
ALTER TABLE seed ADD dry.grams INTEGER;
SELECT COUNT(dry.grams) FROM seed;
= 0
ALTER TABLE seed DROP COLUMN IF EXISTS colour;
ALTER TABLE seed DROP COLUMN lot;
! 42000

# Nor do a deleted row's values return with its key.
DELETE FROM seed WHERE tester = 'ann';
* 1
UPSERT INTO seed (lot) VALUES ('pea');
COMPACT TABLE seed;
SELECT tester, rounds, shelf FROM seed WHERE lot = 'pea';
= NULL | 3 | top

# Quoted names keep their case.
CREATE TABLE "Tray" (id INTEGER PRIMARY KEY, "rows" INTEGER, "Rows" INTEGER);
UPSERT INTO "Tray" VALUES (1, 2, 3);
SELECT "Rows", "rows" FROM "Tray";
= 3 | 2
SELECT id FROM Tray;
! 42S02
