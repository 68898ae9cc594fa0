package io.bennu.api.admin;

import java.util.List;

/** The steps by which a client copies a database. A session has one backup open at most. */
public sealed interface BackupRequest extends AdminRequest {
  /** The most bytes that one {@link Read} may ask for. */
  int MAX_READ_BYTES = 2 << 20;

  /**
   * Fixes a state that has every commit so far, and keeps it readable until {@link End}, the next
   * Begin or the session's end. Gives {@link BackupContents}.
   */
  record Begin() implements BackupRequest {}

  /** Gives {@link BackupBytes}: these stretches, end to end. */
  record Read(List<Stretch> stretches) implements BackupRequest {
    public Read {
      stretches = List.copyOf(stretches);
    }
  }

  /** Releases the session's backup, if it has one. Gives {@link AdminReply.Done}. */
  record End() implements BackupRequest {}

  /** Some bytes of the piece that has this index in {@link BackupContents#pieces}. */
  record Stretch(int piece, int from, int length) {}
}
