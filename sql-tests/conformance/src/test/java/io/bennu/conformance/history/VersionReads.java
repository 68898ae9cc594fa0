package io.bennu.conformance.history;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Checks FOR SYSTEM_TIME BETWEEN and ALL. */
final class VersionReads {

  private final Run run;
  private final TableModel table;

  private record Listed(long from, long to, String text, boolean isWithinHistory) {}

  VersionReads(Run run, TableModel table) {
    this.run = run;
    this.table = table;
  }

  private static String select(boolean dynamic) {
    return "SELECT t.*, _valid_from, _valid_to FROM " + (dynamic ? TableReads.WITH_DYNAMIC : "t")
        + " FOR SYSTEM_TIME ";
  }

  void between(Random random) throws SQLException {
    long from = run.clock.pastTime(random);
    long until = Math.max(from, run.clock.anyTime(random));
    boolean dynamic = random.nextBoolean();
    Bounds bounds = new Bounds();
    versions(dynamic).stream()
        .filter(version -> version.from <= until && version.to > from)
        .forEach(version ->
            bounds.add(version.text, version.to > version.from || version.isWithinHistory));
    Call call = Call.sql(select(dynamic) + "BETWEEN ? AND ?", from, until);
    boolean mayRefuse = table.periods().stream()
        .anyMatch(period -> period.to() > from
            && period.from() <= until
            && table.mayRefuse(period.life(), Math.max(from, period.from())));
    run.askBoth("between", mayRefuse, call).ifPresent(bounds::check);
  }

  void all(Random random) throws SQLException {
    boolean dynamic = random.nextBoolean();
    Bounds bounds = new Bounds();
    versions(dynamic).forEach(version -> bounds.add(version.text, version.isWithinHistory));
    run.askBoth("all", false, Call.sql(select(dynamic) + "ALL")).ifPresent(bounds::check);
  }

  private List<Listed> versions(boolean dynamic) {
    List<Column> columns = dynamic ? TableModel.withDynamic(table.declared()) : table.declared();
    List<Listed> listed = new ArrayList<>();
    for (TableModel.Period period : table.periods()) {
      for (Key key : period.life().keys()) {
        for (RowVersion version : period.life().versions(key, write -> true)) {
          list(version, period, columns).ifPresent(listed::add);
        }
      }
    }
    return listed;
  }

  private Optional<Listed> list(
      RowVersion version, TableModel.Period period, List<Column> columns) {
    long now = run.clock.now();
    Write write = version.write();
    Write next = version.next();
    long from = Math.max(write.time(), period.from());
    long to =
        Math.min(period.to(), version.end() > now && next == null ? Stamp.FOREVER : version.end());
    if (to < from || (next != null && next.stamp().equals(write.stamp()))) {
      return Optional.empty();
    }
    boolean isCurrent = to == Stamp.FOREVER;
    long ended = Math.min(to, next == null ? to : next.committed());
    // An instant at the edge of a TRUNCATE or a DROP may lie on either side of it.
    boolean atEdge = to == from && (to == period.from() || to == period.to());
    long judged = isCurrent ? now : Math.max(from, to - 1);
    if (period.life().rowTimestamped && next != null) {
      // Its key gives it no time of its own.
      judged = Math.min(next.committed(), version.expiry().time() - 1);
    }
    String text = write.key()
        + TableReads.text(version.values(judged), columns)
        + "|" + from + "|" + (isCurrent ? null : to);
    return Optional.of(new Listed(from, to, text, !atEdge && ended > table.historyRanOutUntil()));
  }
}
