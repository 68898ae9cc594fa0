package io.bennu.console;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A table's traffic by key range and time, from the store's views.
 *
 * @param rangeStarts each range's first key. The first range has none.
 */
record HeatMap(List<@Nullable String> rangeStarts, List<Cell> cells, List<Spot> spots, long now) {
  private static final String OF_TABLE =
      " WHERE table_schema IS NOT DISTINCT FROM NULLIF(?, '') AND table_name = ?";

  record Cell(long start, int seconds, int range, long reads, long writes) {}

  record Spot(String kind, String operation, double share, String startKey, String advice) {}

  static HeatMap read(Line line, Target target) throws SQLException {
    List<String> name = List.of(target.schema(), target.name());
    SortedMap<Integer, @Nullable String> starts = new TreeMap<>();
    List<Cell> cells = line.query(
        "SELECT epoch_millis, seconds, range_number, reads, writes, start_key FROM system.heat"
            + OF_TABLE,
        name,
        rows -> {
          List<Cell> all = new ArrayList<>();
          while (rows.next()) {
            int range = rows.getInt(3) - 1;
            all.add(
                new Cell(rows.getLong(1), rows.getInt(2), range, rows.getLong(4), rows.getLong(5)));
            starts.put(range, rows.getString(6));
          }
          return all;
        });
    List<Spot> spots = line.query(
        "SELECT kind, operation, share, start_key, advice FROM system.hot_spots" + OF_TABLE,
        name,
        rows -> {
          List<Spot> all = new ArrayList<>();
          while (rows.next()) {
            all.add(new Spot(
                rows.getString(1),
                rows.getString(2),
                rows.getDouble(3),
                rows.getString(4),
                rows.getString(5)));
          }
          return all;
        });
    return new HeatMap(new ArrayList<>(starts.values()), cells, spots, System.currentTimeMillis());
  }
}
