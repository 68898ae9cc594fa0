package io.bennu.exec.aggregate;

import io.bennu.api.type.DataType;
import io.bennu.exec.spill.HashPartitions;
import io.bennu.exec.spill.MemoryAccount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the tables of several threads put the rows that they do not take. */
final class Overflow {
  private final int level;
  private @Nullable HashPartitions partitions;
  private volatile boolean scatters;

  /** The level is how often the rows have been divided before. */
  Overflow(int level) {
    this.level = level;
  }

  synchronized @Nullable HashPartitions partitions() {
    return partitions;
  }

  /** Whether it takes every row from now on, for the reason that {@link Scatter} gives. */
  boolean scatters() {
    return scatters;
  }

  synchronized void scatter(MemoryAccount memory, List<DataType> types, long rows) {
    if (partitions == null) {
      int count = HashPartitions.countFor(rows * Long.BYTES);
      partitions = new HashPartitions(memory, memory.newFileInMemory(), types, count, level);
      scatters = true;
    }
  }

  /** For a table that has filled so many bytes. */
  synchronized HashPartitions open(MemoryAccount memory, List<DataType> types, long bytes) {
    if (partitions == null) {
      partitions = new HashPartitions(memory, types, HashPartitions.countFor(bytes), level);
    }
    return partitions;
  }
}
