package io.bennu.engine;

import static java.util.Objects.requireNonNull;

import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.CopyRequest;
import io.bennu.api.error.BennuException;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.copy.Export;
import io.bennu.engine.copy.Import;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A session's end of a copy between databases. */
final class SessionCopies {
  private final Engine engine;
  private final Session session;

  /** Held for each step, since any thread may close the session. */
  private final ReentrantLock lock = new ReentrantLock();

  private @Nullable Export exported;
  private @Nullable Import imported;
  private Readers.@Nullable Pins reserver;
  private final Deque<Runnable> releases = new ArrayDeque<>();

  SessionCopies(Engine engine, Session session) {
    this.engine = engine;
    this.session = session;
  }

  AdminReply run(CopyRequest request, BooleanSupplier cancelled) {
    lock.lock();
    try {
      session.requireOpen();
      SessionBackups.requireAdmin(session, "copy to or from");
      return step(request, cancelled);
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    } finally {
      lock.unlock();
    }
  }

  private AdminReply step(CopyRequest request, BooleanSupplier cancelled) {
    if (request instanceof CopyRequest.Export export) {
      close();
      exported = engine
          .definer()
          .withoutDdl(() -> new Export(engine.parts(), export, engine.definer().drafts()::has));
      releases.push(exported::close);
      return exported.contents();
    } else if (request instanceof CopyRequest.Read read && exported != null) {
      return exported.read(read.part());
    } else if (request instanceof CopyRequest.Import start) {
      close();
      Readers.Pins pins = engine.parts().readers().newSession();
      releases.push(() -> giveUpIds(pins));
      imported = new Import(
          engine.parts(),
          engine.compactor(),
          engine.cluster(),
          engine.scratch(cancelled),
          session.caller().user(),
          start.catalog(),
          count -> engine.definer().reserveIds(count, pins));
      releases.push(imported::close);
      reserver = pins;
    } else if (request instanceof CopyRequest.Write write && imported != null) {
      imported.write(write.part(), write.piece());
    } else if (request instanceof CopyRequest.Finish finish && imported != null) {
      return imported.finish(finish.part(), finish.horizon());
    } else if (request instanceof CopyRequest.Publish && imported != null) {
      engine.definer().publish(requireNonNull(reserver), imported.publication());
      close();
    } else {
      throw Import.outOfTurn();
    }
    return AdminReply.DONE;
  }

  private void giveUpIds(Readers.Pins pins) {
    pins.close();
    try {
      engine.definer().endDrafts(pins, false);
    } catch (BennuException ignored) {
      // The database is closed or failing, and ends the draft later.
    }
  }

  /** Ends the copy, if there is one. Any thread may call it. */
  void close() {
    lock.lock();
    try {
      exported = null;
      imported = null;
      while (!releases.isEmpty()) {
        releases.pop().run();
      }
    } finally {
      lock.unlock();
    }
  }
}
