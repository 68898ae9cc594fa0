package io.bennu.bench.client;

import io.bennu.bench.dialect.Dialect;

/** One line of the report. */
public enum Operation {
  LOAD_BATCH("load, executeBatch"),
  LOAD_LOOP("load, executeUpdate loop"),
  UPSERT("single upsert"),
  GET_PREPARED("get, prepared once"),
  GET_REPREPARED("get, prepared each time"),
  GET_LITERALS("get, literals"),
  GET_CONCURRENT("get, 8 clients"),
  RANGE("range of 100 rows"),
  LATEST("latest 10"),
  SKIP_SCAN("skip scan"),
  FILTER("scan, filter"),
  GROUP_BY_KEY("scan, group by a key part"),
  MANY_GROUPS("scan, 100,000 groups"),
  TOP_N("scan, top 10"),
  LIKE("scan, LIKE '%x%'"),
  JOIN("scan, join a small table"),
  AFTER_LOAD("scan just after the load"),
  AFTER_UPDATE("scan after 2% updated"),
  PAST("scan at an earlier CurrentSCN"),
  FETCH("fetch a quarter of the rows"),
  INDEX_LOOKUP("index lookup"),
  INDEXED_UPSERT("indexed upsert"),
  ON_DUPLICATE_KEY("ON DUPLICATE KEY UPDATE"),
  TRANSFERS("transfers, read committed"),
  TRANSFERS_SERIALIZABLE("transfers, serializable"),
  Q1("TPC-H 1"),
  Q2("TPC-H 2"),
  Q3("TPC-H 3"),
  Q4("TPC-H 4"),
  Q5("TPC-H 5"),
  Q6("TPC-H 6"),
  Q7("TPC-H 7"),
  Q8("TPC-H 8"),
  Q9("TPC-H 9"),
  Q10("TPC-H 10"),
  Q11("TPC-H 11"),
  Q12("TPC-H 12"),
  Q13("TPC-H 13"),
  Q14("TPC-H 14"),
  Q15("TPC-H 15"),
  Q16("TPC-H 16"),
  Q17("TPC-H 17"),
  Q18("TPC-H 18"),
  Q19("TPC-H 19"),
  Q20("TPC-H 20"),
  Q21("TPC-H 21"),
  Q22("TPC-H 22");

  private final String title;

  Operation(String title) {
    this.title = title;
  }

  boolean isRunBy(Dialect dialect) {
    return compareTo(Q1) >= 0
        ? dialect.runsTpch()
        : compareTo(TRANSFERS) < 0 || dialect.runsTransfers();
  }

  public String title() {
    return title;
  }
}
