package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The changes to a group's rows that are on disk. Each flush adds a segment, and rewrites earlier
 * ones only when they pile up. A read of other rows or columns does not open it. Immutable.
 */
public final class Patch {
  public static final Patch NONE = new Patch(List.of(), 0, new ChangeSummary(), new BitSet());

  private static final int MAX_SEGMENTS = 4;

  /** Changes end to end. Its place in the cache holds them together with all earlier segments'. */
  private record Segment(Blob blob, int bytes) {}

  private final List<Segment> segments;
  private final int count;
  private final ChangeSummary summary;
  private final BitSet rows;
  private final Function<byte[], ChangeList> decoder = this::withEarlierSegments;

  private Patch(List<Segment> segments, int count, ChangeSummary summary, BitSet rows) {
    this.segments = segments;
    this.count = count;
    this.summary = summary;
    this.rows = rows;
  }

  static Patch read(ByteReader in, BlobStore blobs) {
    List<Segment> segments = in.getList(each -> new Segment(blobs.open(each), each.getCount()));
    return segments.isEmpty()
        ? NONE
        : new Patch(segments, in.getCount(), ChangeSummary.read(in), BitSet.valueOf(in.getBytes()));
  }

  void write(ByteWriter out) {
    out.putCount(segments.size());
    for (Segment segment : segments) {
      segment.blob.writeReference(out);
      out.putCount(segment.bytes);
    }
    if (!segments.isEmpty()) {
      out.putCount(count);
      summary.write(out);
      out.putBytes(rows.toByteArray());
    }
  }

  /** With those of some later changes that were committed by a commit, which it writes. */
  public Patch then(ChangeList later, long commit, BlobStore blobs) {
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
    return total == count ? this : new Patch(plus(added.toArray(), blobs), total, wider, changed);
  }

  private List<Segment> plus(byte[] added, BlobStore blobs) {
    int kept = segments.size();
    long merged = added.length;
    while (segments.size() == MAX_SEGMENTS
        && kept > 0
        && (kept == MAX_SEGMENTS || segments.get(kept - 1).bytes <= merged)) {
      merged += segments.get(--kept).bytes;
    }
    byte[] bytes = join(segments.subList(kept, segments.size()), added);
    Blob blob = blobs.create(List.of(bytes));
    if (!segments.isEmpty()) {
      newest().uncache();
    } else if (blobs.cache().isHalfEmpty()) {
      blob.cache(0, ChangeList.fromBytes(bytes));
    }
    List<Segment> next = new ArrayList<>(segments.subList(0, kept));
    next.add(new Segment(blob, bytes.length));
    return List.copyOf(next);
  }

  private static byte[] join(List<Segment> earlier, byte[] last) {
    if (earlier.isEmpty()) {
      return last;
    }
    ByteWriter all = new ByteWriter(Math.toIntExact(byteSize(earlier) + last.length));
    earlier.forEach(segment -> all.put(segment.blob.read(0), 0, segment.bytes));
    all.put(last, 0, last.length);
    return all.array();
  }

  private ChangeList withEarlierSegments(byte[] last) {
    return ChangeList.fromBytes(join(segments.subList(0, segments.size() - 1), last));
  }

  private Blob newest() {
    return segments.get(segments.size() - 1).blob;
  }

  /** Each row's in the order of their commits. */
  ChangeList changes() {
    return count == 0 ? ChangeList.EMPTY : newest().get(0, decoder);
  }

  public int count() {
    return count;
  }

  public long byteSize() {
    return byteSize(segments);
  }

  private static long byteSize(List<Segment> some) {
    long bytes = 0;
    for (Segment segment : some) {
      bytes += segment.bytes;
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
    return segments.stream().map(Segment::blob);
  }
}
