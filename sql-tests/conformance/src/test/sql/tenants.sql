# Two garages' cars in one table, to which each has added columns of its own.
CREATE TABLE car (
  garage VARCHAR NOT NULL, kind CHAR(4) NOT NULL, id INTEGER NOT NULL,
  PRIMARY KEY (garage, kind, id)) MULTI_TENANT=true;
@ connect TenantId=east
CREATE VIEW locked (code VARCHAR) AS SELECT * FROM car;
CREATE VIEW van (load_kg INTEGER) AS SELECT * FROM car WHERE kind = 'van';
CREATE VIEW bus (seats INTEGER) AS SELECT * FROM car WHERE kind = 'bus';
UPSERT INTO locked VALUES ('van', 1, '0451'), ('van', 2, '1138');
UPDATE van SET load_kg = 900;
@ connect TenantId=west
CREATE VIEW painted (colour VARCHAR) AS SELECT * FROM car;

# What a view added to a row does not follow it into another view.
@ connect
UPDATE car SET garage = 'west' WHERE id = 2;
UPDATE car SET garage = 'east', kind = 'van', id = 3 WHERE id = 1;
@ connect TenantId=west
SELECT * FROM painted;
= van | 2 | NULL
@ connect TenantId=east
SELECT * FROM van;
= van | 3 | 900
MERGE INTO car USING (VALUES (3)) s (n) ON id = n WHEN MATCHED THEN UPDATE SET kind = 'bus';
SELECT * FROM bus;
= bus | 3 | NULL
SELECT * FROM locked;
= bus | 3 | 0451

# A tenant's own sequences and functions hide the global ones only from its own statements.
@ connect
CREATE SEQUENCE job_number START WITH 100;
CREATE FUNCTION size_of(INTEGER) RETURNS INTEGER AS 'java.lang.Math.abs';
CREATE TABLE job (id INTEGER DEFAULT NEXT VALUE FOR job_number PRIMARY KEY, owed INTEGER);
CREATE VIEW debt AS SELECT size_of(owed) AS amount FROM job;
UPSERT INTO job (owed) VALUES (-5);
@ connect TenantId=east
CREATE SEQUENCE job_number START WITH 100;
CREATE FUNCTION size_of(INTEGER) RETURNS INTEGER AS 'java.lang.Integer.signum';
CREATE VIEW signs AS SELECT amount, size_of(amount) AS sign_of FROM debt;
UPSERT INTO job (owed) VALUES (-7);
SELECT id, size_of(owed) FROM job ORDER BY id;
= 100 | -1
= 101 | -1
SELECT * FROM signs ORDER BY amount;
= 5 | 1
= 7 | 1
SELECT NEXT VALUE FOR job_number;
= 100
DROP SEQUENCE job_number;
DROP SEQUENCE IF EXISTS job_number;
DROP SEQUENCE job_number CASCADE;
! 42501

# A DEFAULT keeps its sequence from being dropped, unless it goes too.
@ connect
DROP SEQUENCE job_number;
! 2BP01
UPSERT INTO job (owed) VALUES (1);
DROP SEQUENCE job_number CASCADE;
UPSERT INTO job (owed) VALUES (2);
! 23502
SELECT MAX(id) FROM job;
= 102

# Nor does the writer's schema change what a DEFAULT means.
@ connect
CREATE SEQUENCE slot START WITH 10;
CREATE SEQUENCE yard.slot START WITH 500;
CREATE FUNCTION yard.sign_of(INTEGER) RETURNS INTEGER AS 'java.lang.Integer.signum';
CREATE TABLE yard.visit (id INTEGER PRIMARY KEY, bay INTEGER DEFAULT NEXT VALUE FOR slot);
USE yard;
ALTER TABLE visit ADD open_bay INTEGER;
ALTER TABLE visit ALTER COLUMN open_bay SET DEFAULT sign_of(9);
INSERT INTO visit (id) VALUES (1);
@ connect
INSERT INTO yard.visit (id) VALUES (2);
SELECT * FROM yard.visit ORDER BY id;
= 1 | 10 | 1
= 2 | 11 | 1
