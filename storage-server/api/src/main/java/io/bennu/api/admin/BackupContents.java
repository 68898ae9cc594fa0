package io.bennu.api.admin;

import java.util.List;

/**
 * One state of a database, as pieces of bytes. Most pieces outlive many states, so a client that
 * has an equal one need not read it again. Backups store this record, so it is part of their
 * format.
 *
 * @param format the number of the disk format that the pieces are in
 * @param origin equal for a database and its copies, and different otherwise; or {@link #NO_ORIGIN}
 * @param millis the time of the state, by the store's clock
 */
public record BackupContents(int format, long origin, long millis, List<Piece> pieces)
    implements AdminReply {
  /** The origin of a database in which nothing was ever defined. */
  public static final long NO_ORIGIN = 0;

  /** What a piece is a part of. */
  public enum Kind {
    /** The catalog, and the lists of what each table holds. */
    ENTRIES,
    /** A segment of the log. */
    LOG,
    /** A blob, which is always one piece. */
    BLOB
  }

  /**
   * The bytes from {@code start} on of the thing that has this kind and id.
   *
   * @param seal their checksum
   */
  public record Piece(Kind kind, long id, int start, int length, long seal) {}

  public long byteSize() {
    return pieces.stream().mapToLong(Piece::length).sum();
  }
}
