package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.stripe.Directory;
import org.jspecify.annotations.Nullable;

/**
 * The place in the cache for one column's {@link FoldedPage}, which is made once reads have spent
 * as much on the changes as that costs. Costs are counted in changes looked at.
 */
final class FoldedSlot {
  /** Copying so many bytes is as dear as looking at a change, and folding them four times that. */
  private static final int BYTES_COPIED_PER_STEP = 256;

  private static final int BYTES_FOLDED_PER_STEP = 64;
  private static final int NUMBERS_PACKED_PER_STEP = 4;
  private static final int STEPS_PER_PACKED_TEXT = 2;

  private final Blob blob;
  private final Directory directory;
  private final int entry;

  /** Its number among the directory's counts of reads; its slot follows the directory's own. */
  private final int place;

  FoldedSlot(Blob blob, Directory directory, int entry) {
    this.blob = blob;
    this.directory = directory;
    this.entry = entry;
    this.place = directory.entryCount() + entry;
  }

  /** The one of these changes, perhaps for a later commit than the caller's. */
  @Nullable
  FoldedPage find(Patch patch, ChangeList unwritten, boolean largeUse) {
    return blob.cached(1 + place, largeUse) instanceof FoldedPage page
            && page.isOf(patch, unwritten)
        ? page
        : null;
  }

  /**
   * Counts a read of so many rows that looked at so many changes, and returns whether it is time to
   * fold in those that are outstanding.
   */
  boolean isEarned(Column column, Rows rows, long steps, int outstanding, Admission admission) {
    int rowCount = rows.block().rowCount();
    int bytes = directory.memoryBytes(entry);
    long spent = steps + (long) bytes * rows.count() / rowCount / BYTES_COPIED_PER_STEP;
    int packing = column.type().storedAsLong()
        ? rowCount / NUMBERS_PACKED_PER_STEP
        : rowCount * STEPS_PER_PACKED_TEXT;
    long price = (long) outstanding + packing + bytes / BYTES_FOLDED_PER_STEP;
    if (directory.countSmallReads(place, (int) Math.min(Character.MAX_VALUE, spent))
        < Math.min(Character.MAX_VALUE, price)) {
      return false;
    }
    directory.forgetSmallReads(place);
    return bytes < PartCache.HUGE_BYTES && admission.admits(blob.cache());
  }

  void keep(FoldedPage page) {
    blob.cache(1 + place, page);
  }
}
