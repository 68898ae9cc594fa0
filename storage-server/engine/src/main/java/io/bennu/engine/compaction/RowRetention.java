package io.bennu.engine.compaction;

import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import org.jspecify.annotations.Nullable;

/** Applies a table's retention to the versions of one row after another. */
final class RowRetention {
  private static final int MARKER = VersionFinder.MARKER;

  /** Is told what goes later, by the clock, and what the row's newest state loses now. */
  interface Forecast {
    Forecast UNHEARD = new Forecast() {};

    default void historyGoes(long due, long bytes) {}

    default void stateGoes(long due) {}

    /** The row is only a delete, which can go at this time. */
    default void rowGoes(long due) {}

    default void stateLost(int columnId) {}
  }

  private final Expiry expiry;
  private final Succession succession;
  private final Forecast forecast;
  private final int[] keptCells;

  RowRetention(Expiry expiry, Succession succession, Forecast forecast) {
    this.expiry = expiry;
    this.succession = succession;
    this.forecast = forecast;
    this.keptCells = new int[expiry.columnIdLimit()];
  }

  /**
   * What is left of each version, or null where nothing is.
   *
   * @param oldest whether the row has no older versions elsewhere
   */
  @Nullable
  Version[] rests(RowVersions versions, boolean oldest) {
    succession.start(versions, expiry.oldestReadCommit());
    @Nullable Version[] rests = new Version[versions.size()];
    for (int index = rests.length - 1; index >= 0; index--) {
      Version version = succession.enter(index);
      rests[index] = version.isDelete()
          ? (dropsDelete(version, succession.passDelete()) ? null : version)
          : withoutEndedCells(version);
    }
    for (int index = 0; oldest && index < rests.length; index++) {
      Version rest = rests[index];
      if (rest != null && !(rest.isDelete() && dropsLoneDelete(rest))) {
        break;
      }
      rests[index] = null;
    }
    return rests;
  }

  private boolean dropsDelete(Version delete, @Nullable End end) {
    if (end != null && !expiry.isOver(MARKER, end)) {
      forecast.historyGoes(dueOf(end, MARKER), delete.byteSize());
      return false;
    }
    return end != null
        && (end.timestamp() == delete.timestamp() || expiry.refusesBefore(end.timestamp()));
  }

  /** What is left of an upsert: null if neither a cell nor its marker is. */
  private @Nullable Version withoutEndedCells(Version upsert) {
    int cellCount = upsert.cellCount();
    int keptCount = 0;
    for (int cell = 0; cell < cellCount; cell++) {
      int id = upsert.columnId(cell);
      if (expiry.column(id) == null) {
        continue;
      }
      if (!drops(upsert, id, succession.passCell(id))) {
        keptCells[keptCount++] = cell;
      } else if (succession.decidesStoredState()) {
        forecast.stateLost(id);
      }
    }
    End ofMarker = succession.passCell(MARKER);
    if (keptCount == 0 && drops(upsert, MARKER, ofMarker)) {
      return null;
    }
    return keptCount == cellCount ? upsert : upsert.withCells(keptCells, keptCount);
  }

  /** Whether a cell that has this end, if any, goes now. If it goes later, that is noted. */
  private boolean drops(Version version, int columnId, @Nullable End end) {
    if (end == null) {
      return false;
    } else if (expiry.drops(columnId, version.timestamp(), end)) {
      return true;
    }
    long due = dueOf(end, columnId);
    if (succession.decidesStoredState()) {
      forecast.stateGoes(due);
    } else {
      forecast.historyGoes(due, version.byteSize() / Math.max(1, version.cellCount()));
    }
    return false;
  }

  long dueOf(End end, int columnId) {
    return end.due(expiry.retention(columnId).historyMillis());
  }

  private boolean dropsLoneDelete(Version delete) {
    End end = new End(delete.timestamp(), delete.commit(), false);
    if (!expiry.isOver(MARKER, end)) {
      forecast.stateGoes(dueOf(end, MARKER));
      return false;
    } else if (!expiry.hasRefusedBefore(delete.timestamp())) {
      // Until then, a write may be dated before it.
      expiry.deferDelete();
      if (expiry.refusesBefore(delete.timestamp())) {
        forecast.rowGoes(dueOf(end, MARKER));
      }
      return false;
    }
    return true;
  }
}
