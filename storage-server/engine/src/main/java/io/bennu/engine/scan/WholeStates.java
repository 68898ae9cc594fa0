package io.bennu.engine.scan;

import io.bennu.api.catalog.Column;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Version;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.RetentionPeriods;
import io.bennu.exec.expiry.KeptVersions;
import io.bennu.exec.expiry.KeptVersions.Period;
import io.bennu.exec.expiry.Lifetimes;
import io.bennu.exec.expiry.Ttl;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells how far back retention keeps a row's states whole. A dropped cell leaves no trace, so it
 * asks {@link KeptVersions} about the worst cell that each family could have had: one that was
 * written long before, that every later write to the family replaced, and that expired as soon as
 * it could. It is shown one row after another, from new to old. One thread at a time.
 */
final class WholeStates {
  /**
   * @param columnIds null if any upsert may set it
   * @param firstExpiry no such cell expires before this, or {@link Ttl#NEVER}
   * @param isDynamic whether any upsert may also delete it, as a NULL does
   */
  private record WorstCell(
      KeptVersions kept, @Nullable BitSet columnIds, long firstExpiry, boolean isDynamic) {}

  private final List<WorstCell> cells = new ArrayList<>();
  private final boolean datedByKeys;
  private final Oldest whole = new Oldest();
  private final Oldest inHistory = new Oldest();

  /** The oldest version that something holds for. It holds for all later ones too. */
  private static final class Oldest {
    long timestamp;
    long commit;

    void set(long timestamp, long commit) {
      this.timestamp = timestamp;
      this.commit = commit;
    }

    boolean admits(Version version) {
      return version.timestamp() == timestamp
          ? version.commit() >= commit
          : version.timestamp() > timestamp;
    }
  }

  WholeStates(VersionListing listing) {
    Definition table = listing.definition();
    LongSupplier time = listing::now;
    datedByKeys = listing.life().table().isRowTimestamped();
    List<Period> ofMarker = RetentionPeriods.ofMarker(table);
    cells.add(new WorstCell(new KeptVersions(ofMarker, time), null, Ttl.NEVER, false));
    for (Definition own : listing.dynamicRules()) {
      KeptVersions kept = new KeptVersions(RetentionPeriods.ofMarker(own), time);
      cells.add(new WorstCell(kept, null, own.lifetimes().row().expiresAt(0, 0), true));
    }
    for (String family : table.current().families()) {
      BitSet ids = new BitSet();
      table.current().columns().stream()
          .filter(column -> !column.isKey() && column.family().equals(family))
          .mapToInt(Column::id)
          .forEach(ids::set);
      List<Period> own = RetentionPeriods.ofFamily(table, family);
      long firstExpiry = firstExpiry(table.lifetimes(), ids);
      if (!ids.isEmpty() && (firstExpiry != Ttl.NEVER || !own.equals(ofMarker))) {
        cells.add(new WorstCell(new KeptVersions(own, time), ids, firstExpiry, false));
      }
    }
  }

  private static long firstExpiry(Lifetimes lifetimes, BitSet columnIds) {
    return columnIds.stream()
        .mapToLong(id -> lifetimes.cellExpiresAt(id, 0, 0))
        .reduce(Ttl.NEVER, Math::min);
  }

  /** Whether it matters that an upsert set this column. */
  boolean weighs(int columnId) {
    return cells.stream().anyMatch(cell -> cell.columnIds != null && cell.columnIds.get(columnId));
  }

  /** @param end when all of the table's rows ended, or {@link Ttl#NEVER} */
  void startRow(long end) {
    whole.set(Long.MAX_VALUE, Long.MAX_VALUE);
    inHistory.set(Long.MAX_VALUE, Long.MAX_VALUE);
    for (int i = 0; i < cells.size(); i++) {
      cells.get(i).kept.startCell();
    }
    allowForExpiry(end);
  }

  /** Passes the next older version. Returns false once no state from there back is whole. */
  boolean pass(RowVersions versions, int index) {
    Version version = versions.get(index);
    allowForExpiry(versions.expiresAt(index));
    boolean isWhole = true;
    boolean isInHistory = true;
    for (int i = 0; i < cells.size(); i++) {
      WorstCell cell = cells.get(i);
      if (version.isDelete()) {
        cell.kept.passDelete(version.commit(), version.time());
        continue;
      }
      cell.kept.passExpiry(versions.hiddenByExpirySince(index));
      isWhole &= cell.kept.keepsAnyOlder();
      isInHistory &= cell.kept.isInHistory();
      if (cell.isDynamic) {
        cell.kept.passDelete(version.commit(), version.time());
      }
      if (sets(version, cell.columnIds)) {
        cell.kept.passPossible(version.timestamp(), version.commit(), version.time());
      }
    }
    if (isWhole && !version.isDelete()) {
      whole.set(version.timestamp(), version.commit());
      if (isInHistory) {
        inHistory.set(version.timestamp(), version.commit());
      }
    }
    // A state whose key gives it no time of its own holds until the next commit.
    allowForExpiry(Math.max(version.timestamp(), datedByKeys ? version.time() : 0));
    return isWhole;
  }

  /** A cell of the state that ended then may have expired right after. */
  private void allowForExpiry(long end) {
    for (int i = 0; i < cells.size(); i++) {
      cells.get(i).kept.passExpiry(Math.max(end, cells.get(i).firstExpiry));
    }
  }

  private static boolean sets(Version upsert, @Nullable BitSet columnIds) {
    for (int cell = 0; columnIds != null && cell < upsert.cellCount(); cell++) {
      if (columnIds.get(upsert.columnId(cell))) {
        return true;
      }
    }
    return columnIds == null;
  }

  /** Whether the state that an upsert left is whole, if it lasted a millisecond or more. */
  boolean isWhole(Version upsert) {
    return whole.admits(upsert);
  }

  /** The same for a state that did not. Only HISTORY keeps those. */
  boolean isInHistory(Version upsert) {
    return inHistory.admits(upsert);
  }
}
