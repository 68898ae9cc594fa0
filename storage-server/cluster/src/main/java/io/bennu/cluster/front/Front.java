package io.bennu.cluster.front;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.Commit;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.cluster.foreign.ForeignViews;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.OracleClient;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.upkeep.TableCompaction;
import io.bennu.cluster.wire.Calls;
import io.bennu.engine.Engine;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.CatalogFollower;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Commits;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.shared.BackgroundRetries;
import io.bennu.engine.shared.Cluster;
import io.bennu.engine.shared.Horizons;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.shared.SharedWork;
import io.bennu.engine.shared.UnlistedRows;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A cluster's database as one process has it open: an engine whose rows lie in the regions. */
public final class Front implements Cluster {
  private final Calls calls;
  private final FrontCommits commits = new FrontCommits(this);
  private final SharedWork work = new FrontWork(this, commits);
  private final CatalogLock catalogLock = new CatalogLock();
  private final Cache<Table, Layout> layouts = Caffeine.newBuilder().weakKeys().build();
  private final EarlyCommits earlyCommits =
      new EarlyCommits(this, new BackgroundRetries(() -> this.closed));
  private final Engine engine;
  private final Oracle oracle;
  private volatile boolean closed;

  /** Creates the database if the cluster has none. Close it by closing its {@link #engine}. */
  public Front(Calls calls) {
    this.calls = calls;
    this.engine = Engine.onCluster(this, this::close);
    catalog().setForeign(new ForeignViews(calls.regions().foreign()));
    this.oracle = new OracleClient(calls, new Oracle.Front() {
      @Override
      public void apply(List<Oracle.Entry> changes, boolean whole) {
        Edits edits = new Edits();
        for (Oracle.Entry entry : changes) {
          byte[] value = entry.value();
          if (value == null) {
            edits.delete(entry.key());
          } else {
            edits.put(entry.key(), value);
            earlyCommits.follow(entry.key(), value);
          }
        }
        CatalogFollower.follow(catalog(), Front.this, edits, whole);
      }

      @Override
      public long oldestRead() {
        long oldest = readers().oldestCommit();
        earlyCommits.tidy(oldest);
        return oldest;
      }

      @Override
      public long idleNanos(long session) {
        return commits.idleNanos(session);
      }
    });
  }

  private void close() {
    closed = true;
    oracle.close();
  }

  public Engine engine() {
    return engine;
  }

  public Calls calls() {
    return calls;
  }

  public Oracle oracle() {
    return oracle;
  }

  public Catalog catalog() {
    return engine.parts().catalog();
  }

  public Readers readers() {
    return engine.parts().readers();
  }

  EarlyCommits earlyCommits() {
    return earlyCommits;
  }

  public Layout layout(Table table) {
    Definition definition = table.definition();
    Layout layout = layouts.getIfPresent(table);
    if (layout == null || !layout.definition().equals(definition)) {
      layout = new Layout(definition);
      layouts.put(table, layout);
    }
    return layout;
  }

  /** The table of an index, by the index's storage. */
  Table ownerOf(Table storage) {
    if (catalog().objects().get(storage.id()) instanceof Index index) {
      return catalog().ofOrigin(index.tableId());
    }
    throw SchemaRules.staleObject();
  }

  @Override
  public String databaseId() {
    return oracle.databaseId();
  }

  @Override
  public void catchUp() {
    oracle.catchUp();
  }

  @Override
  @SuppressWarnings("ConstantConditions") // The oracle's client asks while it is being made.
  public long published() {
    return oracle == null ? 0 : oracle.published();
  }

  @Override
  public long millis() {
    return oracle.millis();
  }

  @Override
  public void settle(long before) {
    oracle.settle(before);
  }

  @Override
  public SharedRows rows(long tableId) {
    return new RemoteRows(this, tableId);
  }

  @Override
  public UnlistedRows fill(Table unlisted) {
    return new CopiedRows(this, unlisted);
  }

  @Override
  public Commits commits() {
    return commits;
  }

  @Override
  public SharedWork work() {
    return work;
  }

  @Override
  public Runnable lockCatalog(BooleanSupplier cancelled) {
    return catalogLock.acquire(oracle, cancelled);
  }

  @Override
  public void write(Edits edits) {
    OracleEdits.store(oracle, edits, oracle::write);
  }

  @Override
  public long count(long counterId, long amount, long limit, long ahead) {
    return oracle.count(counterId, amount, limit, ahead);
  }

  @Override
  public void compact(Table table, BooleanSupplier cancelled) {
    TableCompaction.run(this, table, cancelled);
  }

  /**
   * Commits nothing. Retention goes by the oldest read's commit, and so moves on only with these.
   */
  public void tick() {
    Readers.Pins session = readers().newSession();
    try {
      commits.commit(List.of(), 0, Commit.CLOCK, null, "", session, Completion.NONE);
    } finally {
      session.close();
    }
  }

  /** The oracle's marks, which this process holds back no further than it must. */
  public Oracle.Marks reportedMarks() {
    oracle.catchUp();
    return oracle.marks();
  }

  /** Durably, and this process knows of it when it returns. */
  public void raise(Table table, Horizons horizons) {
    horizons.forEachAbove(table.tablets().horizons(), table.id(), oracle::raise);
  }
}
