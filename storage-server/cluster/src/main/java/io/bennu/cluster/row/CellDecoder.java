package io.bennu.cluster.row;

import io.bennu.api.Lists;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.Version;
import io.bennu.engine.commit.CommitClock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns cells in {@link CellFormat} into the engine's {@link Change}s. One thread. */
public final class CellDecoder {
  /** The other cells of the row and the transaction whose marker is being read. */
  public interface Others {
    /** The same reader each time, or null if the family was not read. Its values are then empty. */
    @Nullable
    ByteReader of(int family);
  }

  /** Ascending, and ending in an id that no other exceeds. Null for all. */
  private final int @Nullable [] wanted;

  /** For each column that is taken from a change: its id, its place, and where its value lies. */
  private int[] taken = new int[3 * 8];

  /** One that gives every column. */
  public CellDecoder() {
    this.wanted = null;
  }

  /** One that gives only the state's columns. */
  public CellDecoder(State state) {
    this.wanted =
        Lists.mapToInts(Lists.concat(state.columnIds(), List.of(Version.ALIVE_SINCE)), id -> id);
  }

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
      int count = take(marker);
      int change = Change.append(
          out,
          timestamp,
          commit,
          (flags & CellFormat.DELETE) != 0,
          (flags & CellFormat.ERASE) != 0,
          count);
      for (int cell = 0; cell < count; cell++) {
        int id = taken[3 * cell];
        int place = taken[3 * cell + 1];
        int where = taken[3 * cell + 2];
        if (place == CellFormat.ELSEWHERE) {
          copyOther(others.of(where), ordinal, id, out);
        } else if (place != CellFormat.NULL) {
          out.put(marker.array(), where, where + place - CellFormat.INLINE);
        }
        Change.endCell(out, change, cell, id, place == CellFormat.NULL);
      }
    }
    return changes;
  }

  /** Reads a change's columns, and returns how many it takes. */
  private int take(ByteReader marker) {
    int columns = marker.getItemCount();
    if (taken.length < 3 * columns) {
      taken = new int[3 * columns];
    }
    int count = 0;
    for (int column = 0, next = 0; column < columns; column++) {
      int id = marker.getCount();
      int place = marker.getCount();
      int where = place == CellFormat.ELSEWHERE
          ? marker.getCount()
          : marker.skip(Math.max(0, place - CellFormat.INLINE));
      while (wanted != null && wanted[next] < id) {
        next++;
      }
      if (wanted == null || wanted[next] == id) {
        taken[3 * count] = id;
        taken[3 * count + 1] = place;
        taken[3 * count++ + 2] = where;
      }
    }
    return count;
  }

  private static void copyOther(@Nullable ByteReader other, int ordinal, int id, ByteWriter out) {
    while (other != null) {
      if (!other.hasMore()) {
        throw SqlError.DAMAGED_DATA.with("A row's marker names a value that its family lacks.");
      }
      int foundOrdinal = other.getCount();
      int foundId = other.getCount();
      int start = other.skip(other.getCount());
      if (foundOrdinal == ordinal && foundId == id) {
        out.put(other.array(), start, other.position());
        return;
      }
    }
  }
}
