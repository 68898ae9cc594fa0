package io.bennu.api.vector;

import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A vector that grows at its end. It copies what it is given. */
public abstract sealed class VectorBuilder permits LongVectorBuilder, BytesVectorBuilder {
  private boolean @Nullable [] nulls;
  int size;

  VectorBuilder() {}

  public static VectorBuilder of(DataType type, int capacity) {
    return type.storedAsLong() ? new LongVectorBuilder(capacity) : new BytesVectorBuilder(capacity);
  }

  public final int size() {
    return size;
  }

  public abstract void appendNull();

  /** Appends the value at a position of a vector of the same type. */
  public abstract void append(Vector source, int position);

  /** Appends the values at {@code positions[0 .. count)}, or at the first {@code count} if null. */
  public abstract void append(Vector source, int @Nullable [] positions, int count);

  /** Appends the values at {@code count} positions, from {@code first} on. */
  public abstract void appendRange(Vector source, int first, int count);

  /** Appends null, or the result of {@link Values#assign} or {@link Values#cast} to the type. */
  public abstract void appendValue(DataType type, @Nullable Object value);

  /** A view of the values so far. Appending leaves it valid; {@link #truncate} does not. */
  public abstract Vector vector();

  /** The memory that the builder holds. */
  public abstract long byteSize();

  /** Keeps the first values only, and the memory for reuse. */
  public void truncate(int newSize) {
    if (newSize == 0) {
      nulls = null;
    } else if (nulls != null) {
      Arrays.fill(nulls, newSize, size, false);
    }
    size = newSize;
  }

  final boolean @Nullable [] nulls() {
    return nulls;
  }

  final void markNull(int position, int capacity) {
    if (nulls == null) {
      nulls = new boolean[capacity];
    }
    nulls[position] = true;
  }

  /** Gives the values that are about to be appended the NULL flags of a range of positions. */
  final void markNulls(Vector source, int first, int count, int capacity) {
    boolean[] given = source.nulls();
    for (int i = 0; given != null && i < count; i++) {
      if (given[first + i]) {
        markNull(size + i, capacity);
      }
    }
  }

  /** Makes room for the flags, and returns the new capacity for the subclass's own arrays. */
  final int grow(int capacity, int needed) {
    int grown = Math.max(needed, 2 * capacity + 4);
    if (nulls != null) {
      nulls = Arrays.copyOf(nulls, Math.max(nulls.length, grown));
    }
    return grown;
  }
}
