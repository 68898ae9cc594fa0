package io.bennu.bench;

import io.bennu.bench.report.ClusterGoal;
import java.util.regex.Pattern;

/** The operations that a contestant runs, unless the command names some. */
enum Subset {
  EVERYTHING("."),
  /** Growth is Bennu's race against itself. */
  PEER("^(?!a tenth)"),
  /** Several of TPC-H's queries take H2 minutes. */
  H2("^(?!a tenth|TPC-H)"),
  LARGE_PEER(
      "^(load, executeBatch|disk space|single upsert|get, prepared once|range of|latest|fetch a"
          + "|scan, (filter$|group by|100,000|top|LIKE|join))"),
  AVATICA("^(load, executeBatch|single upsert|get, prepared once|range of|scan, (filter$|100,000)"
      + "|fetch (a|every)|YCSB [AC], Zipfian, [18] |new statement, get|connect)"),
  CLUSTER(ClusterGoal.allTitles()),
  /** The stock server keeps its H2 in memory, so its writes would not be as durable. */
  STOCK_AVATICA("^(fetch every|YCSB C, Zipfian, [18] )"),
  SCRIPTS("^(single upsert|get, prepared once|range of|scan, (filter$|100,000)|fetch a)");

  /** Above this, peers run {@link #LARGE_PEER}. */
  static final int LARGE_ROWS = 5_000_000;

  @SuppressWarnings("ImmutableEnumChecker") // A pattern never changes.
  private final Pattern titles;

  Subset(String titles) {
    this.titles = Pattern.compile(titles);
  }

  Pattern titles(int rows) {
    return (this == PEER || this == H2) && rows > LARGE_ROWS ? LARGE_PEER.titles : titles;
  }
}
