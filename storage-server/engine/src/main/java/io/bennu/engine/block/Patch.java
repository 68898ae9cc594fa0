package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import java.lang.ref.WeakReference;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The changes to a group's rows that are on disk. Each flush adds a segment, and rewrites earlier
 * ones only when they pile up. A read of other rows or columns does not open it.
 */
public final class Patch {
  public static final Patch NONE = new Patch(List.of(), 0, new ChangeSummary(), new BitSet());

  private static final int MAX_SEGMENTS = 6;

  /** The slot of the newest segment's blob in which the cache holds the changes of them all. */
  private static final int WHOLE = 0;

  /** A read of fewer rows than this fraction of a group may fetch just their changes. */
  private static final int FEW_FRACTION = 4;

  /**
   * Unless the cache has ample room, a patch is offered to it at this whole read. Under steady
   * writes it is replaced before that, and so does not push out the keys that writers need.
   */
  private static final int READS_TO_CACHE = 3;

  private final List<PatchSegment> segments;
  private final int count;
  private final ChangeSummary summary;
  private final BitSet rows;

  /** Since it was last loaded whole. Races lose one now and then. */
  private int smallReads;

  private int wholeReads;

  /** What the last whole read gave, for those that follow at once, if the cache did not take it. */
  private volatile @Nullable WeakReference<ChangeList> lastRead;

  private Patch(List<PatchSegment> segments, int count, ChangeSummary summary, BitSet rows) {
    this.segments = segments;
    this.count = count;
    this.summary = summary;
    this.rows = rows;
  }

  static Patch read(ByteReader in, BlobStore blobs) {
    List<PatchSegment> segments = in.getList(each -> PatchSegment.read(each, blobs));
    return segments.isEmpty()
        ? NONE
        : new Patch(segments, in.getCount(), ChangeSummary.read(in), BitSet.valueOf(in.getBytes()));
  }

  void write(ByteWriter out) {
    out.putCount(segments.size());
    segments.forEach(segment -> segment.write(out));
    if (!segments.isEmpty()) {
      out.putCount(count);
      summary.write(out);
      out.putBytes(rows.toByteArray());
    }
  }

  /** With those of its group's changes in memory that a commit sees, which it writes. */
  public Patch then(Rows group, long commit, BlobStore blobs) {
    ChangeList later = group.changes();
    ChangeSummary wider = summary.copy();
    BitSet changed = (BitSet) rows.clone();
    ByteWriter added = new ByteWriter(later.dataBytes());
    int total = count;
    for (int index = 0, end = later.count(); index < end; index++) {
      int start = later.start(index);
      if (Change.isCommittedBy(later.data(), start, commit)) {
        ChangeList.put(later.row(index), new Version(later.data(), start), added);
        wider.add(later.data(), start);
        changed.set(later.row(index));
        total++;
      }
    }
    return total == count
        ? this
        : new Patch(plus(added, group.block().rowCount(), blobs), total, wider, changed);
  }

  private List<PatchSegment> plus(ByteWriter added, int rowCount, BlobStore blobs) {
    int kept = segments.size();
    long merged = added.size();
    while (segments.size() == MAX_SEGMENTS
        && kept > 0
        && (kept == MAX_SEGMENTS || segments.get(kept - 1).bytes() <= merged)) {
      merged += segments.get(--kept).bytes();
    }
    ByteWriter changes = added;
    if (kept < segments.size()) {
      changes = readAll(segments.subList(kept, segments.size()), added.size());
      changes.put(added.array(), 0, added.size());
    }
    // A patch that grows is soon merged or folded in, so compressing more of it would not pay.
    PatchSegment segment = PatchSegment.create(changes, rowCount, segments.isEmpty(), blobs);
    if (!segments.isEmpty()) {
      newest().uncache();
    } else if (blobs.cache().isHalfEmpty()) {
      segment.blob().cache(WHOLE, ChangeList.fromBytes(changes.toArray()));
    }
    return Stream.concat(segments.stream().limit(kept), Stream.of(segment)).toList();
  }

  private static ByteWriter readAll(List<PatchSegment> some, int spareBytes) {
    ByteWriter all = new ByteWriter(Math.toIntExact(byteSize(some) + spareBytes));
    some.forEach(segment -> segment.copy(0, segment.rowCount(), all));
    return all;
  }

  private Blob newest() {
    return segments.get(segments.size() - 1).blob();
  }

  /** Each row's in the order of their commits. */
  ChangeList changes() {
    if (count == 0) {
      return ChangeList.EMPTY;
    }
    if (newest().cached(WHOLE, false) instanceof ChangeList all) {
      return all;
    }
    WeakReference<ChangeList> last = lastRead;
    ChangeList all = last == null ? null : last.get();
    if (all == null) {
      all = readWhole();
      if (++wholeReads >= READS_TO_CACHE || newest().cache().isHalfEmpty()) {
        return newest().cache(WHOLE, all);
      }
      lastRead = new WeakReference<>(all);
    }
    return all;
  }

  private ChangeList readWhole() {
    return ChangeList.fromBytes(readAll(segments, 0).array());
  }

  /** The changes in their block's patch of at least these rows. */
  public static ChangeList changesOf(Rows some) {
    Patch patch = some.block().patches();
    boolean few = some.numbers() == null
        && (some.count() == 1 || FEW_FRACTION * some.count() < some.block().rowCount());
    return patch.count > 0 && few && some.block() instanceof Group
        ? patch.changesBetween(some.from(), some.from() + some.count())
        : some.block().patch();
  }

  private ChangeList changesBetween(int fromRow, int toRow) {
    int first = rows.nextSetBit(fromRow);
    if (first < 0 || first >= toRow) {
      return ChangeList.EMPTY;
    } else if (newest().cached(WHOLE, false) instanceof ChangeList all) {
      return all;
    } else if (Admission.ALWAYS.admitsAfter(
        ++smallReads, (int) byteSize(), newest().cache())) {
      smallReads = 0;
      return newest().cache(WHOLE, readWhole());
    }
    ByteWriter some = new ByteWriter(0);
    segments.forEach(segment -> segment.copy(first, toRow, some));
    return ChangeList.fromBytes(some.toArray());
  }

  public int count() {
    return count;
  }

  public long byteSize() {
    return byteSize(segments);
  }

  private static long byteSize(List<PatchSegment> some) {
    long bytes = 0;
    for (PatchSegment segment : some) {
      bytes += segment.bytes();
    }
    return bytes;
  }

  public boolean touches(int row) {
    return rows.get(row);
  }

  ChangeSummary summary() {
    return summary;
  }

  Stream<Blob> blobs() {
    return segments.stream().map(PatchSegment::blob);
  }
}
