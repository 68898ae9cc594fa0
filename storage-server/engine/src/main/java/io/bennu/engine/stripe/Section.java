package io.bennu.engine.stripe;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.Chunks;
import io.bennu.engine.blob.Window;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Some columns of a group, cut by row into stripes. A stripe is a chunk of the group's blob, with a
 * block for each of the columns. So a get reads one stripe, and a scan reads all in one piece.
 *
 * <pre>
 * section  in the {@link Directory}: rows in a stripe, row count, the start of each stripe and the
 *          end of the last (4 each)
 * stripe   the blocks, their starts from last to first (2 or 4 each), that width (1), checksum (4)
 * </pre>
 */
final class Section implements IntUnaryOperator {
  private static final int STRIPE_BYTES = 4096;

  /** Reading one row may pass over all before it in its stripe. */
  static final int MAX_STRIPE_ROWS = 256;

  private final byte[] directory;
  private final int at;
  private final int stripeRows;

  /** Writes one column's blocks. */
  interface BlockWriter {
    /** About the size of all its blocks. */
    long byteSize();

    void write(int fromRow, int toRow, ByteWriter out);
  }

  /** Reads some rows, numbered within their stripe, from a block. */
  interface BlockReader {
    void read(ByteReader block, int from, int to);
  }

  Section(byte[] directory, int at) {
    this.directory = directory;
    this.at = at;
    this.stripeRows = Bytes.getInt(directory, at);
  }

  int stripeRows() {
    return stripeRows;
  }

  int stripeCount() {
    return (Bytes.getInt(directory, at + Integer.BYTES) + stripeRows - 1) / stripeRows;
  }

  int byteSize() {
    return applyAsInt(stripeCount()) - applyAsInt(0);
  }

  /** Where a stripe starts in the blob. */
  @Override
  public int applyAsInt(int stripe) {
    return Bytes.getInt(directory, at + Integer.BYTES * (2 + stripe));
  }

  /** Shows the reader each block at this place in the stripes, for at least one row. */
  void read(Blob blob, int place, int fromRow, int toRow, BlockReader reader) {
    int first = fromRow / stripeRows;
    int end = (toRow - 1) / stripeRows + 1;
    Window window = blob.readChunks(this, first, end);
    for (int stripe = first, row = first * stripeRows; stripe < end; stripe++, row += stripeRows) {
      reader.read(
          block(window, stripe, place),
          Math.max(0, fromRow - row),
          Math.min(stripeRows, toRow - row));
    }
  }

  ByteReader block(Window window, int stripe, int place) {
    int start = applyAsInt(stripe);
    ByteReader in = window.at(start);
    byte[] data = in.array();
    int widthAt = in.position() + applyAsInt(stripe + 1) - start - Integer.BYTES - 1;
    in.skip(
        data[widthAt] == Short.BYTES
            ? Bytes.getUnsignedShort(data, widthAt - Short.BYTES * (place + 1))
            : Bytes.getInt(data, widthAt - Integer.BYTES * (place + 1)));
    return in;
  }

  /** Writes the stripes, and returns where their description starts in the directory. */
  static int write(
      List<? extends BlockWriter> columns,
      int rowCount,
      int minStripeRows,
      Chunks chunks,
      ByteWriter directory) {
    long bytes = 1 + columns.stream().mapToLong(BlockWriter::byteSize).sum();
    int stripeRows = (int)
        Math.max(minStripeRows, Math.min(MAX_STRIPE_ROWS, (long) STRIPE_BYTES * rowCount / bytes));
    ByteWriter out = chunks.out();
    int at = directory.size();
    putInt(stripeRows, directory);
    putInt(rowCount, directory);
    putInt(out.size(), directory);
    int[] starts = new int[columns.size()];
    for (int row = 0; row < rowCount; row += stripeRows) {
      int start = out.size();
      for (int place = 0; place < starts.length; place++) {
        starts[place] = out.size() - start;
        columns.get(place).write(row, Math.min(rowCount, row + stripeRows), out);
      }
      int width = starts[starts.length - 1] <= Character.MAX_VALUE ? Short.BYTES : Integer.BYTES;
      for (int place = starts.length - 1; place >= 0; place--) {
        putInt(starts[place], out);
        out.truncate(out.size() - Integer.BYTES + width);
      }
      out.putByte(width);
      putInt(chunks.endChunk(), directory);
    }
    return at;
  }

  static void putInt(int value, ByteWriter out) {
    int at = out.reserve(Integer.BYTES);
    Bytes.setInt(out.array(), at, value);
  }
}
