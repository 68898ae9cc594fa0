package io.bennu.jdbc.buffer;

import io.bennu.api.Bisection;
import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.StreamedCommit;
import io.bennu.api.Write;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.spill.SpilledRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The first of a table's uncommitted writes, on disk in their own order. They are sorted by key
 * only once the transaction reads them.
 */
final class SpilledWrites {
  /** A {@link Segment} on disk, of which the first {@code count} rows stand. */
  record Part(
      RowLayout layout,
      Write.Kind kind,
      @Nullable Snapshot readAt,
      long rowsBefore,
      long count,
      SpilledRows rows) {
    long rowsThrough() {
      return rowsBefore + count;
    }

    /** Gives the rows from one of the table's writes on, each batch with its first one's number. */
    void forEach(long firstRow, ObjLongConsumer<Batch> action) {
      long skipped = Math.max(0, firstRow - rowsBefore);
      List<Batch> chunks = rows.chunks();
      for (int chunk = rows.chunkOf(skipped); rows.firstRow(chunk) < count; chunk++) {
        Batch batch = chunks.get(chunk);
        long start = rows.firstRow(chunk);
        int from = (int) Math.max(0, skipped - start);
        int to = (int) Math.min(batch.size(), count - start);
        action.accept(Batches.slice(batch, from, to), rowsBefore + start + from);
      }
    }
  }

  private final Overflow overflow;
  private final KeyCodec codec;
  private final List<Part> parts = new ArrayList<>();

  /** Oldest first, each at least twice as large as the next. They hold the first writes. */
  private final List<SortedWrites> runs = new ArrayList<>();

  SpilledWrites(Overflow overflow, KeyCodec codec) {
    this.overflow = overflow;
    this.codec = codec;
  }

  /** Takes all of the segments, or if that fails, none. */
  void addAll(List<Segment> segments) {
    List<Part> more = new ArrayList<>();
    for (Segment segment : segments) {
      SpilledRows rows = overflow.newRows();
      rows.append(segment.rows().batch());
      more.add(new Part(
          segment.layout, segment.kind, segment.readAt, segment.rowsBefore, rows.rowCount(), rows));
    }
    parts.addAll(more);
  }

  /** As {@link TableWrites#writesFrom}. */
  void send(long firstRow, boolean exact, boolean blind, StreamedCommit ahead) {
    List<Write> piece = new ArrayList<>();
    long bytes = 0;
    for (Part part : partsFrom(firstRow)) {
      BatchBuilder rows = part.layout.newRows((int) part.count);
      part.forEach(firstRow, (batch, number) -> rows.append(batch));
      piece.add(part.layout.write(exact, part.kind, rows.batch(), blind ? null : part.readAt));
      bytes += part.layout.valueBytes(rows);
      if (bytes >= Staging.PIECE_BYTES || part.rowsThrough() == rowCount()) {
        ahead.add(piece);
        piece = new ArrayList<>();
        bytes = 0;
      }
    }
  }

  long rowCount() {
    return parts.isEmpty() ? 0 : parts.get(parts.size() - 1).rowsThrough();
  }

  /** Those that hold this write and the later ones. */
  List<Part> partsFrom(long row) {
    int first = Bisection.firstIndex(parts.size(), index -> parts.get(index).rowsThrough() > row);
    return parts.subList(first, parts.size());
  }

  /** Keeps the first writes. */
  void truncate(long rows) {
    List<Part> later = partsFrom(rows);
    Part cut = later.isEmpty() ? null : later.get(0);
    later.clear();
    if (cut != null && cut.rowsBefore < rows) {
      parts.add(new Part(
          cut.layout, cut.kind, cut.readAt, cut.rowsBefore, rows - cut.rowsBefore, cut.rows));
    }
    while (sortedRows() > rows) {
      runs.remove(runs.size() - 1).close();
    }
  }

  /** One that goes its own way from here. */
  SpilledWrites copy() {
    SpilledWrites copy = new SpilledWrites(overflow, codec);
    copy.parts.addAll(parts);
    return copy;
  }

  private long sortedRows() {
    long rows = 0;
    for (int i = 0; i < runs.size(); i++) {
      rows += runs.get(i).rowCount();
    }
    return rows;
  }

  private List<SortedWrites> sorted() {
    long first = sortedRows();
    if (first < rowCount()) {
      while (!runs.isEmpty() && runs.get(runs.size() - 1).rowCount() < 2 * (rowCount() - first)) {
        SortedWrites smaller = runs.remove(runs.size() - 1);
        first -= smaller.rowCount();
        smaller.close();
      }
      runs.add(new SortedWrites(partsFrom(first), first, codec, overflow));
    }
    return runs;
  }

  /** The last write to a row; null if there is none. */
  @Nullable
  RowWrite find(Key key) {
    RowWrite[] last = {null};
    for (SortedWrites run : sorted()) {
      run.forEachOf(key, (values, number) -> {
        Part part = partsFrom(number).get(0);
        Segment one = new Segment(part.layout, part.kind, part.readAt, 1, number);
        SortedWrites.decode(values, one.rows(), part.layout.width());
        last[0] = RowWrite.after(last[0], one, 0);
      });
    }
    return last[0];
  }

  /** As {@link TableWrites#nearest}. */
  @Nullable
  Key nearest(Key from, boolean reverse, boolean inclusive) {
    Key best = null;
    for (SortedWrites run : sorted()) {
      best = TableWrites.nearer(best, run.nearest(from, reverse, inclusive), reverse);
    }
    return best;
  }
}
