package io.bennu.bench.client;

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
  FETCH("fetch a quarter of the rows");

  private final String title;

  Operation(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }
}
