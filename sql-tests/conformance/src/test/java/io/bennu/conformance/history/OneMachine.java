package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.api.Store;
import io.bennu.api.admin.CheckReport;
import io.bennu.api.admin.CheckRequest;
import io.bennu.engine.TinyEngine;
import io.bennu.engine.backup.Backup;
import io.bennu.engine.backup.Restore;
import io.bennu.engine.compaction.Depth;
import io.bennu.jdbc.Stores;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;

/** An engine with its own rows. Every second restart goes on from a backup. */
final class OneMachine implements Subject {
  private final AtomicLong now = new AtomicLong();
  private Path folder;
  private TinyEngine engine;
  private int restarts;

  /** Without a folder it is in memory, and cannot restart. */
  OneMachine(Path folder) {
    this.folder = folder == null ? null : folder.resolve("data");
  }

  @Override
  public void setTime(long millis) {
    now.set(millis);
  }

  @Override
  public Database open() {
    engine = folder == null ? TinyEngine.inMemory(now::get) : TinyEngine.open(folder, now::get);
    return engine.database();
  }

  @Override
  public void compactAll(Depth depth) {
    engine.compactAll(depth);
  }

  @Override
  public void sweep() {
    engine.sweep();
  }

  @Override
  public long restart(Connection open, Closer database) throws SQLException {
    if (++restarts % 2 == 0) {
      Store store = Stores.of(open);
      assertThat(((CheckReport) store.administer(new CheckRequest())).problems())
          .isEmpty();
      Path backup = folder.resolveSibling("backup");
      folder = folder.resolveSibling("data" + restarts);
      Backup.run(store, backup, (done, all) -> {});
      Restore.run(backup, folder, (done, all) -> {});
    }
    database.close();
    return now.get();
  }
}
