# Text that is a prefix of other text, and negative decimals, in DESC key parts.
CREATE TABLE quote (
  code VARCHAR NOT NULL, spread DECIMAL(7,3) NOT NULL, id INTEGER
  CONSTRAINT pk PRIMARY KEY (code DESC, spread DESC));
UPSERT INTO quote VALUES
  ('r', 0, 1), ('r', -0.25, 2), ('r', -12.5, 3), ('r', 0.25, 4), ('r', 0.251, 5),
  ('ru', -0.001, 6), ('rub', 9, 7), ('s', -900, 8), ('q', 3, 9);

SELECT code, spread FROM quote ORDER BY code DESC, spread DESC;
= s | -900.000
= rub | 9.000
= ru | -0.001
= r | 0.251
= r | 0.250
= r | 0.000
= r | -0.250
= r | -12.500
= q | 3.000
- SORT

SELECT id FROM quote WHERE code > 'r' AND code <= 'rub' ORDER BY code;
= 6
= 7
+ REVERSE
SELECT id FROM quote WHERE code < 'ru' AND spread > 0.25 ORDER BY id;
= 5
= 9
SELECT id FROM quote WHERE code LIKE 'ru%' ORDER BY id;
= 6
= 7
+ RANGE
SELECT id FROM quote WHERE code = 'r' AND spread BETWEEN -0.25 AND 0.2505 ORDER BY spread;
= 2
= 1
= 4
SELECT id FROM quote WHERE code IN ('s', 'ru', 'q', 'rubx') ORDER BY id;
= 6
= 8
= 9
SELECT id FROM quote WHERE spread NOT BETWEEN -12.5 AND 3 ORDER BY id;
= 7
= 8

# A row value may list the key's columns in any order.
SELECT id FROM quote WHERE (spread, code) IN ((-900, 's'), (0.001, 'ru'), (0, 'r')) ORDER BY id;
= 1
= 8
+ POINT
DELETE FROM quote WHERE (spread, code) IN ((3, 'q'), (9, 'rub'), (9, 'q'));
* 2

# NULL comes first in a DESC part too, unless the query says otherwise.
CREATE TABLE lane (name VARCHAR, no INTEGER NOT NULL CONSTRAINT pk PRIMARY KEY (name DESC, no));
UPSERT INTO lane VALUES ('fast', 1), (NULL, 2), ('slow', 3);
SELECT no FROM lane ORDER BY name DESC;
= 2
= 3
= 1
SELECT no FROM lane ORDER BY name DESC NULLS LAST;
= 3
= 1
= 2
SELECT no FROM lane ORDER BY name;
= 2
= 1
= 3
SELECT no FROM lane WHERE name < 'slow';
= 1
