package io.bennu.exec.expr;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.functions.StoredCode;
import io.bennu.functions.Utf8;

/** Runs code on the UTF-8 of a vector of text. It pads a CHAR, and stores one without padding. */
final class TextCodeKernel implements Kernel {
  private final Kernel texts;
  private final int givenWidth;
  private final StoredCode code;
  private final int resultWidth;
  private final RowResults results;
  private final RowResults padded;
  private long[] numbers = Buffers.NO_LONGS;
  private int[] present = Buffers.NO_INTS;

  TextCodeKernel(Kernel texts, DataType given, StoredCode code, DataType type, Bindings bindings) {
    this.results = new RowResults(DataType.VARCHAR, bindings);
    this.padded = new RowResults(DataType.VARCHAR, bindings);
    this.texts = texts;
    this.givenWidth = width(given);
    this.code = code;
    this.resultWidth = width(type);
  }

  private static int width(DataType type) {
    return type.kind() == TypeKind.CHAR ? type.precision() : 0;
  }

  @Override
  public Vector evaluate(Batch rows) {
    BytesVector stored = (BytesVector) texts.evaluate(rows);
    BytesVector vector = givenWidth == 0 ? stored : pad(rows, stored);
    byte[] data = vector.data();
    if (code instanceof StoredCode.TextOfText text) {
      return results.ofBytes(rows, vector.nulls(), (position, out) -> {
        int start = out.size();
        boolean present = text.write(data, vector.start(position), vector.end(position), out);
        if (resultWidth > 0) {
          unpad(out, start);
        }
        return present;
      });
    }
    numbers = Buffers.fit(numbers, rows.size());
    present = Buffers.fit(present, rows.rowCount());
    Batch valued = Batches.withoutNulls(rows, vector, present);
    ((StoredCode.LongOfText) code)
        .applyToAll(vector, Batches.positions(valued), valued.rowCount(), numbers);
    return new LongVector(numbers, vector.nulls());
  }

  private BytesVector pad(Batch rows, BytesVector stored) {
    return (BytesVector) padded.ofBytes(rows, stored.nulls(), (position, out) -> {
      int from = stored.start(position);
      int to = stored.end(position);
      out.put(stored.data(), from, to);
      for (int size = Utf8.count(stored.data(), from, to); size < givenWidth; size++) {
        out.putByte(' ');
      }
      return true;
    });
  }

  private void unpad(ByteWriter out, int start) {
    while (out.size() > start && out.array()[out.size() - 1] == ' ') {
      out.truncate(out.size() - 1);
    }
    if (Utf8.count(out.array(), start, out.size()) > resultWidth) {
      throw new ArithmeticException("must be cut");
    }
  }
}
