package io.bennu.exec.expr;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.DataType;
import io.bennu.api.type.ValueSize;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Joins the texts of several kernels, leaving out NULLs. It is NULL where all of them are. */
final class JoinedText implements Kernel {
  static final String NAME = "Joined text";

  /** Short texts are copied in whole blocks, as many for each, so that no branch depends on one. */
  private static final int BLOCK = 2 * Long.BYTES;

  private static final int SHORT_COPY = 3 * BLOCK;

  private final Kernel[] parts;
  private final byte[][] sources;
  private final BufferSize size;

  /** For each part, the length of its longest text. */
  private final int[] widths;

  private final ByteWriter data = new ByteWriter(0);
  private final Gather spread = new Gather();

  /** By row and then by part. */
  private int[] starts = Buffers.NO_INTS;

  private int[] lengths = Buffers.NO_INTS;
  private int[] offsets = Buffers.NO_INTS;
  private int[] rowAtPosition = Buffers.NO_INTS;

  JoinedText(Kernel[] parts, Bindings bindings) {
    this.size = new BufferSize(bindings);
    this.parts = parts;
    this.sources = new byte[parts.length][];
    this.widths = new int[parts.length];
  }

  @Override
  public Vector evaluate(Batch rows) {
    int count = rows.rowCount();
    starts = Buffers.fit(starts, Math.multiplyExact(count, parts.length));
    lengths = Buffers.fit(lengths, count * parts.length);
    offsets = Buffers.fit(offsets, count + 1);
    BytesVector[] texts = new BytesVector[parts.length];
    long bytes = 0;
    for (int part = 0; part < parts.length; part++) {
      texts[part] = (BytesVector) parts[part].evaluate(rows);
      sources[part] = texts[part].data();
      bytes += locate(texts[part], Batches.positions(rows), count, part);
    }
    ValueSize.checkBuilt(NAME, (double) bytes / count);
    size.note(bytes, rows);
    data.truncate(0);
    data.reserve(Math.toIntExact(bytes + SHORT_COPY));
    copy(count, data.array());
    Vector joined = new BytesVector(data.array(), offsets, count, null, nulls(rows, texts));
    if (rows.selection() == null && count == rows.size()) {
      return joined;
    }
    rowAtPosition = Buffers.fit(rowAtPosition, rows.size());
    Batches.rowAtEachPosition(rows, rowAtPosition);
    return spread.pick(joined, rowAtPosition, rows.size());
  }

  /** Returns the part's length in all of the rows. */
  private long locate(BytesVector text, int[] positions, int count, int part) {
    long bytes = 0;
    int longest = 0;
    for (int row = 0; row < count; row++) {
      int start = text.start(positions[row]);
      int length = text.isNull(positions[row]) ? 0 : text.end(positions[row]) - start;
      starts[row * parts.length + part] = start;
      lengths[row * parts.length + part] = length;
      bytes += length;
      longest = Math.max(longest, length);
    }
    widths[part] = longest;
    return bytes;
  }

  private void copy(int count, byte[] target) {
    int end = 0;
    for (int row = 0, at = 0; row < count; row++) {
      for (int part = 0; part < sources.length; part++) {
        copy(sources[part], starts[at], lengths[at], widths[part], target, end);
        end += lengths[at++];
      }
      offsets[row + 1] = end;
      if (end - offsets[row] > DataType.MAX_VALUE_BYTES) {
        throw ValueSize.tooLarge(NAME);
      }
    }
  }

  /** It may write past the text's end. */
  private static void copy(byte[] source, int from, int length, int width, byte[] target, int to) {
    if (width > SHORT_COPY || from > source.length - SHORT_COPY) {
      System.arraycopy(source, from, target, to, length);
      return;
    }
    copyBlock(source, from, target, to);
    if (width > BLOCK) {
      copyBlock(source, from + BLOCK, target, to + BLOCK);
    }
    if (width > 2 * BLOCK) {
      copyBlock(source, from + 2 * BLOCK, target, to + 2 * BLOCK);
    }
  }

  private static void copyBlock(byte[] source, int from, byte[] target, int to) {
    Bytes.setLong(target, to, Bytes.getLong(source, from));
    Bytes.setLong(target, to + Long.BYTES, Bytes.getLong(source, from + Long.BYTES));
  }

  /** By row. */
  private static boolean @Nullable [] nulls(Batch rows, BytesVector[] texts) {
    for (BytesVector text : texts) {
      if (text.nulls() == null) {
        return null;
      }
    }
    boolean[] nulls = new boolean[rows.rowCount()];
    Arrays.fill(nulls, true);
    for (BytesVector text : texts) {
      for (int row = 0; row < nulls.length; row++) {
        nulls[row] &= text.isNull(rows.position(row));
      }
    }
    return nulls;
  }
}
