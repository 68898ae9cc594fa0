package io.bennu.bench.client;

import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Suite;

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
  TRANSFERS("transfers, read committed", Suite.TRANSFERS),
  TRANSFERS_SERIALIZABLE("transfers, serializable", Suite.TRANSFERS),
  CELL_LOAD("cells, batches of puts", Suite.CELLS),
  CELL_GET("cells, get", Suite.CELLS),
  CELL_SCAN("cells, scan", Suite.CELLS),
  CELL_PUT("cells, single put", Suite.CELLS),
  SCAN_FRESH("history, scan with none", Suite.HISTORY),
  SCAN_DEEP("history, scan over 100", Suite.HISTORY),
  SCAN_DEEP_PAST("history, scan as of the 50th", Suite.HISTORY),
  GET_FRESH("history, get with none", Suite.HISTORY),
  GET_DEEP("history, get over 100", Suite.HISTORY),
  SCAN_REWRITTEN("history, scan of a large table", Suite.HISTORY),
  SCAN_REWRITTEN_PAST("history, before all changed", Suite.HISTORY),
  FEED_SMALL("history, changes, small table", Suite.HISTORY),
  FEED_LARGE("history, changes, large table", Suite.HISTORY),
  Q1("TPC-H 1", Suite.TPCH),
  Q2("TPC-H 2", Suite.TPCH),
  Q3("TPC-H 3", Suite.TPCH),
  Q4("TPC-H 4", Suite.TPCH),
  Q5("TPC-H 5", Suite.TPCH),
  Q6("TPC-H 6", Suite.TPCH),
  Q7("TPC-H 7", Suite.TPCH),
  Q8("TPC-H 8", Suite.TPCH),
  Q9("TPC-H 9", Suite.TPCH),
  Q10("TPC-H 10", Suite.TPCH),
  Q11("TPC-H 11", Suite.TPCH),
  Q12("TPC-H 12", Suite.TPCH),
  Q13("TPC-H 13", Suite.TPCH),
  Q14("TPC-H 14", Suite.TPCH),
  Q15("TPC-H 15", Suite.TPCH),
  Q16("TPC-H 16", Suite.TPCH),
  Q17("TPC-H 17", Suite.TPCH),
  Q18("TPC-H 18", Suite.TPCH),
  Q19("TPC-H 19", Suite.TPCH),
  Q20("TPC-H 20", Suite.TPCH),
  Q21("TPC-H 21", Suite.TPCH),
  Q22("TPC-H 22", Suite.TPCH);

  private final String title;
  private final Suite suite;

  Operation(String title) {
    this(title, Suite.COMMON);
  }

  Operation(String title, Suite suite) {
    this.title = title;
    this.suite = suite;
  }

  boolean isRunBy(Dialect dialect) {
    return dialect.suites().contains(suite);
  }

  public String title() {
    return title;
  }
}
