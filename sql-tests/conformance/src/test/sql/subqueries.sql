# A subquery with one value narrows a scan as a literal does.
CREATE TABLE login (
  id INTEGER PRIMARY KEY, who CHAR(4), at TIMESTAMP(3), score FLOAT) IMMUTABLE_ROWS=TRUE;
UPSERT INTO login VALUES
  (1, 'al', '2024-01-01 00:00:00.123456', 0.1), (2, 'bo', NULL, 0.2), (5, 'al', NULL, NULL);

SELECT who FROM login WHERE id = (SELECT MAX(id) FROM login);
= al
+ SUBQUERY
+ LIMIT 1
+ keys: ID = ?
- JOIN
SELECT id FROM login WHERE id > (SELECT AVG(id) FROM login) - 1;
= 2
= 5
+ keys: ID >
SELECT id FROM login WHERE id < (SELECT MAX(id) FROM login WHERE id < (SELECT MAX(id) FROM login));
= 1
SELECT id FROM login WHERE id = ABS((SELECT -MIN(id) FROM login WHERE UPPER(who) = UPPER('bo  ')));
= 2
SELECT id FROM login WHERE who = (SELECT who FROM login WHERE id = 1);
= 1
= 5
SELECT id FROM login WHERE (SELECT who FROM login WHERE id = 2) || id = 'bo  5';
= 5
SELECT at FROM login WHERE score = (SELECT MIN(score) FROM login);
= 2024-01-01 00:00:00.123456
SELECT id FROM login WHERE id = COALESCE((SELECT id FROM login WHERE id = 9), 2);
= 2
SELECT id FROM login WHERE id = (SELECT id FROM login WHERE id = 9);
SELECT id FROM login WHERE id = (SELECT id FROM login);
! 21000
SELECT id FROM login a WHERE id = (SELECT MAX(id) FROM login b WHERE b.who = a.who) ORDER BY id;
= 2
= 5
- SUBQUERY

@ mark before
DELETE FROM login WHERE id = (SELECT MAX(id) FROM login);
* 1
SELECT id FROM login WHERE id = (SELECT MAX(id) FROM login);
= 2

# WHERE needs no FROM.
SELECT 1 WHERE 1 = 0;
SELECT 1 IS DISTINCT FROM 2, (SELECT 3 WHERE FALSE) WHERE TRUE UNION ALL SELECT FALSE, 4 WHERE TRUE;
= true | NULL
= false | 4
INSERT INTO login (id) SELECT 7 WHERE NOT EXISTS (SELECT 1 FROM login WHERE id = 7);
* 1
INSERT INTO login (id) SELECT 7 WHERE NOT EXISTS (SELECT 1 FROM login WHERE id = 7);
* 0

@ connect CurrentSCN=${before}
SELECT id FROM login WHERE id = (SELECT MAX(id) FROM login);
= 5

# It reads the transaction's own writes.
@ connect Mode=phoenix
UPSERT INTO login (id) VALUES (8);
DELETE FROM login WHERE id = (SELECT MIN(id) FROM login);
* 1
SELECT id FROM login WHERE id IN ((SELECT MIN(id) FROM login), (SELECT MAX(id) FROM login));
= 2
= 8
