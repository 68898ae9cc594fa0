package io.bennu.engine.tablet;

import io.bennu.api.ReadView;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.shared.Horizons;
import io.bennu.engine.shared.Needs;
import io.bennu.engine.shared.SharedRows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tablets of one table at one moment, in key order. Together they cover every key. */
public final class Tablets {
  private final List<Tablet> list;

  /** The end of each tablet but the last. */
  private final BytesVector ends;

  private final Horizons horizons;
  private final @Nullable SharedRows shared;
  private volatile int deltaWidth;

  /** Stands for rows that lie in a cluster. It has no tablets, and refuses to list any. */
  public Tablets(SharedRows shared, Horizons horizons) {
    this.list = List.of();
    this.ends = new BytesVectorBuilder(0).vector();
    this.horizons = horizons;
    this.shared = shared;
  }

  public Tablets(Collection<Tablet> tablets) {
    this.list = tablets.stream()
        .sorted(Comparator.comparing(tablet -> tablet.range().start()))
        .toList();
    BytesVectorBuilder keys = new BytesVectorBuilder(list.size());
    for (Tablet tablet : list.subList(1, list.size())) {
      byte[] start = tablet.range().start().bytes();
      keys.append(start, 0, start.length);
    }
    this.ends = keys.vector();
    this.horizons =
        new Horizons(list.stream().mapToLong(Tablet::horizon).max().orElseThrow(), 0, 0);
    this.shared = null;
  }

  public List<Tablet> list() {
    if (shared != null) {
      throw SqlError.UNSUPPORTED.with(
          "That needs a database's own files, and this one lies in a cluster.");
    }
    return list;
  }

  /** Null unless the rows lie in a cluster. */
  public @Nullable SharedRows shared() {
    return shared;
  }

  /** Where each tablet or region ends. */
  public List<Key> ends() {
    return shared == null
        ? list.stream().map(tablet -> tablet.range().end()).toList()
        : Stream.concat(shared.starts().stream().skip(1), Stream.of(Key.MAX)).toList();
  }

  /** The most column buffers that a delta has, as of its last write. */
  public int deltaWidth() {
    return deltaWidth;
  }

  /** Reads with a bound up to this timestamp would miss versions that were dropped. */
  public long horizon() {
    return horizons.timestamp();
  }

  /** Only a cluster has more than the {@link #horizon}. */
  public Horizons horizons() {
    return horizons;
  }

  /** For a read with this bound. A cluster's rows refuse it if the horizon passes it meanwhile. */
  public Tablets readBefore(long before) {
    return shared == null || before == ReadView.UNBOUNDED
        ? this
        : new Tablets(shared.needing(Needs.stateBefore(before)), horizons);
  }

  public Tablets replace(Tablet old, List<Tablet> successors) {
    List<Tablet> tablets = new ArrayList<>(list);
    tablets.remove(old);
    tablets.addAll(successors);
    return new Tablets(tablets);
  }

  private int indexOf(byte[] key, int from, int to) {
    int index = KeySearch.lowerBound(ends, ends.entryCount(), key, from, to);
    return index < ends.entryCount() && KeySearch.compare(ends, index, key, from, to) == 0
        ? index + 1
        : index;
  }

  public Tablet holding(byte[] key, int from, int to) {
    return list().get(indexOf(key, from, to));
  }

  /** {@link Tablet#probe} for one of some stored keys. */
  public @Nullable Rows probe(BytesVector keys, int row, long hash) {
    int start = keys.start(row);
    int end = keys.end(row);
    return shared != null
        ? shared.probe(Key.copyOf(keys.data(), start, end))
        : holding(keys.data(), start, end).probe(keys.data(), start, end, hash);
  }

  public @Nullable Rows probe(Key stored) {
    byte[] key = stored.bytes();
    return shared != null
        ? shared.probe(stored)
        : holding(key, 0, key.length).probe(key, 0, key.length, Bytes.hash(key, 0, key.length));
  }

  /** Says that each of a write's keys is about to be probed. */
  public void expect(KeyedWrite write) {
    if (shared != null) {
      shared.expect(write.keyList());
    }
  }

  /** As {@link Tablet#find}, with at least the versions that a read's commit has. */
  public @Nullable Rows find(Key stored, Visibility read) {
    byte[] key = stored.bytes();
    return shared != null
        ? shared
            .read(new SharedRows.Read(List.of(KeyRange.only(stored)), false, null, read, 1))
            .next()
        : holding(key, 0, key.length).find(key, 0, key.length, Bytes.hash(key, 0, key.length));
  }

  /** The tablets that have keys from {@code start} up to {@code end}, which is greater. */
  public List<Tablet> between(Key start, Key end) {
    int last = end.isMax()
        ? ends.entryCount()
        : KeySearch.lowerBound(ends, ends.entryCount(), end.bytes(), 0, end.bytes().length);
    return list().subList(indexOf(start.bytes(), 0, start.bytes().length), last + 1);
  }

  /**
   * Takes back a commit that failed while it was being applied. The arguments are as for
   * {@link #apply}.
   */
  public void abort(long commit, ObjLongConsumer<Tablet> growth) {
    for (Tablet tablet : list) {
      long before = tablet.delta().byteSize();
      TabletWriter.abort(tablet, commit);
      growth.accept(tablet, tablet.delta().byteSize() - before);
    }
  }

  /**
   * Applies a write to each tablet whose runs do not hold its commit yet. Needs the commit lock.
   *
   * @param growth is told of each tablet written, and by how many bytes its delta grew
   */
  public void apply(KeyedWrite write, Stamp stamp, ObjLongConsumer<Tablet> growth) {
    BytesVector keys = write.keys();
    int count = write.rows().size();
    int[] owners = new int[count];
    int first = list.size();
    int last = 0;
    for (int row = 0; row < count; row++) {
      owners[row] = list.size() == 1 ? 0 : indexOf(keys.data(), keys.start(row), keys.end(row));
      first = Math.min(first, owners[row]);
      last = Math.max(last, owners[row]);
    }
    int[] starts = new int[Math.max(0, last - first) + 2];
    for (int owner : owners) {
      starts[owner - first + 1]++;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    int[] rowsByTablet = new int[count];
    for (int row = 0; row < count; row++) {
      rowsByTablet[starts[owners[row] - first]++] = row;
    }
    for (int index = first, from = 0; index <= last; from = starts[index++ - first]) {
      Tablet tablet = list.get(index);
      if (starts[index - first] > from && tablet.flushedCommit() < stamp.commit()) {
        long before = tablet.delta().byteSize();
        new TabletWriter(tablet, write, stamp).apply(rowsByTablet, from, starts[index - first]);
        growth.accept(tablet, tablet.delta().byteSize() - before);
        int width = tablet.delta().builder().columnCount();
        if (width > deltaWidth) {
          deltaWidth = width;
        }
      }
    }
  }
}
