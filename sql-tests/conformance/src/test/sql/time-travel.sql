# A hotel's rooms, read as they were and corrected in the past.
@ mark origin
CREATE TABLE room (door INTEGER PRIMARY KEY, rate INTEGER, guest VARCHAR);
UPSERT INTO room VALUES (1, 80, 'ida'), (2, 95, 'jon'), (3, 120, NULL);
@ mark monday
UPDATE room SET rate = 85, guest = NULL WHERE door = 1;
UPSERT INTO room (door, rate) VALUES (4, 60);
@ mark tuesday
DELETE FROM room WHERE door IN (2, 3);
ALTER TABLE room ADD beds INTEGER;
UPSERT INTO room (door, beds) VALUES (2, 3);
COMPACT TABLE room;
@ mark wednesday

SELECT * FROM room ORDER BY door;
= 1 | 85 | NULL | NULL
= 2 | NULL | NULL | 3
= 4 | 60 | NULL | NULL

# Before it was made, a table is empty and has its first columns.
@ connect CurrentSCN=${origin}
SELECT COUNT(*), MAX(rate) FROM room;
= 0 | NULL

@ connect CurrentSCN=${monday}
SELECT * FROM room ORDER BY door DESC;
= 3 | 120 | NULL
= 2 | 95 | jon
= 1 | 80 | ida
+ time: before
SELECT door FROM room WHERE rate = 85;
SELECT beds FROM room;
! 42S22

# A write is stamped with the SCN, so its own connection does not see it. It has today's columns.
UPSERT INTO room (door, rate, beds) VALUES (1, 81, 1), (5, 40, 1);
DELETE FROM room WHERE rate > 100;
* 1
SELECT door, rate FROM room ORDER BY door;
= 1 | 80
= 2 | 95
= 3 | 120
INSERT INTO room (door) VALUES (6);
! 42000
UPDATE room SET rate = 0;
! 42000

@ connect CurrentSCN=${tuesday}
SELECT * FROM room ORDER BY door;
= 1 | 85 | NULL
= 2 | 95 | jon
= 4 | 60 | NULL
= 5 | 40 | NULL
SELECT door FROM room WHERE rate > (SELECT AVG(rate) FROM room) ORDER BY rate DESC;
= 2
= 1

@ connect CurrentSCN=${wednesday}
SELECT door, rate, beds FROM room ORDER BY door;
= 1 | 85 | 1
= 2 | NULL | 3
= 4 | 60 | NULL
= 5 | 40 | 1

# A time whose versions are gone is refused, not answered wrongly.
@ connect
CREATE TABLE gauge (id INTEGER PRIMARY KEY, level INTEGER) HISTORY='0 seconds';
UPSERT INTO gauge VALUES (1, 10);
@ mark low
UPSERT INTO gauge VALUES (1, 20);
@ mark high
COMPACT TABLE gauge;
@ connect CurrentSCN=${low}
SELECT level FROM gauge;
! 72000
@ connect CurrentSCN=${high}
SELECT level FROM gauge;
= 20
