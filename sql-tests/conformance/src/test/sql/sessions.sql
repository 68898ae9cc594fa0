# USE, cursors, and transactions in SQL.
CREATE TABLE shop.item (k INTEGER PRIMARY KEY, code VARCHAR UNIQUE, n INTEGER CHECK (n >= 0));
USE nowhere;
! 3F000
USE shop;
INSERT INTO item VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3), (4, 'd', 4);

DECLARE c CURSOR FOR SELECT k FROM item ORDER BY k DESC;
DECLARE c CURSOR FOR SELECT 1;
! 42P03
FETCH NEXT FROM c;
! 24000
OPEN c;
FETCH NEXT FROM c;
= 4
DELETE FROM item WHERE k = 3;
FETCH NEXT 2 ROWS FROM c;
= 3
= 2
FETCH NEXT ROW FROM c;
= 1
FETCH NEXT 5 ROWS FROM c;
CLOSE c;
OPEN c;
! 34000

COMMIT;
START TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY;
BEGIN;
! 25000
DELETE FROM item;
! 25006
SELECT COUNT(*) FROM item;
= 3
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
! 25000
ROLLBACK WORK;

# A constraint fails its statement, and the transaction goes on.
BEGIN TRANSACTION;
UPDATE item SET code = 'z' WHERE k = 1;
UPSERT INTO item VALUES (5, 'z', 0);
! 23505
UPDATE item SET n = n - 2;
! 23514
INSERT INTO item VALUES (5, 'a', 0);
SELECT k FROM item WHERE code = 'a';
= 5
SELECT i.k, o.k FROM item i LEFT JOIN item o ON o.n = i.k WHERE i.k > 3 ORDER BY i.k FOR UPDATE;
= 4 | 4
= 5 | NULL
+ FOR UPDATE OF SHOP.ITEM, SHOP.ITEM
SELECT COUNT(*) FROM item FOR UPDATE;
! 42000
SELECT k FROM (SELECT k FROM item) FOR UPDATE;
! 42000
SELECT i.k FROM item i JOIN (SELECT MAX(k) AS k FROM item) m ON i.k = m.k FOR UPDATE OF i;
= 5
COMMIT;
USE DEFAULT;
SELECT k, code, n FROM shop.item WHERE code > 'b';
= 1 | z | 1
= 4 | d | 4

# Writes through a view keep their rows in it, and show in it before the commit.
CREATE VIEW shop.spare (bin VARCHAR) AS SELECT * FROM shop.item WHERE n = 0;
BEGIN;
UPSERT INTO shop.spare (k, bin) VALUES (6, 'top') RETURNING *;
= 6 | NULL | 0 | top
UPSERT INTO shop.spare (k, n) VALUES (7, 1);
! 44000
UPDATE shop.spare SET n = 1;
! 44000
UPSERT INTO shop.spare (k) VALUES (6) ON DUPLICATE KEY UPDATE bin = bin || '!';
UPDATE shop.item SET k = 16 WHERE k = 6;
ALTER VIEW shop.spare ADD shelf INTEGER;
! 25000
ALTER TABLE shop.item ADD weight INTEGER;
CREATE INDEX by_bin ON shop.spare (bin);
SELECT k, bin FROM shop.spare;
= 5 | NULL
= 16 | top!
COMMIT;
DELETE FROM shop.spare;
* 2
DROP VIEW shop.spare;
