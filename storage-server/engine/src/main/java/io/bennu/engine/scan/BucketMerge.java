package io.bennu.engine.scan;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.exec.batch.Batches;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Merges batches that end in a column of salted keys into the order of those keys, and leaves that
 * column out. Each source is of one bucket, in that order, and without selections.
 */
final class BucketMerge implements Supplier<@Nullable Batch> {
  private static final int SALT_BYTES = 1;

  private final class Head implements Comparable<Head> {
    final Supplier<@Nullable Batch> source;
    final Batch rows;
    final BytesVector keys;

    /** How many of its rows were in earlier results. */
    int given;

    int taken;
    int nextPosition;

    Head(Supplier<@Nullable Batch> source, Batch all) {
      this.source = source;
      this.rows = Batches.withColumns(all, all.width() - 1, all::column);
      this.keys = (BytesVector) all.column(all.width() - 1);
    }

    @Override
    public int compareTo(Head other) {
      int order = Bytes.compare(
          keys.data(),
          keys.start(taken) + SALT_BYTES,
          keys.end(taken),
          other.keys.data(),
          other.keys.start(other.taken) + SALT_BYTES,
          other.keys.end(other.taken));
      return reverse ? -order : order;
    }
  }

  private final boolean reverse;
  private final PriorityQueue<Head> heads = new PriorityQueue<>();

  /** They are asked only once another row is wanted. */
  private final List<Supplier<@Nullable Batch>> emptied;

  BucketMerge(List<Supplier<@Nullable Batch>> sources, boolean reverse) {
    this.emptied = new ArrayList<>(sources);
    this.reverse = reverse;
  }

  @Override
  public @Nullable Batch get() {
    for (Supplier<@Nullable Batch> source : emptied) {
      Batch rows = source.get();
      if (rows != null) {
        heads.add(new Head(source, rows));
      }
    }
    emptied.clear();
    List<Head> all = List.copyOf(heads);
    List<Head> turns = new ArrayList<>();
    while (!heads.isEmpty() && emptied.isEmpty() && turns.size() < Batch.MAX_ROWS) {
      Head head = heads.remove();
      turns.add(head);
      if (++head.taken < head.rows.rowCount()) {
        heads.add(head);
      } else {
        emptied.add(head.source);
      }
    }
    return turns.isEmpty() ? null : join(all, turns);
  }

  private static Batch join(List<Head> all, List<Head> turns) {
    BatchBuilder joined = BatchBuilder.like(all.get(0).rows, turns.size());
    for (Head head : all) {
      head.nextPosition = joined.rowCount();
      if (head.taken > head.given) {
        joined.append(Batches.slice(head.rows, head.given, head.taken));
        head.given = head.taken;
      }
    }
    int[] order = new int[turns.size()];
    for (int row = 0; row < order.length; row++) {
      order[row] = turns.get(row).nextPosition++;
    }
    return joined.batch().select(order, order.length);
  }
}
