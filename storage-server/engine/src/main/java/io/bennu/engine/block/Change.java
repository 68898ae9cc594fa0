package io.bennu.engine.block;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;

/**
 * The bytes of one version of one row: an upsert of some cells, or a delete. Methods take the array
 * and the offset at which the change starts.
 *
 * <pre>
 * change     timestamp (8), commit number (8), flags (1), cell count (2), directory, values
 * flags      1: a delete; 2: backdated; 8: an erase
 * directory  for each cell by ascending column id: the id (4), the end of its value (4), counted
 *            from the start of the change, with the top bit set for NULL
 * values     a long in 8 bytes, or the bytes
 * </pre>
 */
public final class Change {
  private static final int COMMIT = 8;
  private static final int FLAGS = 16;
  private static final int CELL_COUNT = 17;
  private static final int DIRECTORY = 19;
  private static final int ENTRY = 8;
  private static final int DELETE = 1;
  private static final int BACKDATED = 2;

  /** Only in memory: its commit failed while it was being applied. */
  private static final int VOID = 4;

  private static final int ERASE = 8;

  /** How many bits the {@link #effects} of a change take. */
  static final int EFFECT_BITS = 27;

  /** The effect of a delete. */
  static final int DELETES = 1 << (EFFECT_BITS - 1);

  private Change() {}

  /** The effect of setting a column. The columns of a wide table share them. */
  static int effectOn(int columnId) {
    return 1 << (columnId % (EFFECT_BITS - 1));
  }

  /** A bit for each column that it sets, or {@link #DELETES}. */
  static int effects(byte[] data, int change) {
    int effects = isDelete(data, change) ? DELETES : 0;
    for (int cell = cellCount(data, change) - 1; cell >= 0; cell--) {
      effects |= effectOn(columnId(data, change, cell));
    }
    return effects;
  }

  /** Empties the writer and starts a change in it. Each of its cells must then be put, in order. */
  public static void begin(ByteWriter out, Stamp stamp, boolean delete, int cellCount) {
    out.truncate(0);
    int flags = (delete ? DELETE : 0) | (stamp.backdated() ? BACKDATED : 0);
    append(out, stamp.timestamp(), stamp.commit(), flags, cellCount);
  }

  /** Starts a change behind what the writer holds, and returns its offset. */
  public static int append(
      ByteWriter out, long timestamp, long commit, boolean delete, boolean erase, int cellCount) {
    return append(out, timestamp, commit, (delete ? DELETE : 0) | (erase ? ERASE : 0), cellCount);
  }

  private static int append(ByteWriter out, long timestamp, long commit, int flags, int cellCount) {
    int change = out.reserve(DIRECTORY + ENTRY * cellCount);
    byte[] data = out.array();
    Bytes.setLong(data, change, timestamp);
    Bytes.setLong(data, change + COMMIT, commit);
    data[change + FLAGS] = (byte) flags;
    Bytes.setShort(data, change + CELL_COUNT, cellCount);
    return change;
  }

  public static void putCell(ByteWriter out, int cell, int columnId, Vector values, int position) {
    boolean isNull = values.isNull(position);
    if (!isNull && values instanceof BytesVector bytes) {
      out.put(bytes.data(), bytes.start(position), bytes.end(position));
    } else if (!isNull) {
      out.putLong(((LongVector) values).values()[position]);
    }
    endCell(out, cell, columnId, isNull);
  }

  public static void copyCell(ByteWriter out, int cell, byte[] data, int change, int sourceCell) {
    out.put(data, valueStart(data, change, sourceCell), valueEnd(data, change, sourceCell));
    endCell(out, cell, columnId(data, change, sourceCell), isNull(data, change, sourceCell));
  }

  /** Makes what was put in the writer since the last cell the value of the next. */
  public static void endCell(ByteWriter out, int cell, int columnId, boolean isNull) {
    endCell(out, 0, cell, columnId, isNull);
  }

  /** The same in a change that was {@link #append appended}. */
  public static void endCell(ByteWriter out, int change, int cell, int columnId, boolean isNull) {
    int entry = change + DIRECTORY + ENTRY * cell;
    Bytes.setInt(out.array(), entry, columnId);
    Bytes.setInt(
        out.array(),
        entry + Integer.BYTES,
        (out.size() - change) | (isNull ? Integer.MIN_VALUE : 0));
  }

  public static long timestamp(byte[] data, int change) {
    return Bytes.getLong(data, change);
  }

  public static long commit(byte[] data, int change) {
    return Bytes.getLong(data, change + COMMIT);
  }

  public static boolean isDelete(byte[] data, int change) {
    return (data[change + FLAGS] & DELETE) != 0;
  }

  /**
   * Makes the delete in the writer an erase. For a read that sees its commit, whatever the time
   * bound, the versions that were applied before it never were; later ones stand, whatever their
   * date.
   */
  public static void makeErase(ByteWriter delete) {
    delete.array()[FLAGS] |= ERASE;
  }

  static boolean isErase(byte[] data, int change) {
    return (data[change + FLAGS] & ERASE) != 0;
  }

  /** Whether it is an upsert that stands, and is dated after all that came before it. */
  static boolean isPlainUpsert(byte[] data, int change) {
    return data[change + FLAGS] == 0;
  }

  static void makeBackdated(byte[] data, int change) {
    data[change + FLAGS] |= BACKDATED;
  }

  static boolean isBackdated(byte[] data, int change) {
    return (data[change + FLAGS] & BACKDATED) != 0;
  }

  /** Whether the change stands, and was committed by the given commit. */
  public static boolean isCommittedBy(byte[] data, int change, long commit) {
    return commit(data, change) <= commit && (data[change + FLAGS] & VOID) == 0;
  }

  static void makeVoid(byte[] data, int change) {
    data[change + FLAGS] |= VOID;
  }

  public static int cellCount(byte[] data, int change) {
    return Bytes.getUnsignedShort(data, change + CELL_COUNT);
  }

  public static int columnId(byte[] data, int change, int cell) {
    return Bytes.getInt(data, change + DIRECTORY + ENTRY * cell);
  }

  /** The cell that sets the column, or -1. */
  static int findCell(byte[] data, int change, int columnId) {
    int low = 0;
    int high = cellCount(data, change) - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int found = columnId(data, change, middle);
      if (found == columnId) {
        return middle;
      } else if (found < columnId) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return -1;
  }

  /** The same, and quicker if it is the likely cell, as when changes set the same columns. */
  static int findCell(byte[] data, int change, int columnId, int likely) {
    return likely < cellCount(data, change) && columnId(data, change, likely) == columnId
        ? likely
        : findCell(data, change, columnId);
  }

  public static boolean isNull(byte[] data, int change, int cell) {
    return endField(data, change, cell) < 0;
  }

  /** For the cell after the last, the end of the change. */
  public static int valueStart(byte[] data, int change, int cell) {
    return cell == 0
        ? change + DIRECTORY + ENTRY * cellCount(data, change)
        : valueEnd(data, change, cell - 1);
  }

  public static int valueEnd(byte[] data, int change, int cell) {
    return change + (endField(data, change, cell) & Integer.MAX_VALUE);
  }

  private static int endField(byte[] data, int change, int cell) {
    return Bytes.getInt(data, change + DIRECTORY + ENTRY * cell + Integer.BYTES);
  }

  public static int end(byte[] data, int change) {
    return valueStart(data, change, cellCount(data, change));
  }
}
