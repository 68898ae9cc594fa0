package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.blob.Part;
import org.jspecify.annotations.Nullable;

/**
 * A group's page in the cache, with its patch and its first changes in memory applied. An
 * {@link Overlay} that starts from it has only the later changes to look at.
 *
 * @param origin the {@link ChangeList#origin} of the changes in memory
 * @param changes how many of them it has
 * @param commit the greatest among all that it has
 */
record FoldedPage(Page page, Patch patch, Object origin, int changes, long commit) implements Part {
  /** The changes to a column of bytes are not folded if those of its group take more. */
  private static final int MAX_CHANGE_BYTES = 4 << 20;

  @Override
  public long byteSize() {
    return page.byteSize();
  }

  /** Whether it has this patch, and no changes in memory but the first of these. */
  boolean isOf(Patch written, ChangeList unwritten) {
    return patch.equals(written) && (changes == 0 || origin.equals(unwritten.origin()));
  }

  /**
   * Folds in what a commit sees, which must all be in order. Returns null if that cannot be done.
   *
   * @param earlier one that {@link #isOf} the same changes, and that the commit sees
   */
  static @Nullable FoldedPage of(
      Rows all, Patch patch, Column column, long commit, @Nullable FoldedPage earlier) {
    ChangeList unwritten = all.changes();
    boolean tooLarge = !column.type().storedAsLong()
        && patch.byteSize() + unwritten.dataBytes() > MAX_CHANGE_BYTES;
    // A read of unpublished commits may see changes that are yet to be voided.
    if (tooLarge || commit == Visibility.ALL.commit()) {
      return null;
    }
    ChangeList written = earlier == null ? patch.changes() : ChangeList.EMPTY;
    long last = earlier == null ? written.lastCommit() : earlier.commit;
    if (last > commit) {
      return null;
    }
    ColumnBuffer buffer = new ColumnBuffer(Admission.NEVER);
    Block block = all.block();
    Vector start =
        earlier == null ? block.read(column, all, buffer) : earlier.page.read(all, buffer);
    ColumnPatch values = new ColumnPatch(column, start, all.count(), buffer);
    if (earlier == null) {
      values.resetDeleted(all);
      values.replay(written, 0, written.count(), 0, commit);
    }
    int first = earlier == null ? 0 : earlier.changes;
    int end = first;
    for (int count = unwritten.count(); end < count && unwritten.commit(end) <= commit; end++) {
      last = Math.max(last, unwritten.commit(end));
    }
    values.replay(unwritten, first, end, 0, commit);
    return new FoldedPage(pack(values.vector(), all.count()), patch, unwritten.origin(), end, last);
  }

  /** Bytes are packed afresh, so that replaced values go and a dictionary stays one. */
  private static Page pack(Vector values, int rowCount) {
    if (values instanceof LongVector) {
      return new Page(values, rowCount, new long[0]);
    }
    BytesVectorBuilder plain = new BytesVectorBuilder(rowCount);
    plain.append(values, null, rowCount);
    ByteWriter out = new ByteWriter(0);
    new PageWriter().write(plain.vector(), rowCount, out);
    return new Page(new ByteReader(out.array()), rowCount);
  }
}
