# A nursery's stock, reached through views of one table.
CREATE TABLE plant (
  kind CHAR(4) NOT NULL, id INTEGER NOT NULL, bed VARCHAR, height DECIMAL(4,1)
  CONSTRAINT pk PRIMARY KEY (kind, id));
UPSERT INTO plant VALUES ('tree', 1, 'a', 2.5), ('tree', 2, NULL, 7), ('herb', 1, 'a', 0.2);
CREATE VIEW tree (bark VARCHAR, rings INTEGER DEFAULT 1) AS SELECT * FROM plant WHERE kind = 'tree';
CREATE VIEW unplanted AS SELECT * FROM tree WHERE bed IS NULL UPDATE_CACHE_FREQUENCY=100;
CREATE VIEW tall AS SELECT * FROM plant WHERE height > 5;
CREATE VIEW everything AS SELECT * FROM plant DISABLE_WAL=true;

# Equalities, in any form, are filled in.
UPSERT INTO unplanted (id, bark) VALUES (3, 'grey');
SELECT kind, id, bed, bark FROM unplanted;
= tree | 2 | NULL | NULL
= tree | 3 | NULL | grey
+ KIND = 'tree'
SELECT rings FROM tree WHERE id = 3;
= 1
UPSERT INTO unplanted (id, bed) VALUES (4, 'b');
! 44000
CREATE VIEW herb_c AS SELECT * FROM plant WHERE ('herb', 'c') = (kind, plant.bed) WITH CHECK OPTION;
UPSERT INTO herb_c (id) VALUES (2);
SELECT * FROM everything WHERE kind = 'herb';
= herb | 1 | a | 0.2
= herb | 2 | c | NULL

# A filter may read the view's own columns.
CREATE VIEW potted (pot INTEGER) AS SELECT * FROM plant WHERE pot = 9;
UPSERT INTO potted (kind, id) VALUES ('herb', 1);
SELECT kind, id, pot FROM potted;
= herb | 1 | 9

# Any other filter makes a view read-only, and so does one that no row can meet.
DELETE FROM tall;
! 42809
CREATE VIEW tall_tree AS SELECT * FROM tall WHERE kind = 'tree';
UPSERT INTO tall_tree (id) VALUES (5);
! 42809
CREATE VIEW cut_off AS SELECT * FROM plant WHERE height = 2.55;
UPSERT INTO cut_off (kind, id) VALUES ('herb', 6);
! 42809
CREATE VIEW both_kinds AS SELECT * FROM tree WHERE kind = 'herb';
UPSERT INTO both_kinds (id) VALUES (7);
! 42809
CREATE VIEW too_long AS SELECT * FROM plant WHERE kind = 'shrub';
UPSERT INTO too_long (id) VALUES (8);
! 42809

# A view follows its table, and its own columns stay out of it.
ALTER TABLE plant ADD price INTEGER;
ALTER TABLE plant RENAME COLUMN bed TO plot;
ALTER VIEW tree ADD IF NOT EXISTS leaf VARCHAR;
ALTER VIEW tree DROP COLUMN rings, height;
SELECT * FROM unplanted WHERE id = 3;
= tree | 3 | NULL | NULL | grey | NULL
SELECT * FROM plant WHERE id = 3;
= tree | 3 | NULL | NULL | NULL
SELECT id FROM tree OFFSET (kind, id) = ('tree', 2);
= 3

ALTER TABLE tree ADD moss INTEGER;
! 42000
ALTER VIEW plant ADD moss INTEGER;
! 42000
CREATE VIEW grove (age INTEGER) AS SELECT * FROM plant WHERE kind = 'oaks';
CREATE VIEW old_grove AS SELECT * FROM grove WHERE age = 900;
CREATE INDEX by_age ON grove (age);
UPSERT INTO old_grove (id) VALUES (1);
SELECT age FROM grove;
= 900
ALTER VIEW grove RENAME TO wood;
SELECT age FROM grove;
! 42S02
SELECT wood.id, old_grove.age FROM wood JOIN old_grove USING (kind);
= 1 | 900
ALTER VIEW wood RENAME TO plant;
! 42S01
ALTER VIEW wood RENAME TO park.wood;
! 42000
CREATE VIEW ages AS SELECT age FROM wood;
ALTER VIEW wood RENAME TO grove;
! 2BP01
DELETE FROM wood;
DROP VIEW wood CASCADE;
SELECT * FROM old_grove;
! 42S02

CREATE VIEW keyed (n INTEGER PRIMARY KEY) AS SELECT * FROM plant;
! 42000
CREATE VIEW mapped (k VARCHAR PRIMARY KEY);
! 42S02
CREATE VIEW recent (n INTEGER) AS SELECT * FROM plant WHERE RAND() > 0.5;
! 42000
CREATE VIEW lost (n INTEGER) AS SELECT * FROM nowhere;
! 42S02
CREATE VIEW lost AS SELECT * FROM plant WHERE nothing = 1;
! 42S22
CREATE VIEW lost AS SELECT * FROM plant WHERE id + 1;
! 42804
CREATE OR REPLACE VIEW tree AS SELECT * FROM unplanted;
! 42000
