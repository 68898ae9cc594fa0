package io.bennu.engine.bulk;

import io.bennu.api.Staging;
import io.bennu.api.key.Key;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.spill.MemoryAccount;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Rows of several layouts, each sorted by key in a lane of its own, and read back side by side a
 * range of keys at a time. Rows with one key keep their order. Add all of them, and then read.
 */
final class Lanes<L> implements AutoCloseable {
  private final Scratch scratch;
  private final MemoryAccount memory;
  private final Map<L, Lane> lanes = new LinkedHashMap<>();

  /** One lane's rows in a piece, with the step that each was added with. */
  record Rows(Batch values, LongVector steps) {
    /** Gives each step's rows. */
    void forEachStep(BiConsumer<Integer, Batch> action) {
      long[] order = new long[values.size()];
      Arrays.setAll(order, row -> steps.values()[row] << Integer.SIZE | row);
      Arrays.sort(order);
      for (int from = 0, to = 0; from < order.length; from = to) {
        int step = (int) (order[from] >> Integer.SIZE);
        while (to < order.length && order[to] >> Integer.SIZE == step) {
          to++;
        }
        action.accept(step, to - from == order.length ? values : pick(order, from, to));
      }
    }

    private Batch pick(long[] order, int from, int to) {
      int[] positions =
          Arrays.stream(order, from, to).mapToInt(each -> (int) each).toArray();
      BatchBuilder picked = BatchBuilder.like(values, positions.length);
      picked.append(values.select(positions, positions.length));
      return picked.batch();
    }
  }

  Lanes(Scratch scratch) {
    this.scratch = scratch;
    this.memory = scratch.newAccount();
  }

  static Batch extended(Batch rows, Vector... more) {
    Vector[] columns = new Vector[rows.width() + more.length];
    Arrays.setAll(columns, i -> i < rows.width() ? rows.column(i) : more[i - rows.width()]);
    return new Batch(columns, rows.size());
  }

  static Batch firstColumns(Batch rows, int count) {
    Vector[] columns = new Vector[count];
    Arrays.setAll(columns, rows::column);
    return new Batch(columns, rows.size());
  }

  /**
   * @param rows without a selection
   * @param step never less than before. Of many rows with one key and step, some between the first
   *     and the last may be left out.
   */
  void add(L lane, Batch rows, BytesVector keys, int step) {
    long[] steps = new long[rows.size()];
    Arrays.fill(steps, step);
    Batch all = extended(rows, new LongVector(steps, null), keys);
    lanes
        .computeIfAbsent(lane, unseen -> new Lane(memory, BatchBuilder.storedTypes(all)))
        .add(all);
  }

  int count() {
    return lanes.size();
  }

  /** The lanes that have rows in the next range of keys. Empty at the end. */
  Map<L, Rows> nextPiece() {
    scratch.requireGoingOn();
    int pieceRows = scratch.sizes().pieceRows();
    long rows = 0;
    long bytes = 0;
    while (rows < pieceRows && bytes < Staging.PIECE_BYTES) {
      Key bound = Key.MAX;
      for (Lane lane : lanes.values()) {
        bound = Key.min(bound, lane.keyAhead(pieceRows));
      }
      if (bound.isMax()) {
        break;
      }
      rows = 0;
      bytes = 0;
      for (Lane lane : lanes.values()) {
        BatchBuilder taken = lane.takeThrough(bound);
        rows += taken.rowCount();
        bytes += taken.byteSize();
      }
    }
    Map<L, Rows> piece = new LinkedHashMap<>();
    lanes.forEach((name, lane) -> {
      Batch taken = lane.endPiece();
      int last = taken.width() - 1;
      if (taken.size() > 0) {
        piece.put(name, new Rows(firstColumns(taken, last), (LongVector) taken.column(last)));
      }
    });
    return piece;
  }

  @Override
  public void close() {
    lanes.clear();
    memory.close();
  }
}
