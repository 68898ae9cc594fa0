package io.bennu.exec.batch;

import static java.util.Objects.requireNonNull;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Picks values out of vectors by position. An instance reuses its buffers, for one thread. */
public final class Gather {
  private long[] values = Buffers.NO_LONGS;
  private int[] codes = Buffers.NO_INTS;
  private boolean[] nulls = Buffers.NO_FLAGS;

  /**
   * The values at the first {@code count} positions, valid until the next call. Bytes are not
   * copied: the result has codes into the source's entries.
   */
  public Vector pick(Vector source, int[] positions, int count) {
    boolean[] pickedNulls = pickNulls(source, positions, count);
    if (source instanceof BytesVector bytes) {
      codes = Buffers.fit(codes, count);
      int[] picked = codes;
      int[] sourceCodes = bytes.codes();
      if (sourceCodes == null) {
        System.arraycopy(positions, 0, picked, 0, count);
      } else {
        for (int i = 0; i < count; i++) {
          picked[i] = sourceCodes[positions[i]];
        }
      }
      return new BytesVector(
          bytes.data(), bytes.offsets(), bytes.entryCount(), picked, pickedNulls);
    }
    values = Buffers.fit(values, count);
    long[] picked = values;
    long[] sourceValues = ((LongVector) source).values();
    for (int i = 0; i < count; i++) {
      picked[i] = sourceValues[positions[i]];
    }
    return new LongVector(picked, pickedNulls);
  }

  private boolean @Nullable [] pickNulls(Vector source, int[] positions, int count) {
    boolean[] sourceNulls = source.nulls();
    if (sourceNulls == null) {
      return null;
    }
    nulls = Buffers.fit(nulls, count);
    boolean[] picked = nulls;
    boolean any = false;
    for (int i = 0; i < count; i++) {
      picked[i] = sourceNulls[positions[i]];
      any |= picked[i];
    }
    return any ? picked : null;
  }

  /** The rows without gaps between their positions, valid as long as the source is. */
  public static Batch compact(Batch rows) {
    int[] positions = Batches.positions(rows);
    int count = rows.rowCount();
    return Batch.lazy(
        rows.width(), count, column -> new Gather().pick(rows.column(column), positions, count));
  }

  /** The positions from {@code from} up to {@code to}, valid as long as the source is. */
  public static Batch range(Batch rows, int from, int to) {
    return from == 0 && to == rows.size()
        ? rows
        : Batch.lazy(rows.width(), to - from, column -> range(rows.column(column), from, to));
  }

  private static Vector range(Vector source, int from, int to) {
    boolean[] all = source.nulls();
    boolean[] nulls = all == null ? null : Arrays.copyOfRange(all, from, to);
    if (!(source instanceof BytesVector bytes)) {
      return new LongVector(Arrays.copyOfRange(((LongVector) source).values(), from, to), nulls);
    }
    int[] codes = bytes.codes();
    return codes == null
        ? new BytesVector(
            bytes.data(), Arrays.copyOfRange(bytes.offsets(), from, to + 1), to - from, null, nulls)
        : new BytesVector(
            bytes.data(),
            bytes.offsets(),
            bytes.entryCount(),
            Arrays.copyOfRange(codes, from, to),
            nulls);
  }

  /** A copy that shares nothing with the source. It keeps a small dictionary. */
  public static Batch copy(Batch rows) {
    int count = rows.rowCount();
    Vector[] columns = new Vector[rows.width()];
    for (int column = 0; column < columns.length; column++) {
      Vector picked = new Gather().pick(rows.column(column), Batches.positions(rows), count);
      columns[column] = picked instanceof BytesVector bytes ? detach(bytes, count) : picked;
    }
    return new Batch(columns, count);
  }

  private static BytesVector detach(BytesVector picked, int count) {
    int[] offsets = picked.offsets();
    int[] entries = requireNonNull(picked.codes());
    long length = 0;
    for (int i = 0; i < count; i++) {
      length += offsets[entries[i] + 1] - offsets[entries[i]];
    }
    int entryCount = picked.entryCount();
    int first = offsets[0];
    if (entryCount < count && offsets[entryCount] - first <= length) {
      int[] moved = new int[entryCount + 1];
      Arrays.setAll(moved, entry -> offsets[entry] - first);
      byte[] data = Arrays.copyOfRange(picked.data(), first, offsets[entryCount]);
      return new BytesVector(data, moved, entryCount, entries, picked.nulls());
    }
    byte[] data = new byte[Math.toIntExact(length)];
    int[] ends = new int[count + 1];
    for (int i = 0; i < count; i++) {
      int start = offsets[entries[i]];
      int size = offsets[entries[i] + 1] - start;
      System.arraycopy(picked.data(), start, data, ends[i], size);
      ends[i + 1] = ends[i] + size;
    }
    return new BytesVector(data, ends, count, null, picked.nulls());
  }

  /** One canonical value, or NULL, at every position. */
  public static Vector repeat(DataType type, @Nullable Object value, int size) {
    VectorBuilder single = VectorBuilder.of(type, 1);
    single.appendValue(type, value);
    return size == 1 ? single.vector() : new Gather().pick(single.vector(), new int[size], size);
  }
}
