package io.bennu.exec.expr;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers the values of a choice's branches, each at its own rows. It has buffers. */
abstract sealed class BranchValues {
  private boolean[] nulls = Buffers.NO_FLAGS;
  private boolean anyNull;
  int size;

  /** Forgets the values so far. */
  void start(int positions) {
    size = positions;
    anyNull = false;
  }

  void add(Batch rows, Vector values) {
    boolean[] given = values.nulls();
    if (given == null) {
      return;
    }
    int[] positions = Batches.positions(rows);
    for (int row = 0, count = rows.rowCount(); row < count; row++) {
      if (given[positions[row]]) {
        setNull(positions[row]);
      }
    }
  }

  private void setNull(int position) {
    if (!anyNull) {
      anyNull = true;
      nulls = Buffers.fit(nulls, size);
      Arrays.fill(nulls, 0, size, false);
    }
    nulls[position] = true;
  }

  final boolean @Nullable [] nulls() {
    return anyNull ? nulls : null;
  }

  abstract Vector vector();

  static final class Longs extends BranchValues {
    /** Whether the branches give {@link ScaledVector}s, whose scales may differ. */
    private final boolean scaled;

    private final LongLoop widening = new LongLoop();
    private long[] merged = Buffers.NO_LONGS;
    private int scale;
    private long bound;

    Longs(boolean scaled) {
      this.scaled = scaled;
    }

    @Override
    void start(int positions) {
      super.start(positions);
      merged = Buffers.fit(merged, size);
      scale = 0;
      bound = 0;
      if (scaled) {
        Arrays.fill(merged, 0, size, 0);
      }
    }

    @Override
    void add(Batch rows, Vector values) {
      super.add(rows, values);
      int[] positions = Batches.positions(rows);
      int count = rows.rowCount();
      LongVector aligned = scaled ? align(rows, (ScaledVector) values) : (LongVector) values;
      bound = Math.max(bound, aligned.bound());
      long[] given = aligned.valuesAt(positions, count);
      if (rows.selection() == null) {
        System.arraycopy(given, 0, merged, 0, count);
        return;
      }
      for (int row = 0; row < count; row++) {
        merged[positions[row]] = given[positions[row]];
      }
    }

    private ScaledVector align(Batch rows, ScaledVector values) {
      if (values.scale() > scale) {
        long factor = LongLoop.powerOfTen(values.scale() - scale);
        boolean[] absent = nulls();
        for (int position = 0; position < size; position++) {
          boolean isNull = absent != null && absent[position];
          merged[position] = isNull ? 0 : Math.multiplyExact(merged[position], factor);
        }
        scale = values.scale();
        bound = LongLoop.productOfBounds(bound, factor);
      }
      return widening.widen(rows, values, scale);
    }

    @Override
    Vector vector() {
      return scaled
          ? new ScaledVector(merged, nulls(), scale, bound)
          : new LongVector(merged, nulls(), bound);
    }
  }

  /** Branches that are constants or small dictionaries give a small dictionary. */
  static final class Bytes extends BranchValues {
    private final BytesVectorBuilder entries = new BytesVectorBuilder(1);
    private int[] codes = Buffers.NO_INTS;

    @Override
    void start(int positions) {
      super.start(positions);
      entries.truncate(0);
      codes = Buffers.fit(codes, size);
      Arrays.fill(codes, 0, size, 0);
    }

    @Override
    void add(Batch rows, Vector values) {
      super.add(rows, values);
      BytesVector given = (BytesVector) values;
      int[] positions = Batches.positions(rows);
      int count = rows.rowCount();
      int first = entries.size();
      boolean byEntry = given.entryCount() < count;
      if (byEntry) {
        Vector all = new BytesVector(given.data(), given.offsets(), given.entryCount(), null, null);
        entries.append(all, null, given.entryCount());
      } else {
        entries.append(given, positions, count);
      }
      for (int row = 0; row < count; row++) {
        codes[positions[row]] = first + (byEntry ? given.entry(positions[row]) : row);
      }
    }

    @Override
    Vector vector() {
      BytesVector all = entries.vector();
      return new BytesVector(all.data(), all.offsets(), all.entryCount(), codes, nulls());
    }
  }
}
