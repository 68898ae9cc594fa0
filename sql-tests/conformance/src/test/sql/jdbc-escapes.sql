# The escapes of JDBC's appendix C whose names or meanings are not those of plain SQL.
SELECT {fn POSITION('b' IN 'ab')}, {fn EXTRACT(YEAR FROM {d '2024-02-04'})},
  {fn CURRENT_DATE} = CURRENT_DATE;
= 2 | 2024 | true
SELECT {fn LENGTH('ab  ')}, LENGTH('ab  '), 'a' || {fn SPACE({fn LENGTH('ab')})} || 'b';
= 2 | 4 | a  b
SELECT {fn DAYNAME({d '2024-02-04'})}, {fn MONTHNAME({ts '2024-02-04 01:02:03'})};
= Sunday | February
SELECT {fn CONVERT(12, SQL_CHAR)} || '.', {fn CONVERT({fn CONCAT('1', '2')}, INTEGER)} + 1,
  {fn CONVERT(1, BIT)};
= 12. | 13 | true
SELECT {fn CONCAT('a')}, {fn CONCAT('a', 'b', 'c')};
= a | abc
SELECT {fn MOD(7)};
! 42883
SELECT {fn CONVERT(1)};
! 42601
SELECT {fn LENGTH('a') + 1};
! 42601

CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR);
UPSERT INTO t VALUES (1, 'a_b'), (2, 'axb'), (3, 'a_b');
SELECT a.k, '{fn x}' FROM {oj t a LEFT OUTER JOIN t b ON a.k = b.k}
WHERE a.s LIKE 'a!_b' {escape '!'} ORDER BY a.k {limit 1 offset 1};
= 3 | {fn x}
