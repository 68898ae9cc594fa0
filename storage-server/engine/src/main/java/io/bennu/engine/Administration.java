package io.bennu.engine;

import io.bennu.api.admin.AccountRequest;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.admin.BackupRequest;
import io.bennu.api.admin.CheckRequest;
import io.bennu.api.admin.CopyRequest;
import io.bennu.api.admin.MonitorRequest;
import io.bennu.api.io.Shapes;
import java.util.function.BooleanSupplier;

/**
 * Hands each of a session's {@link AdminRequest}s to the class for its subject, which judges
 * whether the session may make it.
 */
final class Administration {
  final Engine engine;
  final Session session;
  private final SessionBackups backups;
  private final SessionCopies copies;

  Administration(Engine engine, Session session) {
    this.engine = engine;
    this.session = session;
    this.backups = new SessionBackups(engine, session);
    this.copies = new SessionCopies(engine, session);
  }

  /** Long work asks {@code cancelled} now and then. */
  AdminReply run(AdminRequest request, BooleanSupplier cancelled) {
    if (request instanceof AccountRequest asked) {
      return new AccountKeeper(engine).answer(asked, session);
    } else if (request instanceof BackupRequest backup) {
      return backups.run(backup, cancelled);
    } else if (request instanceof CheckRequest) {
      return backups.check(cancelled);
    } else if (request instanceof CopyRequest copy) {
      return copies.run(copy, cancelled);
    } else if (request instanceof MonitorRequest look) {
      return new SessionMonitor(engine, session, cancelled).answer(look);
    }
    throw Shapes.unknown("request " + request.getClass().getSimpleName());
  }

  /** Releases what earlier requests hold. Any thread may call it. */
  void close() {
    backups.close();
    copies.close();
  }
}
