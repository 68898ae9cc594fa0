package io.bennu.exec.expr;

import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import java.util.Arrays;

/** Casts a DATE or TIME to a TIMESTAMP. */
final class TimestampKernel implements Kernel {
  private final Kernel dates;
  private byte[] data = {};
  private int[] offsets = {0};

  TimestampKernel(Kernel dates) {
    this.dates = dates;
  }

  @Override
  public Vector evaluate(Batch rows) {
    LongVector millis = (LongVector) dates.evaluate(rows);
    if (offsets.length <= rows.size()) {
      data = new byte[rows.size() * StoredForm.TIMESTAMP_BYTES];
      offsets = new int[rows.size() + 1];
      Arrays.setAll(offsets, position -> position * StoredForm.TIMESTAMP_BYTES);
    }
    int[] positions = Batches.positions(rows);
    for (int row = 0, count = rows.rowCount(); row < count; row++) {
      StoredForm.setTimestamp(data, offsets[positions[row]], millis.values()[positions[row]], 0);
    }
    return new BytesVector(data, offsets, rows.size(), null, millis.nulls());
  }
}
