package io.bennu.engine.block;

import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.PackedLongs;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.Part;
import io.bennu.engine.stripe.Directory;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** When and how a stretch of a group's rows were written. */
final class GroupVersions implements Part, Block.Versions {
  private final int from;
  private final PackedLongs timestamps;
  private final PackedLongs commits;
  private final PackedLongs setNumbers;
  private final List<int[]> sets;
  private final long byteSize;

  /** Reads them from the disk. */
  GroupVersions(Blob blob, Directory directory, int from, int to) {
    int count = to - from;
    IntFunction<long[]> column =
        id -> ((LongVector) directory.read(blob, directory.find(id), from, to, new ColumnBuffer()))
            .values();
    long[] millis = column.apply(Directory.COMMIT_MILLIS);
    long[] numbers = column.apply(Directory.COMMIT_COUNTER);
    long[] times = column.apply(Directory.TIMESTAMP_LEAD);
    for (int index = 0; index < count; index++) {
      numbers[index] += millis[index] << Directory.COUNTER_BITS;
      times[index] += millis[index];
    }
    this.from = from;
    timestamps = PackedLongs.of(times, count);
    commits = PackedLongs.of(numbers, count);
    setNumbers = PackedLongs.of(column.apply(Directory.SET_NUMBER), count);
    sets = directory.sets();
    long bytes =
        256L + timestamps.byteSize(count) + commits.byteSize(count) + setNumbers.byteSize(count);
    for (int[] set : sets) {
      bytes += 24L + (long) Integer.BYTES * set.length;
    }
    byteSize = bytes;
  }

  @Override
  public long timestamp(int row) {
    return timestamps.get(row - from);
  }

  @Override
  public long commit(int row) {
    return commits.get(row - from);
  }

  @Override
  public int @Nullable [] columnsSet(int row) {
    int number = (int) setNumbers.get(row - from);
    return number == 0 ? null : sets.get(number - 1);
  }

  @Override
  public long byteSize() {
    return byteSize;
  }
}
