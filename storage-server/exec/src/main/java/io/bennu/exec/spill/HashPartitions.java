package io.bennu.exec.spill;

import io.bennu.api.io.Bytes;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Vectors;
import java.util.Arrays;
import java.util.List;

/**
 * Rows on disk, divided so that equal keys lie in one partition. Each partition keeps the order in
 * which one writer gave its rows.
 */
public final class HashPartitions implements AutoCloseable {
  private static final long BYTES_PER_WRITE = 16 << 10;
  private static final int MIN_COUNT = 4;
  private static final int MAX_COUNT = 128;
  private static final long NULL_HASH = 0x5851F42D4C957F2DL;

  private final MemoryAccount memory;
  private final List<DataType> types;
  private final int level;
  private final SpillFile file;
  private final SpilledRows[] partitions;

  /**
   * Two of the same count and level put a key in the same partition.
   *
   * @param level how often the rows have been divided before
   */
  public HashPartitions(MemoryAccount memory, List<DataType> types, int count, int level) {
    this(memory, memory.newFile(), types, count, level);
  }

  /** In a file of the account, which it takes over. */
  public HashPartitions(
      MemoryAccount memory, SpillFile file, List<DataType> types, int count, int level) {
    this.memory = memory;
    this.types = types;
    this.level = level;
    this.file = file;
    this.partitions = new SpilledRows[count];
    Arrays.setAll(partitions, i -> new SpilledRows(file));
  }

  /** As many partitions as a structure that filled this much memory can write well. */
  public static int countFor(long bytes) {
    return (int) Math.max(MIN_COUNT, Math.min(MAX_COUNT, bytes / 8 / BYTES_PER_WRITE));
  }

  public int count() {
    return partitions.length;
  }

  public int level() {
    return level;
  }

  public SpilledRows get(int partition) {
    return partitions[partition];
  }

  @Override
  public void close() {
    file.close();
  }

  /** One thread's way in. It gathers rows, so that each write is large. */
  public final class Writer {
    private final MemoryAccount.Share share;
    private final long bufferBytes;
    private BatchBuilder buffer = new BatchBuilder(types, 0);
    private int[] partitionOfRow = Buffers.NO_INTS;
    private long[] hashes = Buffers.NO_LONGS;
    private long bytes;

    public Writer(String user) {
      share = memory.new Share(user);
      // Chunks that stay in memory may be small, so that the buffer fits the processor's cache.
      long most = count() * (file.prefersMemory() ? BYTES_PER_WRITE / 2 : 2 * BYTES_PER_WRITE);
      bufferBytes =
          memory.workspace().bufferBytes(Math.max(most / 2, Math.min(most, share.room() / 4)));
    }

    /** The keys are at the same positions as the rows. */
    public void add(Batch rows, Batch keys) {
      Chunks.forEach(rows, Batches.MAX_BYTES, (some, size) -> {
        bytes += size + (long) Long.BYTES * some.rowCount();
        if (!share.tryResize(2 * bytes)) {
          share.resize(bytes + bytes / 2);
        }
        assign(keys.select(some.selection(), some.rowCount()));
        buffer.append(some);
        if (bytes >= bufferBytes) {
          flush();
        }
      });
    }

    private void assign(Batch keys) {
      int count = keys.rowCount();
      int[] positions = Batches.positions(keys);
      hashes = Buffers.fit(hashes, count);
      Arrays.fill(hashes, 0, count, Bytes.mix(level + 1L));
      for (int column = 0; column < keys.width(); column++) {
        Vector values = keys.column(column);
        for (int row = 0; row < count; row++) {
          int position = positions[row];
          long value = values.isNull(position) ? NULL_HASH : Vectors.fingerprint(values, position);
          hashes[row] = Bytes.mix(hashes[row] + value);
        }
      }
      int start = buffer.rowCount();
      if (start + count > partitionOfRow.length) {
        partitionOfRow = Arrays.copyOf(partitionOfRow, 2 * (start + count));
      }
      for (int row = 0; row < count; row++) {
        partitionOfRow[start + row] = (int) (((hashes[row] >>> 32) * partitions.length) >>> 32);
      }
    }

    private void flush() {
      Batch rows = buffer.batch();
      int[] sizes = new int[partitions.length];
      for (int row = 0; row < rows.size(); row++) {
        sizes[partitionOfRow[row]]++;
      }
      int[][] members = new int[partitions.length][];
      Arrays.setAll(members, partition -> new int[sizes[partition]]);
      for (int row = rows.size() - 1; row >= 0; row--) {
        members[partitionOfRow[row]][--sizes[partitionOfRow[row]]] = row;
      }
      for (int partition = 0; partition < members.length; partition++) {
        partitions[partition].append(rows.select(members[partition], members[partition].length));
      }
      buffer.truncate(0);
      if (buffer.byteSize() > 3 * bufferBytes) {
        buffer = new BatchBuilder(types, 0);
      }
      bytes = 0;
    }

    /** Writes what is left, and gives up the buffer. */
    public void finish() {
      flush();
      buffer = new BatchBuilder(types, 0);
      partitionOfRow = Buffers.NO_INTS;
      share.resize(0);
    }
  }
}
