package io.bennu.exec.expr;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.functions.StoredCode;

/** Runs code on the bytes of all of a vector's entries at once. The result keeps its codes. */
final class BytewiseKernel implements Kernel {
  private final Kernel texts;
  private final StoredCode.Bytewise code;
  private final Kernel byValue;
  private final ByteWriter data = new ByteWriter(0);
  private int[] offsets = Buffers.NO_INTS;

  /** The last kernel takes the batches for which this is impossible, or a waste. */
  BytewiseKernel(Kernel texts, StoredCode.Bytewise code, Kernel byValue) {
    this.texts = texts;
    this.code = code;
    this.byValue = byValue;
  }

  @Override
  public Vector evaluate(Batch rows) {
    BytesVector given = (BytesVector) texts.evaluate(rows);
    int[] starts = given.offsets();
    int count = given.entryCount();
    int first = starts[0];
    data.truncate(0);
    if (!given.hasFewEntriesFor(rows.rowCount())
        || starts[count] - first > Batches.MAX_BYTES
        || !code.replaceBytes(given.data(), first, starts[count], data)) {
      return byValue.evaluate(rows);
    }
    offsets = Buffers.fit(offsets, count + 1);
    int[] moved = offsets;
    for (int entry = 0; entry <= count; entry++) {
      moved[entry] = starts[entry] - first;
    }
    return new BytesVector(data.array(), moved, count, given.codes(), given.nulls());
  }
}
