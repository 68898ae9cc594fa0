# Pages of a library's shelves, by row value, LIMIT, OFFSET and FETCH.
CREATE TABLE book (
  room VARCHAR NOT NULL, shelf INTEGER NOT NULL, slot INTEGER NOT NULL, id INTEGER, loans INTEGER
  CONSTRAINT pk PRIMARY KEY (room, shelf, slot));
UPSERT INTO book VALUES
  ('e', 2, 1, 1, 6), ('e', 2, 4, 2, NULL), ('e', 11, 1, 3, 2), ('east', -5, 4, 4, 6),
  ('east', 2, 4, 5, 9), ('w', 0, 0, 6, NULL), ('w', 0, 3, 7, 1);

SELECT id FROM book WHERE (room, shelf, slot) > ('e', 2, 4) ORDER BY room, shelf, slot LIMIT 2;
= 3
= 4
+ RANGE
- SORT
SELECT id FROM book WHERE (room, shelf, slot) > ('w', 0, 3) ORDER BY room, shelf, slot LIMIT 2;
SELECT id FROM book WHERE (room, shelf, slot) < ('east', 2, 4) ORDER BY room DESC, shelf DESC, slot DESC LIMIT 2;
= 4
= 3
+ REVERSE
SELECT id FROM book WHERE room = 'e' AND (shelf, slot) >= (2, 2) ORDER BY shelf, slot;
= 2
= 3
SELECT id FROM book WHERE (room, shelf) > ('e', 2) AND (room, shelf) <= ('east', 2) ORDER BY id;
= 3
= 4
= 5
SELECT id FROM book WHERE room IN ('e', 'w') AND (room, shelf, slot) > ('e', 2, 4) ORDER BY id;
= 3
= 6
= 7
SELECT id FROM book WHERE (shelf, slot) = (2, 4) ORDER BY room;
= 2
= 5
SELECT id FROM book WHERE (loans, room) > (6, 'e') ORDER BY loans;
= 4
= 5

SELECT id FROM book ORDER BY room, shelf, slot OFFSET 5;
= 6
= 7
SELECT id FROM book ORDER BY room, shelf, slot OFFSET 1 ROW FETCH NEXT 2 ROWS ONLY;
= 2
= 3
SELECT id FROM book ORDER BY room, shelf, slot LIMIT 3 OFFSET 7;
SELECT id FROM book LIMIT 0;
SELECT COUNT(*) FROM (SELECT id FROM book LIMIT 5 OFFSET 4);
= 3

# An OFFSET that is a key starts after that key, whether or not it has a row.
SELECT id FROM book ORDER BY room, shelf, slot LIMIT 2 OFFSET (room, shelf, slot) = ('e', 11, 1);
= 4
= 5
SELECT id FROM book ORDER BY room, shelf, slot LIMIT 1 OFFSET (room, shelf, slot) = ('f', 0, 0);
= 6

# NULLs come first in both directions.
SELECT id FROM book ORDER BY loans DESC, id LIMIT 3;
= 2
= 6
= 5
SELECT DISTINCT loans FROM book ORDER BY loans NULLS LAST LIMIT 2 OFFSET 3;
= 9
= NULL
SELECT room, COUNT(*) FROM book GROUP BY room ORDER BY room LIMIT 1 OFFSET 1;
= east | 2
