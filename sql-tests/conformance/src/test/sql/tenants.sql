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
