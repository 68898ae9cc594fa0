# Salt and split points change where rows lie, and no answer.
CREATE TABLE lap (
  heat INTEGER NOT NULL, runner VARCHAR NOT NULL, secs INTEGER
  CONSTRAINT pk PRIMARY KEY (heat, runner)) SALT_BUCKETS=5;
UPSERT INTO lap VALUES (2, 'bo', 61), (1, 'cy', 58), (-4, 'al', 70), (1, 'al', 64), (3, 'bo', 59), (2, 'al', 66);
UPSERT INTO lap SELECT heat + 20, runner, secs - 50 FROM lap WHERE heat = 1;
* 2

SELECT heat, runner FROM lap ORDER BY heat, runner LIMIT 4 OFFSET 2;
= 1 | cy
= 2 | al
= 2 | bo
= 3 | bo
- SORT
SELECT secs FROM lap ORDER BY heat DESC, runner DESC LIMIT 3;
= 8
= 14
= 59
+ REVERSE
SELECT secs FROM lap WHERE heat = 2 AND runner = 'bo';
= 61
+ POINT
SELECT secs FROM lap WHERE heat IN (1, 21, 50) AND runner IN ('cy', 'bo') ORDER BY heat;
= 58
= 8
SELECT secs FROM lap WHERE (heat, runner) > (2, 'al') AND secs > 10 ORDER BY heat, runner;
= 61
= 59
= 14
SELECT heat, SUM(secs) FROM lap WHERE heat BETWEEN -4 AND 2 GROUP BY heat ORDER BY 1;
= -4 | 70
= 1 | 122
= 2 | 127
SELECT runner, COUNT(DISTINCT heat) FROM lap GROUP BY runner ORDER BY runner;
= al | 4
= bo | 2
= cy | 2

CREATE TABLE club (runner VARCHAR PRIMARY KEY, best INTEGER) SPLIT ON ('b', 'cy');

# Of several rows for one key, the last in the query's order wins.
UPSERT INTO club SELECT runner, secs FROM lap ORDER BY secs DESC;
* 8
INSERT INTO club (runner) VALUES ('b'), ('di');
SELECT * FROM club WHERE runner >= 'b' ORDER BY runner DESC;
= di | NULL
= cy | 8
= bo | 59
= b | NULL
SELECT c.runner, MAX(l.secs) - c.best FROM club c JOIN lap l ON l.runner = c.runner
  GROUP BY c.runner, c.best ORDER BY c.runner;
= al | 56
= bo | 2
= cy | 50

UPSERT INTO lap SELECT heat, runner, 0 FROM lap ORDER BY heat, runner LIMIT 2;
* 2
DELETE FROM lap WHERE secs = 0 OR heat > 20;
* 4
UPDATE STATISTICS lap;
SELECT COUNT(*), MIN(heat), MAX(heat) FROM lap;
= 4 | 1 | 3
