# The database goes on: counters resume, constraints hold, and what was dropped comes back.

SELECT NEXT VALUE FOR shop.wheel, NEXT VALUE FOR shop.unused;
INSERT INTO shop.item (name, price) VALUES ('new', 2);
SELECT * FROM shop.item WHERE name = 'new';
INSERT INTO shop.item (name, price) VALUES ('JAM', 2);
INSERT INTO shop.item (name, price) VALUES ('gift', 0);
INSERT INTO shop.item (price) VALUES (1);
INSERT INTO pages (host, n) VALUES ('host1', 300);
INSERT INTO keyless VALUES ('same');
SELECT COUNT(*) FROM keyless;
ALTER INDEX disabled ON shop.item REBUILD;
FLASHBACK TABLE dropped TO BEFORE DROP;
INSERT INTO dropped VALUES (2, 'one');
FLASHBACK TABLE truncated TO BEFORE DROP RENAME TO before_truncation;
SELECT * FROM before_truncation;
FLASHBACK TABLE story TO TIMESTAMP 1600400000000;
SELECT * FROM story WHERE k < 4 ORDER BY k;
CREATE TABLE unfinished (k INTEGER PRIMARY KEY);
@ connect TenantId=north
SELECT NEXT VALUE FOR own;
