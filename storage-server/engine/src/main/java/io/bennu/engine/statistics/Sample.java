package io.bennu.engine.statistics;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.catalog.TableStatistics.ColumnStatistics;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads evenly spaced stretches of a table's rows, the first and the last among them. */
final class Sample {
  private static final int STRETCH_ROWS = 1024;
  private static final int STRETCH_BYTES = 1 << 20;
  private static final int MOST_STRETCHES = 32;
  private static final int FEWEST_STRETCHES = 4;

  /** A wide table gets fewer stretches, so that about this many pages are read. */
  private static final int PAGES = 1024;

  private Sample() {}

  static TableStatistics take(TableSchema schema, List<Tablet> tablets, Visibility visibility) {
    List<Rows> all = new ArrayList<>();
    for (Tablet tablet : tablets) {
      for (int run = 0; run < tablet.runs().size(); run++) {
        for (int group = 0; group < tablet.runs().get(run).groupCount(); group++) {
          cut(tablet.group(run, group), all);
        }
      }
      cut(tablet.newRows(), all);
    }
    int wanted = Math.max(
        FEWEST_STRETCHES, Math.min(MOST_STRETCHES, PAGES / schema.columns().size()));
    List<Rows> chosen = spaced(all, wanted);

    double share = all.isEmpty() ? 1 : (double) count(chosen) / count(all);
    return of(schema, chosen, share, visibility);
  }

  /** From stretches that are this share of the table. */
  static TableStatistics of(
      TableSchema schema, List<Rows> chosen, double share, Visibility visibility) {
    List<ResolvedRows> stretches =
        chosen.stream().map(rows -> new ResolvedRows(rows, visibility)).toList();
    long live = stretches.stream().mapToLong(rows -> livePositions(rows).length).sum();
    Map<Integer, ColumnStatistics> columns = new HashMap<>();
    if (live > 0) {
      List<int[]> positions = stretches.stream().map(Sample::livePositions).toList();
      for (Column column : schema.columns()) {
        ColumnSample values = new ColumnSample(column.type(), (int) live);
        ColumnBuffer buffer = new ColumnBuffer(Admission.NEVER);
        for (int i = 0; i < stretches.size(); i++) {
          values.add(stretches.get(i).read(column, buffer), positions.get(i));
        }
        columns.put(column.id(), values.extrapolate(share));
      }
    }
    return new TableStatistics(Math.round(live / share), Map.copyOf(columns));
  }

  private static void cut(Rows rows, List<Rows> stretches) {
    int length =
        Math.min(STRETCH_ROWS, 1 + STRETCH_BYTES / Math.max(1, rows.block().bytesPerRow()));
    for (int from = 0; from < rows.count(); from += length) {
      stretches.add(rows.slice(from, Math.min(rows.count(), from + length)));
    }
  }

  private static List<Rows> spaced(List<Rows> all, int wanted) {
    return all.size() <= wanted
        ? all
        : IntStream.range(0, wanted)
            .mapToObj(i -> all.get((int) ((all.size() - 1L) * i / (wanted - 1))))
            .toList();
  }

  private static long count(List<Rows> stretches) {
    return stretches.stream().mapToLong(Rows::count).sum();
  }

  private static int[] livePositions(ResolvedRows rows) {
    boolean[] absent = rows.absent();
    return IntStream.range(0, rows.rows().count())
        .filter(position -> absent == null || !absent[position])
        .toArray();
  }
}
