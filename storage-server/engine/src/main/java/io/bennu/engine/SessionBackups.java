package io.bennu.engine;

import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.BackupRequest;
import io.bennu.api.admin.CheckReport;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.backup.BackupSource;
import io.bennu.engine.check.Checker;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A session's backups and checks. Both show every tenant's rows, so they are for admins alone. */
final class SessionBackups {
  private final Engine engine;
  private final Session session;
  private final AtomicReference<@Nullable BackupSource> open = new AtomicReference<>();

  SessionBackups(Engine engine, Session session) {
    this.engine = engine;
    this.session = session;
  }

  CheckReport check(BooleanSupplier cancelled) {
    requireAdmin("check");
    return Checker.run(engine.parts(), engine.cluster(), cancelled);
  }

  AdminReply run(BackupRequest request, BooleanSupplier cancelled) {
    if (request instanceof BackupRequest.End) {
      close();
      return AdminReply.DONE;
    }
    requireAdmin("back up");
    if (engine.cluster() != null) {
      throw SqlError.UNSUPPORTED.with(
          "A database in a cluster has no files of its own to back up. Copy it to a folder with bennu copy, or use HBase's own tools.");
    }
    if (request instanceof BackupRequest.Read read) {
      BackupSource source = open.get();
      if (source == null) {
        throw SqlError.BAD_CURSOR_STATE.with("The session has no backup open. Begin one first.");
      }
      return source.read(read.stretches());
    }
    close();
    BackupSource source = BackupSource.open(engine.parts(), cancelled);
    open.set(source);
    if (session.isClosed()) {
      close();
      session.requireOpen();
    }
    return source.contents();
  }

  private void requireAdmin(String verb) {
    try {
      requireAdmin(session, verb);
    } catch (BennuException e) {
      close();
      throw e;
    }
  }

  static void requireAdmin(Session session, String verb) {
    if (!session.caller().rights().isAdmin() || !session.access().tenant().isEmpty()) {
      throw SqlError.NOT_PERMITTED.with(
          "Only an admin may " + verb + " the database. Log in as one, without a TenantId.");
    }
  }

  /** Releases the backup, if one is open. Any thread may call it. */
  void close() {
    BackupSource source = open.getAndSet(null);
    if (source != null) {
      source.close();
    }
  }
}
