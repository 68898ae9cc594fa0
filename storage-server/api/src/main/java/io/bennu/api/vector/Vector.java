package io.bennu.api.vector;

import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * One column's values in their {@link StoredForm}, by position. A vector knows neither its type nor
 * its length: its arrays may be longer than the batch.
 */
public abstract sealed class Vector permits LongVector, BytesVector {
  private final boolean @Nullable [] nulls;

  Vector(boolean @Nullable [] nulls) {
    this.nulls = nulls;
  }

  /**
   * True where the value is NULL, or null if none is. The value at such a position is arbitrary.
   */
  public final boolean @Nullable [] nulls() {
    return nulls;
  }

  public final boolean isNull(int position) {
    return nulls != null && nulls[position];
  }

  /** The {@link Values canonical value} at a position. */
  public abstract @Nullable Object box(DataType type, int position);
}
