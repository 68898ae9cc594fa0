package io.bennu.engine;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.ddl.CatalogEdit;
import io.bennu.api.error.SqlError;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.shared.BusyNotices;
import io.bennu.engine.shared.Occupation;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tables whose rows a DDL statement is reading, or a large commit is writing, in any process.
 * What it says lasts while the {@link DdlLock} is held.
 */
final class BusyTables {
  private final List<Hold> holds = new CopyOnWriteArrayList<>();
  private final DdlLock lock;

  /** Null unless there are other processes. */
  private final @Nullable BusyNotices notices;

  BusyTables(DdlLock lock, @Nullable BusyNotices notices) {
    this.lock = lock;
    this.notices = notices;
  }

  /** Needs the lock. */
  Hold add(Occupation occupation) {
    Hold hold = new Hold(occupation, notices == null ? null : notices.post(occupation));
    holds.add(hold);
    return hold;
  }

  boolean holdUp(String tenant, CatalogEdit edit) {
    return any(each -> each.holdsUp(tenant, edit.touched()));
  }

  boolean areReadByDdl(List<Long> tables) {
    return any(each -> each.isDdl() && each.holdsUp(CatalogObject.GLOBAL, tables));
  }

  boolean isBeingFilled(Table storage) {
    return any(each -> each.storages().contains(storage.id()));
  }

  private boolean any(Predicate<Occupation> wanted) {
    return notices != null
        ? notices.anyLive(wanted)
        : holds.stream().anyMatch(hold -> wanted.test(hold.occupation));
  }

  /** The greatest id that another process may have set aside. */
  long lastId() {
    return notices == null ? 0 : notices.lastId();
  }

  void forgetDeadProcesses() {
    if (notices != null) {
      notices.removeDead();
    }
  }

  /** Keeps DDL from the tables until it is closed. */
  final class Hold implements AutoCloseable {
    private final Occupation occupation;
    private final BusyNotices.@Nullable Notice notice;

    private Hold(Occupation occupation, BusyNotices.@Nullable Notice notice) {
      this.occupation = occupation;
      this.notice = notice;
    }

    /** Refuses if another process may have changed the tables nevertheless. */
    void requireUnbroken() {
      if (notice != null && !notice.counts()) {
        throw SqlError.CONFLICT.with(
            "This client was out of the cluster's reach for too long. Nothing was changed. Run the statement again.");
      }
    }

    @Override
    public void close() {
      if (notice != null) {
        notice.withdraw();
      }
      holds.remove(this);
      lock.wakeWaiters();
    }
  }
}
