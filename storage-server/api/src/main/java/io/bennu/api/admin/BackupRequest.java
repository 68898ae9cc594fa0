package io.bennu.api.admin;

/** The steps by which a client copies a database. A session has one backup open at most. */
public sealed interface BackupRequest extends AdminRequest {
  /** Releases the session's backup, if it has one. Gives {@link AdminReply.Done}. */
  record End() implements BackupRequest {}
}
