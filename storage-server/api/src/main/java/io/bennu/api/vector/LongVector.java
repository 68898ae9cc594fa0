package io.bennu.api.vector;

import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import org.jspecify.annotations.Nullable;

/**
 * Values of a type that is {@link DataType#storedAsLong}. Those of a stored page stay packed until
 * they are asked for, so such a vector serves one thread.
 */
public non-sealed class LongVector extends Vector {
  /** With more positions than this for each that is wanted, unpacking those alone is quicker. */
  private static final int POSITIONS_PER_WANTED = 3;

  /** The {@link #bound} of values of which nothing is known. */
  public static final long UNBOUNDED = Long.MAX_VALUE;

  private final long[] values;
  private final long bound;
  private final int size;
  private @Nullable PackedLongs packed;

  public LongVector(long[] values, boolean @Nullable [] nulls) {
    this(values, nulls, UNBOUNDED);
  }

  public LongVector(long[] values, boolean @Nullable [] nulls, long bound) {
    super(nulls);
    this.values = values;
    this.bound = bound;
    this.size = 0;
  }

  /** The {@code size} numbers from index {@code from}, with a buffer to unpack them into. */
  public LongVector(
      PackedLongs numbers, int from, int size, long[] buffer, boolean @Nullable [] nulls) {
    super(nulls);
    this.values = buffer;
    this.bound = numbers.bound();
    this.size = size;
    this.packed = numbers.from(from);
  }

  public final long[] values() {
    if (packed != null) {
      packed.unpack(0, size, values);
      packed = null;
    }
    return values;
  }

  /** The values at the first {@code count} of these positions. Others may hold anything. */
  public final long[] valuesAt(int[] positions, int count) {
    if (packed == null || count * POSITIONS_PER_WANTED >= size) {
      return values();
    }
    packed.unpackAt(positions, count, values);
    return values;
  }

  /** No row's value is farther from 0, unless this is {@link #UNBOUNDED}. */
  public final long bound() {
    return bound;
  }

  /** Whether so many of the values are known to add up without overflow. */
  public final boolean canSum(int count) {
    return count <= Batch.MAX_ROWS && bound < UNBOUNDED / Batch.MAX_ROWS;
  }

  /** The values by position, unless they have been unpacked. */
  public final @Nullable PackedLongs packed() {
    return packed;
  }

  @Override
  public final @Nullable Object box(DataType type, int position) {
    return isNull(position) ? null : StoredForm.box(type, values()[position]);
  }
}
