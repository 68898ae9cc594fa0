package io.bennu.cli.load;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BatchCodec;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Checked rows, in blocks in a temporary file. After the table's columns, a row has its line and
 * its number in the source. Add all the rows, and then read any.
 */
final class Spool implements Closeable {
  private static final int BLOCK_CELLS = 1 << 17;
  private static final int BLOCK_BYTES = 4 << 20;

  /** Rows {@code from} up to {@code to}, counted from 0. */
  record Range(long from, long to) {
    long size() {
      return to - from;
    }
  }

  private record Block(Range rows, long position, int bytes) {}

  private final FileChannel file = temporaryFile();
  private final List<Block> blocks = new ArrayList<>();
  private final ByteWriter encoded = new ByteWriter(1 << 16);
  private List<DataType> types = List.of();
  private BatchBuilder rows = new BatchBuilder(List.of(), 0);
  private long rowCount;
  private long blockBytes;
  private long valueBytes;
  private @Nullable Block lastBlock;
  private @Nullable Batch lastRead;

  Spool() throws IOException {}

  /** A file that only this user can read, and that goes when it is closed or the process ends. */
  static FileChannel temporaryFile() throws IOException {
    return FileChannel.open(
        Files.createTempFile("bennu-load-", ".tmp"),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  void begin(List<DataType> columns) {
    types = columns;
    List<DataType> all = Stream.concat(
            columns.stream(), Stream.of(DataType.BIGINT, DataType.BIGINT))
        .toList();
    rows = new BatchBuilder(all, 16);
  }

  /** Give each column one value, and then keep the row or drop it. */
  VectorBuilder column(int index) {
    return rows.column(index);
  }

  /** @param bytes about how many its values have */
  void keepRow(long line, long number, long bytes) {
    ((LongVectorBuilder) rows.column(types.size())).append(line);
    ((LongVectorBuilder) rows.column(types.size() + 1)).append(number);
    rows.endRow();
    blockBytes += bytes;
    if (blockBytes >= BLOCK_BYTES || rows.rowCount() * types.size() >= BLOCK_CELLS) {
      end();
    }
  }

  void dropRow() {
    rows.truncate(rows.rowCount());
  }

  /** Writes out the rows that were added. */
  void end() {
    int count = rows.rowCount();
    if (count == 0) {
      return;
    }
    encoded.truncate(0);
    BatchCodec.write(rows.batch(), encoded);
    try {
      blocks.add(new Block(new Range(rowCount, rowCount + count), file.position(), encoded.size()));
      Channels.newOutputStream(file).write(encoded.array(), 0, encoded.size());
    } catch (IOException e) {
      throw SqlError.STORAGE_FAILURE.with(
          "The temporary folder cannot hold the checked rows: %s. Choose another with BENNU_OPTS=-Djava.io.tmpdir=DIR."
              .formatted(e.getMessage()),
          e);
    }
    rowCount += count;
    valueBytes += values(rows.batch()).byteSize();
    blockBytes = 0;
    rows.truncate(0);
  }

  Range all() {
    return new Range(0, rowCount);
  }

  /** Ranges that are each small enough for any commit. */
  List<Range> pieces() {
    return blocks.stream().map(Block::rows).toList();
  }

  boolean isWithinPiece(Range range) {
    return range.size() > 0 && blockOf(range.from()).rows().to() >= range.to();
  }

  /** The memory that all the rows would take as one batch. */
  long valueBytes() {
    return valueBytes;
  }

  /** The rows' values, without their lines and numbers. */
  Batch read(Range range) throws IOException {
    if (range.size() > 0 && blockOf(range.from()).rows().equals(range)) {
      return values(load(blockOf(range.from())));
    }
    BatchBuilder gathered = new BatchBuilder(types, Math.toIntExact(range.size()));
    for (long next = range.from(); next < range.to(); ) {
      Block block = blockOf(next);
      long first = block.rows().from();
      long end = Math.min(range.to(), block.rows().to());
      int[] positions =
          IntStream.range((int) (next - first), (int) (end - first)).toArray();
      gathered.append(values(load(block)).select(positions, positions.length));
      next = end;
    }
    return gathered.batch();
  }

  private Batch values(Batch block) {
    Vector[] columns =
        IntStream.range(0, types.size()).mapToObj(block::column).toArray(Vector[]::new);
    return new Batch(columns, block.size());
  }

  long line(long row) throws IOException {
    return origin(row, types.size());
  }

  long number(long row) throws IOException {
    return origin(row, types.size() + 1);
  }

  private long origin(long row, int column) throws IOException {
    Block block = blockOf(row);
    return ((LongVector) load(block).column(column))
        .values()[(int) (row - block.rows().from())];
  }

  private Block blockOf(long row) {
    Block probe = new Block(new Range(row, row), 0, 0);
    int found = Collections.binarySearch(
        blocks, probe, Comparator.comparingLong(block -> block.rows().from()));
    return blocks.get(found >= 0 ? found : -found - 2);
  }

  private Batch load(Block block) throws IOException {
    if (lastRead == null || !block.equals(lastBlock)) {
      ByteBuffer bytes = ByteBuffer.allocate(block.bytes());
      IOUtils.readFully(file.position(block.position()), bytes);
      lastRead = BatchCodec.read(new ByteReader(bytes.array()), BLOCK_CELLS);
      lastBlock = block;
    }
    return lastRead;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
