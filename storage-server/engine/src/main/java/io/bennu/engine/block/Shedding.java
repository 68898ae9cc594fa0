package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A forecast of when a group will hold how much that compaction may drop.
 *
 * @param schemaVersion the version of the table under whose retention it was made
 */
public record Shedding(int schemaVersion, List<Step> steps) {
  /** So many more bytes may go at this time of the clock. */
  record Step(long due, long bytes) {}

  static Shedding read(ByteReader in) {
    return new Shedding(
        in.getCount(), in.getList(step -> new Step(step.getLong(), step.getLong())));
  }

  void write(ByteWriter out) {
    out.putCount(schemaVersion);
    out.putCount(steps.size());
    for (Step step : steps) {
      out.putLong(step.due);
      out.putLong(step.bytes);
    }
  }

  public long bytesDue(long now) {
    long bytes = 0;
    for (Step step : steps) {
      bytes += step.due <= now ? step.bytes : 0;
    }
    return bytes;
  }

  /** Whether there is something to drop, and waiting would add nothing to it. */
  public boolean isAllDue(long now) {
    return !steps.isEmpty() && steps.get(steps.size() - 1).due <= now;
  }

  /** Joins times into one step if they lie about equally far ahead, within a factor of two. */
  public static final class Builder {
    private final int schemaVersion;
    private final long now;
    private final long[] dues = new long[Long.SIZE];
    private final long[] bytes = new long[Long.SIZE];
    private final long[] rows = new long[Long.SIZE];

    public Builder(int schemaVersion, long now) {
      this.schemaVersion = schemaVersion;
      this.now = now;
    }

    /** Bytes of history. Here and below, {@link Long#MAX_VALUE} is never. */
    public void addBytes(long due, long count) {
      add(due, bytes, count);
    }

    /** A row's stored state, or a part of it. */
    public void addRow(long due) {
      add(due, rows, 1);
    }

    private void add(long due, long[] amounts, long amount) {
      if (due != Long.MAX_VALUE) {
        int step = Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, due - now));
        dues[step] = Math.max(dues[step], due);
        amounts[step] += amount;
      }
    }

    /** Starts anew afterwards. */
    Shedding build(int bytesPerRow) {
      List<Step> steps = IntStream.range(0, Long.SIZE)
          .filter(step -> bytes[step] + rows[step] > 0)
          .mapToObj(step -> new Step(dues[step], bytes[step] + rows[step] * bytesPerRow))
          .toList();
      List.of(dues, bytes, rows).forEach(array -> Arrays.fill(array, 0));
      return new Shedding(schemaVersion, steps);
    }
  }
}
