package io.bennu.cluster.row;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.RowReader;
import io.bennu.engine.block.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and edits stored cells in {@link CellFormat}. */
public final class Markers {
  /** One change of a marker, which starts at an offset and ends where the reader then is. */
  private record Head(int start, int ordinal, int flagsAt, int countAt, int count) {
    static Head read(ByteReader in) {
      int start = in.position();
      int ordinal = in.getCount();
      int flagsAt = in.position();
      in.skip((in.getByte() & CellFormat.DATED) == 0 ? 0 : Long.BYTES);
      return new Head(start, ordinal, flagsAt, in.position(), in.getItemCount());
    }
  }

  private Markers() {}

  public static Key keyOf(RowReader row) {
    ByteWriter key = new ByteWriter(32);
    row.appendRow(key);
    return Key.wrap(key.toArray());
  }

  /** The cells of a reader's row, newest first. It must read only this family. */
  public static List<Cell> cellsOf(RowReader row, String family) {
    byte[] key = keyOf(row).bytes();
    ByteWriter value = new ByteWriter(64);
    List<Cell> cells = new ArrayList<>(row.cellCount());
    for (int cell = 0; cell < row.cellCount(); cell++) {
      value.truncate(0);
      row.appendValue(cell, value);
      cells.add(
          new Cell(key, family, CellFormat.qualifier(), row.timestamp(cell), value.toArray()));
    }
    return cells;
  }

  public static Map<Long, Cell> byTransaction(List<Cell> row) {
    return row.stream().collect(Collectors.toMap(Cell::timestamp, cell -> cell));
  }

  /** Or {@link CellFormat#TENTATIVE}. */
  public static long commit(Cell marker) {
    return new ByteReader(marker.value()).getLong();
  }

  public static boolean isTentative(Cell marker) {
    return commit(marker) == CellFormat.TENTATIVE;
  }

  /** A reader of its changes. */
  public static ByteReader changes(Cell marker) {
    ByteReader in = new ByteReader(marker.value());
    in.skip(Long.BYTES);
    return in;
  }

  /** Added to its commit, it is the row's position in the feed. */
  public static int firstOrdinal(Cell marker) {
    return changes(marker).getCount();
  }

  public static int lastOrdinal(Cell marker) {
    int ordinal = 0;
    for (ByteReader in = changes(marker); in.hasMore(); ) {
      Head head = Head.read(in);
      ordinal = head.ordinal;
      for (int column = 0; column < head.count; column++) {
        in.getCount();
        skipValue(in);
      }
    }
    return ordinal;
  }

  /** The changes of both tentative markers, as a {@link #isCopy copy}. */
  public static Cell joined(Cell earlier, Cell later) {
    ByteWriter out = new ByteWriter(earlier.value().length + later.value().length);
    out.put(earlier.value(), 0, earlier.value().length);
    out.put(later.value(), Long.BYTES, later.value().length);
    return settled(with(earlier, out.toArray()), CellFormat.TENTATIVE, true);
  }

  /** Whether an older file may have another cell in its place. */
  public static boolean isCopy(Cell marker) {
    return (marker.value()[Head.read(changes(marker)).flagsAt] & CellFormat.COPY) != 0;
  }

  /** The marker with a commit number, as a {@link #isCopy copy} or not. */
  public static Cell settled(Cell marker, long commit, boolean copy) {
    byte[] value = marker.value().clone();
    Bytes.setLong(value, 0, commit);
    int at = Head.read(changes(marker)).flagsAt;
    value[at] = (byte) ((value[at] & ~CellFormat.COPY) | (copy ? CellFormat.COPY : 0));
    return with(marker, value);
  }

  /**
   * The marker with only what is left of its changes; null if nothing is.
   *
   * @param rests for each change in turn, its version with the cells that stay, or null
   */
  public static @Nullable Cell reduced(Cell marker, List<@Nullable Version> rests) {
    ByteReader in = changes(marker);
    ByteWriter out = new ByteWriter(marker.value().length);
    out.putLong(commit(marker));
    for (Version rest : rests) {
      Head head = Head.read(in);
      if (rest != null) {
        out.put(in.array(), head.start, head.countAt);
        out.putCount(rest.cellCount() + (rest.hasNote() ? 1 : 0));
      }
      for (int column = 0; column < head.count; column++) {
        int start = in.position();
        int id = in.getCount();
        skipValue(in);
        if (rest != null && id != Version.ALIVE_SINCE && rest.sets(id)) {
          out.put(in.array(), start, in.position());
        }
      }
      if (rest != null && rest.hasNote()) {
        out.putCount(Version.ALIVE_SINCE);
        out.putCount(CellFormat.INLINE + Long.BYTES);
        out.putLong(rest.longValue(Version.ALIVE_SINCE));
      }
    }
    return out.size() == Long.BYTES ? null : with(marker, out.toArray());
  }

  private static void skipValue(ByteReader in) {
    int place = in.getCount();
    if (place == CellFormat.ELSEWHERE) {
      in.getCount();
    } else if (place != CellFormat.NULL) {
      in.skip(place - CellFormat.INLINE);
    }
  }

  /** A cell of another family, with only the values that its marker names; null for none. */
  public static @Nullable Cell named(Cell values, Cell marker) {
    Set<Long> named = new HashSet<>();
    for (ByteReader in = changes(marker); in.hasMore(); ) {
      Head head = Head.read(in);
      for (int column = 0; column < head.count; column++) {
        named.add(pair(head.ordinal, in.getCount()));
        skipValue(in);
      }
    }
    ByteWriter out = new ByteWriter(values.value().length);
    for (ByteReader in = new ByteReader(values.value()); in.hasMore(); ) {
      int start = in.position();
      boolean stays = named.contains(pair(in.getCount(), in.getCount()));
      in.skip(in.getCount());
      if (stays) {
        out.put(in.array(), start, in.position());
      }
    }
    return out.size() == 0 ? null : with(values, out.toArray());
  }

  private static long pair(int ordinal, int columnId) {
    return (long) ordinal << Integer.SIZE | columnId;
  }

  private static Cell with(Cell cell, byte[] value) {
    return new Cell(cell.row(), cell.family(), cell.qualifier(), cell.timestamp(), value);
  }
}
