package io.bennu.api.vector;

import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import org.jspecify.annotations.Nullable;

/** Values of a type that is {@link DataType#storedAsLong}. */
public final class LongVector extends Vector {
  private final long[] values;

  public LongVector(long[] values, boolean @Nullable [] nulls) {
    super(nulls);
    this.values = values;
  }

  public long[] values() {
    return values;
  }

  @Override
  public @Nullable Object box(DataType type, int position) {
    return isNull(position) ? null : StoredForm.box(type, values[position]);
  }
}
