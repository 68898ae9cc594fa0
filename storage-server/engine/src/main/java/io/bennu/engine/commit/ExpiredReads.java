package io.bennu.engine.commit;

import io.bennu.api.Write;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.exec.expiry.Lifetimes;
import java.util.List;

/** Finds rows that expired between a writer's snapshot and its commit. Needs the commit lock. */
final class ExpiredReads {
  private ExpiredReads() {}

  /** Whether upserting a stored row would start it anew, though the writer saw it alive. */
  static boolean concern(TableWrite write, Rows row, Stamp stamp) {
    Lifetimes lifetimes = write.table().definition().lifetimes();
    return mayConcern(write, stamp)
        && !new VersionFinder(row, Visibility.newest(lifetimes, stamp.timestamp()))
            .exists(row.from())
        && new VersionFinder(row, Visibility.newest(lifetimes, write.readMillis()))
            .exists(row.from());
  }

  static boolean mayConcern(TableWrite write, Stamp stamp) {
    return write.readMillis() < stamp.timestamp()
        && write.rows().kind() != Write.Kind.DELETE
        && write.table().definition().lifetimes().rowsLapse();
  }

  /**
   * The stamp for a writer that has its table locked. Rows go on expiring whoever holds the lock,
   * so if one has, the commit is dated at the snapshot, or a long UPDATE could lose for ever.
   */
  static Stamp stampUnderLock(List<TableWrite> writes, Stamp stamp) {
    long readMillis =
        writes.stream().mapToLong(TableWrite::readMillis).max().orElse(TableWrite.BLIND);
    return readMillis < stamp.timestamp()
            && writes.stream().anyMatch(write -> concernAny(write, stamp))
        ? new Stamp(readMillis, stamp.commit(), false)
        : stamp;
  }

  private static boolean concernAny(TableWrite write, Stamp stamp) {
    KeyedWrite rows = write.rows();
    for (int row = 0; mayConcern(write, stamp) && row < rows.rows().size(); row++) {
      Rows stored = write.table().tablets().probe(rows.keys(), row, rows.hash(row));
      if (stored != null && concern(write, stored, stamp)) {
        return true;
      }
    }
    return false;
  }
}
