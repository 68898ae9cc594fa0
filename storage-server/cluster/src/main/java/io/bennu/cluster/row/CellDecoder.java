package io.bennu.cluster.row;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.CommitClock;
import org.jspecify.annotations.Nullable;

/** Turns cells in {@link CellFormat} into the engine's {@link Change}s. One thread. */
public final class CellDecoder {
  /** The other cells of the row and the transaction whose marker is being read. */
  public interface Others {
    /** The same reader each time, or null if the family was not read. Its values are then empty. */
    @Nullable
    ByteReader of(int family);
  }

  private final ByteWriter change = new ByteWriter(256);

  /**
   * Appends a marker's changes, and returns how many there are.
   *
   * @param marker past its commit number
   */
  public int decode(ByteReader marker, long commit, Others others, ByteWriter out) {
    int changes = 0;
    for (; marker.hasMore(); changes++) {
      int ordinal = marker.getCount();
      int flags = marker.getByte();
      long timestamp =
          (flags & CellFormat.DATED) == 0 ? CommitClock.millisOf(commit) : marker.getLong();
      int count = marker.getItemCount();
      Change.begin(
          change, new Stamp(timestamp, commit, false), (flags & CellFormat.DELETE) != 0, count);
      if ((flags & CellFormat.ERASE) != 0) {
        Change.makeErase(change);
      }
      for (int cell = 0; cell < count; cell++) {
        int id = marker.getCount();
        int place = marker.getCount();
        if (place == CellFormat.ELSEWHERE) {
          copyOther(others.of(marker.getCount()), ordinal, id);
        } else if (place != CellFormat.NULL) {
          change.put(marker.array(), marker.skip(place - CellFormat.INLINE), marker.position());
        }
        Change.endCell(change, cell, id, place == CellFormat.NULL);
      }
      out.put(change.array(), 0, change.size());
    }
    return changes;
  }

  private void copyOther(@Nullable ByteReader other, int ordinal, int id) {
    while (other != null) {
      if (!other.hasMore()) {
        throw SqlError.DAMAGED_DATA.with("A row's marker names a value that its family lacks.");
      }
      int foundOrdinal = other.getCount();
      int foundId = other.getCount();
      int start = other.skip(other.getCount());
      if (foundOrdinal == ordinal && foundId == id) {
        change.put(other.array(), start, other.position());
        return;
      }
    }
  }
}
