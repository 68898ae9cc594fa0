# Ferry crossings, keyed by text, a nullable part, a signed number and a descending date.
CREATE TABLE crossing (
  port VARCHAR NOT NULL, pier VARCHAR, tide INTEGER NOT NULL, sailed DATE NOT NULL, cars INTEGER
  CONSTRAINT pk PRIMARY KEY (port, pier, tide, sailed DESC));
UPSERT INTO crossing VALUES
  ('kiel', 'n', -3, '2021-06-01 07:00:00', 1), ('kiel', 'n', -3, '2021-06-02 07:00:00', 2),
  ('kiel', 'n', 2, '2021-06-01 07:00:00', 3), ('kiel', 'nw', -1, '1965-01-05 12:00:00', 4),
  ('kiel', NULL, 0, '2021-06-03 07:00:00', 5), ('kielce', 'e', 1, '2021-06-01 07:00:00', 6),
  ('kie', 'e', 7, '2021-06-04 07:00:00', 7), ('Visby', NULL, -9, '2021-06-05 07:00:00', 8);
* 8

SELECT cars FROM crossing ORDER BY port, pier, tide, sailed DESC;
= 8
= 7
= 5
= 2
= 1
= 3
= 4
= 6
- SORT

SELECT cars FROM crossing WHERE port = 'kiel' AND pier = 'n' AND tide = -3 AND sailed = TO_DATE('2021-06-02 07:00:00');
= 2
+ POINT

SELECT sailed FROM crossing WHERE port = 'kiel' AND pier = 'n' AND tide = -3 AND sailed < TO_DATE('2021-06-02');
= 2021-06-01 07:00:00.000
+ RANGE

SELECT cars FROM crossing WHERE port = 'kiel' AND pier = 'n' ORDER BY tide DESC, sailed;
= 3
= 1
= 2
+ REVERSE
- SORT

SELECT cars FROM crossing WHERE port LIKE 'kiel%' AND tide > 0 ORDER BY cars;
= 3
= 6
- FULL

SELECT cars FROM crossing WHERE port IN ('kie', 'kiel', 'oulu') AND tide IN (-1, 7) ORDER BY cars;
= 4
= 7
+ SKIP

# A NULL part satisfies IS NULL and no comparison.
SELECT cars FROM crossing WHERE pier IS NULL ORDER BY cars;
= 5
= 8
SELECT cars FROM crossing WHERE port = 'kiel' AND pier < 'nw' ORDER BY cars;
= 1
= 2
= 3
SELECT cars FROM crossing WHERE port = 'kiel' AND (pier > 'n' OR pier IS NULL) ORDER BY cars;
= 4
= 5
SELECT COUNT(*) FROM crossing WHERE pier <> 'n';
= 3
SELECT DISTINCT pier FROM crossing WHERE port = 'kiel' ORDER BY pier DESC;
= NULL
= nw
= n
SELECT cars FROM crossing WHERE port = 'kiel' ORDER BY pier NULLS LAST, tide, sailed DESC LIMIT 2 OFFSET 3;
= 4
= 5

# Bounds that the column's type cannot hold.
SELECT cars FROM crossing WHERE tide > -1.5 AND tide < 1.5 ORDER BY tide;
= 4
= 5
= 6
SELECT COUNT(*) FROM crossing WHERE tide < 9000000000;
= 8
SELECT cars FROM crossing WHERE tide = 0.5;
SELECT cars FROM crossing WHERE port = 'kiel' AND port = 'kie';

SELECT cars FROM crossing WHERE sailed BETWEEN DATE '1900-01-01' AND DATE '1970-01-01';
= 4
+ SKIP
SELECT cars FROM crossing WHERE port < 'a' OR (port > 'kie' AND port < 'kielce' AND tide >= 2) ORDER BY port;
= 8
= 3
UPSERT INTO crossing (port, tide, cars) VALUES ('oulu', 1, 9);
! 23502

# MIN and MAX of a key part pass over its NULLs.
CREATE TABLE depot (land CHAR(2) NOT NULL, town VARCHAR CONSTRAINT pk PRIMARY KEY (land, town DESC))
  DEFAULT_COLUMN_FAMILY="d" SPLIT ON ('FRLyon', 'NO');
UPSERT INTO depot VALUES ('FR', NULL), ('FR', 'Metz'), ('FR', 'Agen'), ('NO', NULL);
SELECT MIN(town) FROM depot WHERE land = 'FR';
= Agen
+ LIMIT 1
SELECT MAX(town) FROM depot WHERE land = 'FR';
= Metz
SELECT MIN(town) FROM depot WHERE land = 'NO';
= NULL
SELECT MAX(land) FROM depot WHERE land < 'A';
= NULL
