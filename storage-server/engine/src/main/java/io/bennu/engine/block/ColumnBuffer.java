package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.stripe.Space;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Arrays that one column's vectors are made in, batch after batch. One thread at a time. */
public final class ColumnBuffer implements Space {
  private static final long[] NO_LONGS = {};
  private static final int[] NO_INTS = {};
  private static final boolean[] NO_FLAGS = {};

  private long[] longs = NO_LONGS;
  private int[] ints = NO_INTS;
  private boolean[] nulls = NO_FLAGS;
  private @Nullable BytesVectorBuilder entries;
  private @Nullable VectorBuilder gathered;
  private @Nullable LayerPicks picks;

  private final Admission admission;

  public ColumnBuffer() {
    this(Admission.ALWAYS);
  }

  /** For a read that decides for itself which pages to cache. */
  public ColumnBuffer(Admission admission) {
    this.admission = admission;
  }

  Admission admission() {
    return admission;
  }

  @Override
  public long[] longs(int count) {
    if (longs.length < count) {
      longs = new long[roomFor(count)];
    }
    return longs;
  }

  @Override
  public int[] ints(int count) {
    if (ints.length < count) {
      ints = new int[roomFor(count)];
    }
    return ints;
  }

  @Override
  public boolean[] nulls(int count) {
    if (nulls.length < count) {
      nulls = new boolean[roomFor(count)];
    }
    return nulls;
  }

  /** Batches of a large scan differ a little in size, and those of a small one stay small. */
  private static int roomFor(int count) {
    return count > Batch.MAX_ROWS / 4 ? Math.max(count, Batch.MAX_ROWS + 1) : count;
  }

  BytesVectorBuilder emptyEntries() {
    if (entries == null) {
      entries = new BytesVectorBuilder(4);
    }
    entries.truncate(0);
    return entries;
  }

  /** For values that are copied together from several pages. */
  VectorBuilder emptyGathered(DataType type, int count) {
    if (gathered == null || gathered instanceof BytesVectorBuilder == type.storedAsLong()) {
      gathered = VectorBuilder.of(type, roomFor(count));
    }
    gathered.truncate(0);
    return gathered;
  }

  LayerPicks picks() {
    if (picks == null) {
      picks = new LayerPicks();
    }
    return picks;
  }

  /** The row numbers, as the codes of a vector whose entries are a block's rows. */
  int[] rowNumbers(Rows rows) {
    int[] codes = ints(rows.count());
    for (int i = 0; i < rows.count(); i++) {
      codes[i] = rows.row(i);
    }
    return codes;
  }

  /** The one value of a cell of a change, whose bytes it does not copy. */
  Vector cell(Column column, byte[] data, int change, int cell) {
    boolean isNull = Change.isNull(data, change, cell);
    boolean[] flags = isNull ? nulls(1) : null;
    if (flags != null) {
      flags[0] = true;
    }
    int start = Change.valueStart(data, change, cell);
    if (column.type().storedAsLong()) {
      longs(1)[0] = isNull ? 0 : Bytes.getLong(data, start);
      return new LongVector(longs, flags);
    }
    ints(2)[0] = start;
    ints[1] = Change.valueEnd(data, change, cell);
    return new BytesVector(data, ints, 1, null, flags);
  }

  /** The column's default, {@code count} times. */
  Vector defaults(Column column, int count) {
    Object value = column.defaultValue();
    boolean[] flags = null;
    if (value == null) {
      flags = nulls(count);
      Arrays.fill(flags, 0, count, true);
    }
    if (column.type().storedAsLong()) {
      Arrays.fill(
          longs(count), 0, count, value == null ? 0 : StoredForm.toLong(column.type(), value));
      return new LongVector(longs, flags);
    }
    byte[] bytes = value == null ? new byte[0] : StoredForm.toBytes(column.type(), value);
    Arrays.fill(ints(count), 0, count, 0);
    return new BytesVector(bytes, new int[] {0, bytes.length}, 1, ints, flags);
  }
}
