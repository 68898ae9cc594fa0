package io.bennu.cluster.read;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.row.State;
import io.bennu.engine.shared.Needs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the next rows of some ranges. Rows that have no version to give are left out.
 *
 * @param families ascending, from the first
 * @param ranges of stored keys, ascending and disjoint
 * @param since the versions to give
 * @param state if given, it is all that they must serve
 */
public record RowRequest(
    List<Family> families,
    List<KeyRange> ranges,
    boolean reverse,
    Since since,
    int maxRows,
    @Nullable State state) {

  public record Family(int number, String name) {}

  /**
   * The versions that were committed after one commit and up to another.
   *
   * @param firstTransaction none of them has a smaller id
   */
  public record Since(long afterCommit, long firstTransaction, long lastCommit, Needs needs) {
    public Since(long afterCommit, long firstTransaction, long lastCommit) {
      this(afterCommit, firstTransaction, lastCommit, Needs.PRESENT);
    }

    public Since needing(Needs more) {
      return new Since(afterCommit, firstTransaction, lastCommit, needs.and(more));
    }

    /** The oldest commit whose state it relies on. */
    public long snapshot() {
      return afterCommit == 0 ? lastCommit : afterCommit;
    }

    public static Since upTo(long lastCommit) {
      return new Since(0, 0, lastCommit);
    }
  }

  public static List<Family> families(Layout layout, List<Integer> numbers) {
    return numbers.stream()
        .map(number -> new Family(number, layout.families().get(number)))
        .toList();
  }

  RowRequest with(List<KeyRange> otherRanges, int otherMaxRows) {
    return new RowRequest(families, otherRanges, reverse, since, otherMaxRows, state);
  }

  /** The bound that is reached once a region has given all that it has of the ranges. */
  Key endIn(KeyRange region) {
    return reverse
        ? Key.max(region.start(), ranges.get(0).start())
        : Key.min(region.end(), ranges.get(ranges.size() - 1).end());
  }

  void write(ByteWriter out) {
    out.putCount(families.size());
    for (Family family : families) {
      out.putCount(family.number);
      out.putString(family.name);
    }
    out.putCount(ranges.size());
    for (KeyRange range : ranges) {
      putKey(range.start(), out);
      putKey(range.end(), out);
    }
    out.putBoolean(reverse);
    out.putLong(since.afterCommit);
    out.putLong(since.firstTransaction);
    out.putLong(since.lastCommit);
    out.putLong(since.needs.before());
    out.putLong(since.needs.position());
    out.putCount(maxRows);
    out.putBoolean(state != null);
    if (state != null) {
      state.write(out);
    }
  }

  static RowRequest read(ByteReader in) {
    return new RowRequest(
        in.getList(family -> new Family(family.getCount(), family.getString())),
        in.getList(range -> new KeyRange(getKey(range), getKey(range))),
        in.getBoolean(),
        new Since(in.getLong(), in.getLong(), in.getLong(), new Needs(in.getLong(), in.getLong())),
        Math.max(1, in.getCountUpTo(Batch.MAX_ROWS)),
        in.getBoolean() ? State.read(in) : null);
  }

  static void putKey(Key key, ByteWriter out) {
    out.putBoolean(key.isMax());
    out.putBytes(key.bytes());
  }

  static Key getKey(ByteReader in) {
    boolean max = in.getBoolean();
    byte[] bytes = in.getBytes();
    return max ? Key.MAX : Key.wrap(bytes);
  }
}
