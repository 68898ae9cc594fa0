package io.bennu.api.admin;

/** The answer to an {@link AdminRequest}. */
public sealed interface AdminReply
    permits AccountReply,
        AdminReply.Done,
        BackupBytes,
        BackupContents,
        CheckReport,
        CopyReply,
        MonitorReply,
        SightReply {
  AdminReply DONE = new Done();

  /** The request was carried out, and has nothing to tell. */
  record Done() implements AdminReply {}
}
