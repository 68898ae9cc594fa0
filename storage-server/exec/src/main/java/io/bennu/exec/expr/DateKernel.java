package io.bennu.exec.expr;

import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.util.function.LongUnaryOperator;

/** Computes a long from the epoch milliseconds of a DATE, TIME or TIMESTAMP. */
final class DateKernel implements Kernel {
  private final Kernel dates;
  private final LongUnaryOperator operator;
  private long[] values = Buffers.NO_LONGS;

  DateKernel(Kernel dates, LongUnaryOperator operator) {
    this.dates = dates;
    this.operator = operator;
  }

  @Override
  public Vector evaluate(Batch rows) {
    Vector vector = dates.evaluate(rows);
    values = Buffers.fit(values, rows.size());
    int[] positions = Batches.positions(rows);
    int previous = -1;
    long previousMillis = 0;
    for (int row = 0, count = rows.rowCount(); row < count; row++) {
      int position = positions[row];
      if (!vector.isNull(position)) {
        long millis = vector instanceof BytesVector bytes
            ? StoredForm.timestampMillis(bytes.data(), bytes.start(position))
            : ((LongVector) vector).values()[position];
        // The rows of one commit share a timestamp.
        values[position] = previous >= 0 && millis == previousMillis
            ? values[previous]
            : operator.applyAsLong(millis);
        previous = position;
        previousMillis = millis;
      }
    }
    return new LongVector(values, vector.nulls());
  }
}
