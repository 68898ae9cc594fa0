package io.bennu.exec.spill;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.exec.batch.Buffers;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows in a {@link SpillFile}, in the order that they were appended. They can be read any number of
 * times, by any threads, while none is appended. The batches that are read may be kept.
 */
public final class SpilledRows implements TableScan {
  private static final int CHUNKS_PER_PIECE = 32;

  private final SpillFile file;
  private long[] starts = Buffers.NO_LONGS;
  private int[] lengths = Buffers.NO_INTS;

  /** By chunk, the row after its last. */
  private long[] rowEnds = Buffers.NO_LONGS;

  private int count;
  private long largestChunk;

  public SpilledRows(SpillFile file) {
    this.file = file;
  }

  /** Writes at once, so small batches are better gathered first. Any thread may call it. */
  public void append(Batch rows) {
    Chunks.forEach(rows, file.workspace().chunkBytes(rows.width()), (chunk, bytes) -> {
      ByteWriter out = new ByteWriter((int) bytes + Long.SIZE * chunk.width());
      BatchCodec.write(chunk, out);
      note(file.append(out), out.size(), chunk.rowCount(), bytes);
    });
  }

  private synchronized void note(long start, int length, int rows, long bytes) {
    if (count == starts.length) {
      int capacity = count + count / 2 + 2;
      starts = Arrays.copyOf(starts, capacity);
      lengths = Arrays.copyOf(lengths, capacity);
      rowEnds = Arrays.copyOf(rowEnds, capacity);
    }
    starts[count] = start;
    lengths[count] = length;
    rowEnds[count] = rowCount() + rows;
    largestChunk = Math.max(largestChunk, bytes);
    count++;
  }

  /** Says that the rows will not be read again, so that those in memory can go. */
  public void forget() {
    Arrays.stream(starts, 0, count).forEach(file::forget);
  }

  public long rowCount() {
    return firstRow(count);
  }

  /** The greatest {@link Batch#byteSize} of a chunk. */
  public long largestChunk() {
    return largestChunk;
  }

  /** The rows so far, in batches without a selection. Each is read when it is asked for. */
  public List<Batch> chunks() {
    int size = count;
    return new AbstractList<>() {
      @Override
      public Batch get(int chunk) {
        return read(chunk);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  private Batch read(int chunk) {
    return BatchCodec.read(
        new ByteReader(file.read(starts[chunk], lengths[chunk])), Batch.MAX_ROWS);
  }

  /** The rows from {@code from} up to {@code to}, at least one, in one batch. */
  public Batch range(long from, long to) {
    List<Span> spans = new ArrayList<>();
    for (int chunk = chunkOf(from); firstRow(chunk) < to; chunk++) {
      long first = firstRow(chunk);
      spans.add(new Span(read(chunk), (int) Math.max(0, from - first), (int)
          (Math.min(to, rowEnds[chunk]) - first)));
    }
    return Span.join(spans);
  }

  /** The number of rows before a chunk. */
  public long firstRow(int chunk) {
    return chunk == 0 ? 0 : rowEnds[chunk - 1];
  }

  /** The chunk that holds a row; for {@link #rowCount}, the number of chunks. */
  public int chunkOf(long row) {
    int found = Arrays.binarySearch(rowEnds, 0, count, row);
    return found >= 0 ? found + 1 : -found - 1;
  }

  @Override
  public int pieceCount() {
    return (count + CHUNKS_PER_PIECE - 1) / CHUNKS_PER_PIECE;
  }

  @Override
  public PieceReader newReader() {
    return new PieceReader() {
      private int next;
      private int end;

      @Override
      public void open(int piece) {
        next = piece * CHUNKS_PER_PIECE;
        end = Math.min(count, next + CHUNKS_PER_PIECE);
      }

      @Override
      public @Nullable Batch next() {
        return next == end ? null : read(next++);
      }
    };
  }
}
