package io.bennu.api.cell;

import io.bennu.api.Commit;
import java.nio.ByteBuffer;

/**
 * One step of a {@link RowMutation}. Its arrays must not change until that has returned.
 *
 * <p>A delete removes what a read shows at that moment, however far ahead it is dated, and hides no
 * later put. Reads bounded before the delete still see what it removed, for the family's HISTORY. A
 * single version that is deleted is gone at all times. Deleting one, deleting a cell that is dated
 * ahead of the clock, or putting under a delete may cost the cell its past: a read of that row
 * which reaches back to what was lost is refused.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record CellEdit(Kind kind, String family, byte[] qualifier, long timestamp, byte[] value) {
  private static final byte[] NONE = {};

  /** See the methods of the same names. */
  public enum Kind {
    PUT,
    INCREMENT,
    DELETE_VERSION,
    DELETE_COLUMN,
    DELETE_FAMILY,
    DELETE_ROW
  }

  /** At any timestamp from 0 up, or at {@link Commit#CLOCK}. It replaces a version of that time. */
  public static CellEdit put(String family, byte[] qualifier, long timestamp, byte[] value) {
    return new CellEdit(Kind.PUT, family, qualifier, timestamp, value);
  }

  /**
   * Adds to the newest version, which must be 8 bytes, big-endian; a missing cell counts as 0. The
   * sum becomes the newest version, and must fit.
   */
  public static CellEdit increment(String family, byte[] qualifier, long amount) {
    byte[] bytes = ByteBuffer.allocate(Long.BYTES).putLong(amount).array();
    return new CellEdit(Kind.INCREMENT, family, qualifier, Commit.CLOCK, bytes);
  }

  /** The kept version beneath it then shows. */
  public static CellEdit deleteVersion(String family, byte[] qualifier, long timestamp) {
    return new CellEdit(Kind.DELETE_VERSION, family, qualifier, timestamp, NONE);
  }

  public static CellEdit deleteColumn(String family, byte[] qualifier) {
    return new CellEdit(Kind.DELETE_COLUMN, family, qualifier, Commit.CLOCK, NONE);
  }

  public static CellEdit deleteFamily(String family) {
    return new CellEdit(Kind.DELETE_FAMILY, family, NONE, Commit.CLOCK, NONE);
  }

  public static CellEdit deleteRow() {
    return new CellEdit(Kind.DELETE_ROW, "", NONE, Commit.CLOCK, NONE);
  }
}
