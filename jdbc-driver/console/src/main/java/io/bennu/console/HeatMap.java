package io.bennu.console;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A table's traffic by key range and time, from the store's views.
 *
 * @param rangeStarts each range's first key; null in a table without rows
 * @param saltedCopy SQL, if salt would spread one of the spots
 */
record HeatMap(
    List<@Nullable String> rangeStarts,
    List<Cell> cells,
    List<Spot> spots,
    @Nullable String saltedCopy) {
  private static final String OF_TABLE = " WHERE COALESCE(table_schema, '') = ? AND table_name = ?";
  private static final String SPOTS = "SELECT * FROM system.hot_spots";

  /** Ranges count from 0 here. */
  record Cell(long start, int seconds, int range, long reads, long writes) {}

  record Spot(
      String schema,
      String name,
      String kind,
      String operation,
      boolean batched,
      double share,
      int firstRange,
      int lastRange,
      @Nullable String startKey,
      @Nullable String endKey,
      long lastPeriod,
      boolean saltHelps,
      String advice) {}

  static HeatMap read(Line line, Target target) throws SQLException {
    List<String> name = List.of(target.schema(), target.name());
    SortedMap<Integer, @Nullable String> starts = new TreeMap<>();
    List<Cell> cells = line.query("SELECT * FROM system.heat" + OF_TABLE, name, Line.each(row -> {
      int range = row.getInt("RANGE_NUMBER") - 1;
      starts.put(range, row.getString("START_KEY"));
      return new Cell(
          row.getLong("EPOCH_MILLIS"),
          row.getInt("SECONDS"),
          range,
          row.getLong("READ_COUNT"),
          row.getLong("WRITE_COUNT"));
    }));
    List<Spot> spots = line.query(SPOTS + OF_TABLE, name, Line.each(row -> spot(line, row)));
    String definition =
        spots.stream().anyMatch(Spot::saltHelps) ? Schemas.definition(line, target) : null;
    return new HeatMap(
        new ArrayList<>(starts.values()),
        cells,
        spots,
        definition == null ? null : SaltedCopy.of(target, definition));
  }

  /** Those of every table, the latest first. */
  static List<Spot> allSpots(Line line) throws SQLException {
    return line.query(
        SPOTS + " ORDER BY last_period DESC, share DESC LIMIT " + Schemas.MAX_LISTED,
        List.of(),
        Line.each(row -> spot(line, row)));
  }

  private static Spot spot(Line line, ResultSet row) throws SQLException {
    return new Spot(
        requireNonNullElse(row.getString("TABLE_SCHEMA"), ""),
        row.getString("TABLE_NAME"),
        row.getString("KIND"),
        row.getString("OPERATION"),
        row.getBoolean("BATCHED"),
        row.getDouble("SHARE"),
        row.getInt("FIRST_RANGE") - 1,
        row.getInt("LAST_RANGE") - 1,
        row.getString("START_KEY"),
        row.getString("END_KEY"),
        line.epochMillis(row, row.findColumn("LAST_PERIOD")),
        row.getBoolean("SALT_HELPS"),
        row.getString("ADVICE"));
  }
}
