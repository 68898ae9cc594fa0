package io.bennu.exec.expr;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Exact numbers of any type, each as its value times 10^scale. The scale can differ by batch. */
public final class ScaledVector extends LongVector {
  private final int scale;

  ScaledVector(long[] values, boolean @Nullable [] nulls, int scale) {
    this(values, nulls, scale, UNBOUNDED);
  }

  ScaledVector(long[] values, boolean @Nullable [] nulls, int scale, long bound) {
    super(values, nulls, bound);
    this.scale = scale;
  }

  /** The scale of the longs in a vector of an exact type, whether or not it is one of these. */
  public static int scaleOf(Vector values, DataType type) {
    return values instanceof ScaledVector scaled ? scaled.scale : type.scale();
  }

  int scale() {
    return scale;
  }
}
