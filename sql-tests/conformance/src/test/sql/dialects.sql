# What applications written for Phoenix or PostgreSQL rely on.
CREATE TABLE bin (
  aisle VARCHAR NOT NULL, rack INTEGER NOT NULL, level INTEGER NOT NULL, id INTEGER, stock INTEGER,
  price DECIMAL(8, 2), weight DOUBLE, seen TIMESTAMP, note VARCHAR
  CONSTRAINT pk PRIMARY KEY (aisle, rack DESC, level));
UPSERT INTO bin VALUES
  ('a', 1, 1, 1, 0, 10.5, 2.7, 31622400000, '{"n": 4}'), ('a', 2, 1, 2, 5, 100, -2.7, NULL, '[1]'),
  ('a', 2, 2, 3, 5, NULL, NULL, NULL, '7'), ('b', 1, 1, 4, NULL, NULL, NULL, NULL, '{');

# A shorter bound stands for all the keys that start with it.
SELECT id FROM bin WHERE (aisle, rack, level) > ('a', 2);
= 4
SELECT id FROM bin WHERE (aisle, rack, level) >= ('a', 2) ORDER BY id;
= 2
= 3
= 4
SELECT COUNT(*) FROM bin WHERE (aisle, rack) <= ('a');
= 3
SELECT id FROM bin WHERE (aisle, rack, level) BETWEEN ('a', 2, 2) AND ('b') ORDER BY id;
= 3
= 4
# A longer one comes after the key that it starts with.
SELECT id FROM bin WHERE (aisle, rack) >= ('a', 2, 0);
= 4
SELECT id FROM bin WHERE ('a', 1, 0) > (aisle, rack);
= 1
SELECT id FROM bin WHERE (aisle, rack) = ('a', 2, 0);
! 42804
SELECT id FROM bin ORDER BY (rack, id) DESC;
= 3
= 2
= 4
= 1
SELECT id FROM bin WHERE (stock, rack) IS NOT DISTINCT FROM (NULL, 1);
= 4

SELECT price || '$', CAST(weight AS INTEGER), CAST(price AS INTEGER) FROM bin WHERE id < 3 ORDER BY id;
= 10.5$ | 2 | 11
= 100$ | -2 | 100
SELECT CAST(CAST('a' AS CHAR(3)) AS VARCHAR) || '.', ARRAY_REMOVE(ARRAY[1], 1),
  ARRAY_LENGTH(ARRAY_PREPEND(NULL, ARRAY[1])), ARRAY_LENGTH(ARRAY_PREPEND(NULL, ARRAY['a']));
= a  . | NULL | 1 | 2
SELECT DAYOFWEEK(DATE '2024-03-03'), {fn DAYOFWEEK({d '2024-03-03'})};
= 7 | 1
SELECT TO_CHAR(seen, 'yyyy-MM-dd') FROM bin WHERE id = 1;
= 1971-01-02
UPSERT INTO bin (aisle, rack, level, seen) VALUES ('c', 1, 1, 20240131);
! 22018
SELECT TO_CHAR(TO_DATE('2023-02-29 13:05', 'yyyy-MM-dd hh:mm'), 'MM-dd HH:mm');
= 03-01 13:05
SELECT TO_TIMESTAMP('10:00:00.123456', 'HH:mm:ss.SSSSSS');
! 22007

# A subquery in a branch that is not taken raises no error.
SELECT CASE WHEN id > 9 THEN (SELECT id FROM bin) ELSE 0 END, COALESCE(id, (SELECT id FROM bin))
  FROM bin WHERE id = 1;
= 0 | 1
SELECT id FROM bin WHERE id = CASE WHEN rack > 9 THEN (SELECT id FROM bin) ELSE 2 END;
= 2
SELECT CASE WHEN stock > 0 THEN (SELECT 10 / o.stock FROM bin i WHERE i.id = o.id) END
  FROM bin o WHERE id < 3 ORDER BY id;
= NULL
= 2
SELECT CASE WHEN rack = 1 THEN (SELECT id FROM bin i WHERE i.stock = o.stock) END FROM bin o ORDER BY id;
= 1
= NULL
= NULL
= NULL
SELECT CASE WHEN rack = 2 THEN (SELECT id FROM bin i WHERE i.stock = o.stock) END FROM bin o;
! 21000

# An array of keys is looked up.
SELECT id FROM bin WHERE aisle = ANY(STRING_TO_ARRAY('b,x,c', ',', 'x'));
= 4
- FULL
SELECT id FROM bin WHERE aisle = 'a' AND rack = ANY(ARRAY_CAT(ARRAY[2.0], ARRAY[1.5, 2])) ORDER BY id;
= 2
= 3
SELECT id FROM bin WHERE aisle = ANY(ARRAY_FILL('a', 0));

SELECT j.id, j.other FROM (bin JOIN (SELECT id AS other FROM bin) o ON other = id + 3) AS j;
= 1 | 4
SELECT '1'::int + 1, -b.price::int, (id + 1)::text || 'x', ABS(weight)::numeric(3, 0)::text,
  CASE WHEN id = 1 THEN '5' END::double precision, COUNT(*) OVER ()::text FROM bin b WHERE id = 1;
= 2 | -11 | 2x | 3 | 5.0 | 1
SELECT TO_CHAR(seen + INTERVAL '100 days' - INTERVAL '1 Hour' + INTERVAL '2 weeks', 'MM-dd HH') FROM bin WHERE id = 1;
= 04-25 23
SELECT JSON_VALUE(note, '$.n' RETURNING INTEGER) + 1 FROM bin WHERE id = 1;
= 5
SELECT note IS JSON, note IS JSON OBJECT, note IS NOT JSON ARRAY, note IS JSON SCALAR FROM bin ORDER BY id;
= true | true | true | false
= true | false | false | false
= true | false | true | true
= false | false | true | false
SELECT SPLIT_PART('a.b.c', '.', 2), SPLIT_PART('a.b.c', '.', -1), CONCAT_WS('-', 'a', NULL, 3),
  TRANSLATE('abca', 'ab', 'x'), STARTS_WITH('abc', 'ab'), STRPOS('abc', 'c'), BTRIM('xax', 'x');
= b | c | a-3 | xcx | true | 3 | a

SELECT stock FROM bin ORDER BY stock DESC NULLS LAST FETCH FIRST ROW WITH TIES;
= 5
= 5
SELECT rack FROM bin ORDER BY 1 OFFSET 1 ROW FETCH NEXT 2 ROWS WITH TIES;
= 1
= 2
= 2
SELECT rack FROM bin ORDER BY 1 OFFSET 1 ROW FETCH NEXT 0 ROWS WITH TIES;
SELECT id FROM bin FETCH FIRST 1 ROW WITH TIES;
! 42000
SELECT id FROM bin ORDER BY id LIMIT 1 + 1 OFFSET (3 - 1) * 1;
= 3
= 4
SELECT COUNT(*) FROM (SELECT id FROM bin LIMIT NULL OFFSET (1));
= 3
SELECT id FROM bin ORDER BY id FETCH FIRST -1 ROW WITH TIES;
! 22023
SELECT id FROM bin LIMIT (SELECT 1);
! 22023
SELECT id FROM bin LIMIT 1 + 1 LIMIT 2;
! 42000
DELETE FROM bin ORDER BY rack DESC FETCH FIRST 1 ROW WITH TIES;
SELECT id FROM bin ORDER BY id;
= 1
= 4

SELECT CURRENT_TIMESTAMP(0) = TRUNC(CURRENT_TIMESTAMP, 'SECOND');
= true
# A call could never reach a Java function with the name of an aggregate or a window function.
CREATE FUNCTION sum(INTEGER) RETURNS INTEGER AS 'java.lang.Math.abs';
! 42000
CREATE FUNCTION row_number(INTEGER) RETURNS INTEGER AS 'java.lang.Math.abs';
! 42000

# Query builders name a column in full, also in SET. Spark and others spell types their own way.
CREATE TABLE shop.part (id BYTE PRIMARY KEY, sold BIT(1), f.note NVARCHAR(9), scan LONGVARBINARY);
INSERT INTO shop.part (id, part.sold) VALUES (1, FALSE);
UPDATE shop.part SET shop.part.sold = TRUE, part.f.note = 'x' WHERE shop.part.id = 1;
SELECT id, note FROM shop.part WHERE sold;
= 1 | x
UPDATE shop.part SET other.part.sold = TRUE;
! 42S22
SELECT data_type FROM information_schema.columns WHERE table_name = 'PART' ORDER BY ordinal_position;
= TINYINT
= BOOLEAN
= VARCHAR
= VARBINARY
CREATE TABLE bits (flags BIT(8));
! 42000
