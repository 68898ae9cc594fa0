package io.bennu.exec.operator;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.keys.ScanPath;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import io.bennu.exec.run.Stage;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the distinct values of a key's first parts by seeking from each to the next. Once the seeks
 * have cost a fraction of what a scan would, it scans the rest.
 */
final class PrefixHops {
  /** A seek takes about as long as grouping a few thousand rows by a key part. */
  private static final int ROWS_PER_HOP = 16 * Batch.MAX_ROWS;

  private static final int FEWEST_HOPS = 2;

  private final TableSchema table;
  private final KeyCodec codec;
  private final ScanRequest inOrder;
  private final int[] prefixColumns;
  private final List<DataType> types;

  PrefixHops(Plan.Scan scan, int parts) {
    table = scan.table();
    codec = new KeyCodec(table);
    List<Column> columns = ScanNode.withKey(table, scan.columns());
    inOrder = new ScanRequest(table, columns, Plan.Direction.FORWARD, scan.extent());
    prefixColumns = table.key().stream()
        .limit(parts)
        .mapToInt(part -> ScanNode.indexOf(columns, part.column()))
        .toArray();
    types = scan.types();
  }

  /** The input for an aggregate that one row of each prefix serves; null for any other. */
  static @Nullable Node inputOf(Plan.Aggregate aggregate, Plan.Scan scan) {
    int parts = partsRead(scan);
    return parts > 0 && ignoresRepeats(aggregate) ? ScanNode.ofPrefixes(scan, parts) : null;
  }

  private static boolean ignoresRepeats(Plan.Aggregate plan) {
    return plan.expressions().stream().allMatch(Expr::portable)
        && plan.calls().stream().allMatch(call -> switch (call.kind()) {
          case MIN, MAX -> true;
          case COUNT, SUM, AVG -> call.distinct();
          default -> false;
        });
  }

  /** How many parts of the key decide a row of the scan, or 0 if hopping cannot serve it. */
  private static int partsRead(Plan.Scan scan) {
    int[] parts = ScanPath.parts(scan.table(), scan.columns());
    int count = IntStream.of(parts).max().orElse(-1) + 1;
    boolean plain = scan.extent().isState()
        && !Cells.isCells(scan.table())
        && !MappedTables.isShown(scan.table())
        && IntStream.of(parts).filter(part -> part >= 0).distinct().count() == parts.length;
    return plain && count < scan.table().key().size() ? count : 0;
  }

  /** At least one row with each prefix that the ranges hold. */
  TableScan read(Run run, List<KeyRange> ranges, ScanRequest request) {
    long rows = scan(run, request, ranges, Node.ALL_ROWS).rowEstimate();
    long hops = FEWEST_HOPS + rows / ROWS_PER_HOP / Math.max(1, table.options().saltBuckets());
    BatchBuilder found = new BatchBuilder(types, 0);
    List<KeyRange> left = ranges;
    for (; hops > 0 && !left.isEmpty() && found.byteSize() < Batches.MAX_BYTES; hops--) {
      Batch next = BatchStream.inTurn(run, scan(run, inOrder, left, 1)).next();
      if (next == null) {
        return Slices.of(found.batch());
      }
      found.append(Batches.slice(next, 0, 1));
      left = from(prefixOf(next).afterPrefix(), left);
    }
    return Stage.concat(List.of(Slices.of(found.batch()), scan(run, request, left, Node.ALL_ROWS)));
  }

  private static TableScan scan(Run run, ScanRequest request, List<KeyRange> ranges, long rowGoal) {
    return run.tables().scan(request, new KeySelection.Ranges(ranges, null), rowGoal, null);
  }

  private Key prefixOf(Batch rows) {
    ByteWriter prefix = new ByteWriter(32);
    for (int part = 0; part < prefixColumns.length; part++) {
      DataType type = table.key().get(part).column().type();
      codec.putValue(part, rows.column(prefixColumns[part]).box(type, rows.position(0)), prefix);
    }
    return Key.wrap(prefix.toArray());
  }

  private static List<KeyRange> from(Key start, List<KeyRange> ranges) {
    return ranges.stream()
        .filter(range -> range.end().compareTo(start) > 0)
        .map(range -> new KeyRange(Key.max(start, range.start()), range.end()))
        .toList();
  }
}
