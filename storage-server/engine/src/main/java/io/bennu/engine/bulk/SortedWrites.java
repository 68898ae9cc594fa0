package io.bennu.engine.bulk;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One table's writes, put in key order on disk. They come back in pieces that each hold all the
 * writes to a range of keys, in their own order.
 */
public final class SortedWrites implements AutoCloseable {
  /** Each has a sorter, and every piece looks at them all. */
  public static final int MAX_SHAPES = 1000;

  /** What rows must share to be sorted together. */
  public record Shape(Write.Kind kind, List<Integer> columnIds, List<Column> dynamic) {
    public Shape(Write write) {
      this(write.kind(), write.columnIds(), write.dynamic());
    }
  }

  private static final Batch NO_ROWS = new Batch(new Vector[0], 0);

  private final Table table;
  private final Lanes<Shape> lanes;

  /** The writes as they came, without rows. Neighbours that differ in nothing else are one. */
  private final List<Write> steps = new ArrayList<>();

  public SortedWrites(Table table, Scratch scratch) {
    this.table = table;
    this.lanes = new Lanes<>(scratch);
  }

  /** The write has at most {@link Batch#MAX_ROWS} rows, whose stored keys these are. */
  public void add(Write write, BytesVector keys) {
    Write step = write.with(write.columnIds(), NO_ROWS, write.dynamic());
    if (steps.isEmpty() || !steps.get(steps.size() - 1).equals(step)) {
      steps.add(step);
    }
    lanes.add(new Shape(write), write.rows(), keys, steps.size() - 1);
    if (lanes.count() > MAX_SHAPES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A commit this large can write at most %d different lists of columns of %s. Commit in smaller steps."
              .formatted(MAX_SHAPES, table.name()));
    }
  }

  /** The time of the latest snapshot, or {@link TableWrite#BLIND} if any write is blind. */
  long readMillis() {
    return steps.stream()
        .mapToLong(
            step -> step.readAt() instanceof Readers.Pin pin ? pin.millis() : TableWrite.BLIND)
        .max()
        .orElse(TableWrite.BLIND);
  }

  /** The views that the writes rely on. */
  public List<ObjectVersion> via() {
    return steps.stream().flatMap(step -> step.via().stream()).distinct().toList();
  }

  /** Empty at the end. */
  List<Write> nextPiece() {
    SortedMap<Integer, Write> byStep = new TreeMap<>();
    for (Lanes.Rows rows : lanes.nextPiece().values()) {
      rows.forEachStep((number, values) -> {
        Write step = steps.get(number);
        byStep.put(number, step.with(step.columnIds(), values, step.dynamic()));
      });
    }
    return List.copyOf(byStep.values());
  }

  @Override
  public void close() {
    lanes.close();
  }
}
