# ON DUPLICATE KEY, under auto-commit and in a transaction.
CREATE TABLE hits (page VARCHAR NOT NULL, part VARCHAR, n BIGINT, last BIGINT, note CHAR(4) DEFAULT 'new'
  CONSTRAINT pk PRIMARY KEY (page, part DESC)) SALT_BUCKETS=2;

UPSERT INTO hits VALUES ('a', 'x', 1) ON DUPLICATE KEY UPDATE n = n + 1;
* 1
# Every value is worked out from the row as it was, and VALUES is then not used.
UPSERT INTO hits VALUES ('a', 'x', 50, 50) ON DUPLICATE KEY UPDATE n = n + 1, last = n, note = note || '';
* 1
UPSERT INTO hits VALUES ('a', 'x', 9) ON DUPLICATE KEY IGNORE;
* 0
UPSERT INTO hits VALUES ('b', 'x', 9) ON DUPLICATE KEY UPDATE_ONLY n = 0;
* 0
UPSERT INTO hits VALUES ('a', 'x') ON DUPLICATE KEY UPDATE_ONLY n = CASE WHEN note = 'new' THEN n * 10 END;
* 1
SELECT * FROM hits;
= a | x | 20 | 1 | new

# A value of the branch that is not taken raises no error.
UPSERT INTO hits VALUES ('c', 'x', 0) ON DUPLICATE KEY UPDATE n = 1 / 0;
* 1
UPSERT INTO hits VALUES ('c', 'x', 0) ON DUPLICATE KEY UPDATE n = 1 / n;
! 22012
UPSERT INTO hits VALUES ('c', 'x', 0) ON DUPLICATE KEY UPDATE note = 'too long';
! 22001

# Repeated keys are taken in order, also those with a NULL part.
UPSERT INTO hits (page, part, n) VALUES ('d', NULL, 1), ('a', 'x', 0), ('d', NULL, 0), ('d', NULL, 0)
  ON DUPLICATE KEY UPDATE n = n * 2;
* 4
UPSERT INTO hits (page, n) VALUES ('d', 0) ON DUPLICATE KEY UPDATE n = n + 1;
* 1
UPSERT INTO hits (page, part, n) VALUES ('e', 'x', 1), ('e', 'x', 2), ('a', 'x', 3) ON DUPLICATE KEY IGNORE;
* 1
UPSERT INTO hits (page, part, n) SELECT 'f', 'x', n FROM hits ORDER BY page ON DUPLICATE KEY UPDATE n = n + 1;
* 4
SELECT page, part, n FROM hits;
= a | x | 40
= c | x | 0
= d | NULL | 5
= e | x | 1
= f | x | 43

# As in Phoenix, RETURNING also shows a row that was left alone.
UPSERT INTO hits VALUES ('a', 'x', 0), ('g', 'x', 7) ON DUPLICATE KEY IGNORE RETURNING page, n, note;
= a | 40 | new
= g | 7 | new
UPSERT INTO hits VALUES ('g', 'x', 0) ON DUPLICATE KEY UPDATE n = n + 1, note = DEFAULT RETURNING *;
= g | x | 8 | NULL | new
+ ON DUPLICATE KEY UPDATE (N, NOTE)

BEGIN;
DELETE FROM hits WHERE page = 'a';
UPSERT INTO hits VALUES ('a', 'x', 1) ON DUPLICATE KEY UPDATE n = n + 1;
UPSERT INTO hits VALUES ('a', 'x', 1) ON DUPLICATE KEY UPDATE n = n + 1;
UPSERT INTO hits VALUES ('g', 'x', 100);
UPSERT INTO hits VALUES ('g', 'x', 1) ON DUPLICATE KEY UPDATE n = n + 1;
COMMIT;
SELECT page, n, last FROM hits WHERE page IN ('a', 'g');
= a | 2 | NULL
= g | 101 | NULL

UPSERT INTO hits VALUES ('a', 'x') ON DUPLICATE KEY UPDATE part = 'y';
! 42000
UPSERT INTO hits VALUES ('a', 'x') ON DUPLICATE KEY UPDATE n = 1, n = 2;
! 42000
UPSERT INTO hits VALUES ('a', 'x') ON DUPLICATE KEY UPDATE n = SUM(n);
! 42000
UPSERT INTO hits VALUES ('a', 'x') ON DUPLICATE KEY UPDATE n = (SELECT MAX(n) FROM hits);
! 42000

@ connect Mode=phoenix
UPSERT INTO hits VALUES ('a', 'x') ON DUPLICATE KEY UPDATE note = SUBSTR('a', 2) RETURNING note;
= NULL
@ connect CurrentSCN=5
UPSERT INTO hits VALUES ('a', 'x') ON DUPLICATE KEY IGNORE;
! 42000

# ON CONFLICT and EXCLUDED, as jOOQ and Hibernate write them.
@ connect
CREATE TABLE dk_bin (shelf INTEGER NOT NULL, sku VARCHAR NOT NULL, qty INTEGER, b.note VARCHAR,
  CONSTRAINT pk PRIMARY KEY (shelf, sku DESC)) SALT_BUCKETS=2;
INSERT INTO dk_bin (shelf, sku, qty) VALUES (1, 'nut', 1), (1, 'nut', 2), (2, 'nut', 7)
  ON CONFLICT (sku, shelf) DO UPDATE SET qty = dk_bin.qty + excluded.qty;
* 3
INSERT INTO dk_bin VALUES (1, 'nut', 9, 'x') ON CONFLICT DO NOTHING;
* 0
INSERT INTO dk_bin AS d (note, sku, shelf, qty) VALUES ('late', 'nut', 2, 5) ON CONFLICT (shelf, sku)
  DO UPDATE SET sku = excluded.sku, note = excluded.b.note || excluded.sku,
  qty = CASE WHEN excluded.qty < d.qty THEN excluded.qty ELSE d.qty END;
* 1
UPSERT INTO dk_bin (shelf, sku, qty) SELECT shelf, sku, 10 * qty FROM dk_bin WHERE shelf = 1
  ON DUPLICATE KEY UPDATE qty = qty + excluded.qty RETURNING qty;
= 33
SELECT * FROM dk_bin ORDER BY shelf;
= 1 | nut | 33 | NULL
= 2 | nut | 5 | latenut
INSERT INTO dk_bin (shelf, sku) VALUES (1, 'nut') ON CONFLICT (sku) DO NOTHING;
! 42000
INSERT INTO dk_bin (shelf, sku) VALUES (1, 'nut') ON CONFLICT DO UPDATE SET qty = excluded.qty;
! 42S22
INSERT INTO dk_bin (shelf, sku) VALUES (1, 'nut') ON CONFLICT DO UPDATE SET qty = 1 WHERE qty > 1;
! 42000
