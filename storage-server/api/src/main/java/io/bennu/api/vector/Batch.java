package io.bennu.api.vector;

import static java.util.Objects.requireNonNull;

import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Rows in columns. Each vector has {@link #size} positions; the rows are those positions that the
 * selection lists, in its order, or all of them. A batch may have rows and no columns.
 */
public final class Batch {
  /** Scans and operators return batches of at most this {@link #size}. */
  public static final int MAX_ROWS = 2048;

  private final @Nullable Vector[] columns;
  private final @Nullable IntFunction<Vector> loader;
  private final @Nullable ObjIntConsumer<Batch> guard;
  private final int size;
  private final int @Nullable [] selection;
  private final int rowCount;

  public Batch(Vector[] columns, int size) {
    this(columns, null, null, size, null, size);
  }

  private Batch(
      @Nullable Vector[] columns,
      @Nullable IntFunction<Vector> loader,
      @Nullable ObjIntConsumer<Batch> guard,
      int size,
      int @Nullable [] selection,
      int rowCount) {
    this.columns = columns;
    this.loader = loader;
    this.guard = guard;
    this.size = size;
    this.selection = selection;
    this.rowCount = rowCount;
  }

  /**
   * A batch that loads each column when it is first asked for, so that unused ones cost nothing.
   */
  public static Batch lazy(int width, int size, IntFunction<Vector> loader) {
    return new Batch(new Vector[width], loader, null, size, null, size);
  }

  /**
   * The same rows, for columns that are in error at some positions. The guard is shown this batch,
   * or the selection of it, whose column is asked for, and throws if such a position is among its
   * rows.
   */
  public Batch guardedBy(ObjIntConsumer<Batch> check) {
    return new Batch(columns, loader, check, size, selection, rowCount);
  }

  /** The same rows, which tell the {@link #byteSize} of each column when it is first asked for. */
  public Batch tellingLoads(LongConsumer loaded) {
    Batch unguarded = new Batch(columns, loader, null, size, selection, rowCount);
    IntFunction<Vector> telling = index -> {
      Vector[] one = {unguarded.column(index)};
      loaded.accept(new Batch(one, size).select(selection, rowCount).byteSize());
      return one[0];
    };
    return new Batch(new Vector[columns.length], telling, guard, size, selection, rowCount);
  }

  public boolean isGuarded() {
    return guard != null;
  }

  /** The same vectors with the first {@code count} of these distinct positions as the rows. */
  public Batch select(int @Nullable [] positions, int count) {
    return new Batch(columns, loader, guard, size, positions, count);
  }

  public int width() {
    return columns.length;
  }

  public Vector column(int index) {
    Vector vector = columns[index];
    if (vector == null) {
      vector = requireNonNull(loader).apply(index);
      columns[index] = vector;
    }
    if (guard != null) {
      guard.accept(this, index);
    }
    return vector;
  }

  public int size() {
    return size;
  }

  public int rowCount() {
    return rowCount;
  }

  /** The rows' positions, or null if row {@code i} is at position {@code i}. */
  public int @Nullable [] selection() {
    return selection;
  }

  public int position(int row) {
    return selection == null ? row : selection[row];
  }

  /** About how much memory a copy of the rows would take. */
  public long byteSize() {
    long bytes = 0;
    for (int column = 0; column < columns.length; column++) {
      if (!(column(column) instanceof BytesVector vector)) {
        bytes += (long) Long.BYTES * rowCount;
      } else if (selection == null && vector.codes() == null) {
        bytes += (long) Integer.BYTES * rowCount
            + vector.offsets()[rowCount]
            - vector.offsets()[0];
      } else {
        for (int row = 0; row < rowCount; row++) {
          bytes += Integer.BYTES + vector.end(position(row)) - vector.start(position(row));
        }
      }
    }
    return bytes;
  }
}
