package io.bennu.exec.expr;

import io.bennu.api.type.DataType;
import io.bennu.api.type.DecimalBytes;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.functions.StoredCode;
import java.util.Arrays;

/** Runs code on one or two vectors of longs, or of timestamps. */
final class LongCodeKernel implements Kernel {
  private final Kernel[] inputs;
  private final StoredCode.OfLongs code;
  private final DataType type;
  private final LongLoop loop = new LongLoop();
  private final long[][] millis = {Buffers.NO_LONGS, Buffers.NO_LONGS};
  private final RowResults quotients = new RowResults(DataType.DECIMAL);
  private int[] present = Buffers.NO_INTS;
  private byte[] timestamps = {};
  private int[] offsets = {0};

  LongCodeKernel(Kernel[] inputs, StoredCode.OfLongs code, DataType type) {
    this.inputs = inputs;
    this.code = code;
    this.type = type;
  }

  @Override
  public Vector evaluate(Batch rows) {
    Vector first = inputs[0].evaluate(rows);
    LongVector left = asLongs(rows, first, 0);
    LongVector right = inputs.length == 1 ? left : asLongs(rows, inputs[1].evaluate(rows), 1);
    LongVector results = loop.run(rows, left, right, type.scale(), code.loop()::run);
    if (type.storedAsLong()) {
      return results;
    } else if (type.category() == Category.TEMPORAL) {
      return asTimestamps(rows, results, first);
    }
    long[] dividends = results.values();
    return quotients.ofBytes(rows, results.nulls(), (position, out) -> {
      DecimalBytes.putQuotient(dividends[position], code.divisor(), 0, out);
      return true;
    });
  }

  private LongVector asLongs(Batch rows, Vector input, int index) {
    if (!(input instanceof BytesVector times)) {
      return (LongVector) input;
    }
    millis[index] = Buffers.fit(millis[index], rows.size());
    long[] values = millis[index];
    present = Buffers.fit(present, rows.rowCount());
    Batch valued = Batches.withoutNulls(rows, times, present);
    int[] positions = Batches.positions(valued);
    if (code.nanos() == StoredCode.Nanos.NONE) {
      requireWholeMillis(times, positions, valued.rowCount());
    }
    if (times.codes() == null && positions == Batches.inOrder()) {
      readMillis(times.data(), times.offsets()[0], valued.rowCount(), values);
    } else {
      readMillis(times, positions, valued.rowCount(), values);
    }
    return new LongVector(values, times.nulls());
  }

  /** For timestamps that lie end to end. */
  private static void readMillis(byte[] data, int start, int count, long[] values) {
    for (int row = 0; row < count; row++) {
      values[row] = StoredForm.timestampMillis(data, start + StoredForm.TIMESTAMP_BYTES * row);
    }
  }

  private static void readMillis(BytesVector times, int[] positions, int count, long[] values) {
    byte[] data = times.data();
    for (int row = 0; row < count; row++) {
      values[positions[row]] = StoredForm.timestampMillis(data, times.start(positions[row]));
    }
  }

  private static void requireWholeMillis(BytesVector times, int[] positions, int count) {
    for (int row = 0; row < count; row++) {
      if (StoredForm.timestampNanos(times.data(), times.start(positions[row])) != 0) {
        throw new ArithmeticException("finer than milliseconds");
      }
    }
  }

  private Vector asTimestamps(Batch rows, LongVector results, Vector first) {
    if (offsets.length <= rows.size()) {
      timestamps = new byte[rows.size() * StoredForm.TIMESTAMP_BYTES];
      offsets = new int[rows.size() + 1];
      Arrays.setAll(offsets, position -> position * StoredForm.TIMESTAMP_BYTES);
    }
    BytesVector kept =
        code.nanos() == StoredCode.Nanos.KEPT && first instanceof BytesVector times ? times : null;
    long[] values = results.values();
    int[] positions = Batches.positions(rows);
    for (int row = 0, count = rows.rowCount(); row < count; row++) {
      int position = positions[row];
      int nanos = kept == null || kept.isNull(position)
          ? 0
          : StoredForm.timestampNanos(kept.data(), kept.start(position));
      StoredForm.setTimestamp(timestamps, offsets[position], values[position], nanos);
    }
    return new BytesVector(timestamps, offsets, rows.size(), null, results.nulls());
  }
}
