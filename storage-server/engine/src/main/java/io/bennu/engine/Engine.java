package io.bennu.engine;

import io.bennu.api.Store;
import io.bennu.api.access.Caller;
import io.bennu.api.access.Doorkeeper;
import io.bennu.api.access.Login;
import io.bennu.api.activity.Sessions;
import io.bennu.api.activity.Stopwatch;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.Damage;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.cell.ExpiredCells;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Commits;
import io.bennu.engine.commit.Committer;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.SharedTimeline;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.compaction.Compactor;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.compaction.ReplayFlush;
import io.bennu.engine.disk.DataFolder;
import io.bennu.engine.disk.FileStore;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.disk.Log;
import io.bennu.engine.disk.LogFiles;
import io.bennu.engine.disk.MemoryStore;
import io.bennu.engine.disk.RocksStore;
import io.bennu.engine.heat.Heat;
import io.bennu.engine.index.LocalReading;
import io.bennu.engine.index.SharedReading;
import io.bennu.engine.journal.JournalStore;
import io.bennu.engine.shared.Cluster;
import io.bennu.engine.shared.MirroredEntries;
import io.bennu.engine.statistics.Statistics;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database in a folder or in memory, or this process's way into one in a cluster. */
public final class Engine implements MonitoredDatabase {
  private static final System.Logger LOG = System.getLogger(Engine.class.getName());

  /** New at each opening: a copy of a folder must not share plans with the original. */
  private final String id = Long.toHexString(ThreadLocalRandom.current().nextLong())
      + Long.toHexString(System.nanoTime());

  private final Resources resources;
  private final EngineParts parts;
  private final Compactor compactor;
  private final Committer committer;

  /** Null unless it holds the rows and the catalog. */
  private final @Nullable Cluster cluster;

  private final Definer definer;
  private final Doorkeeper doorkeeper;
  private final Statistics statistics = new Statistics();
  private final Sessions sessions = new Sessions();
  private final Heat heat;
  private final Stopwatch commits = new Stopwatch();
  private final AtomicLong replayedCommits = new AtomicLong();
  private final Path spillFolder;
  private final Runnable releaseFolder;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Recovers from the entries and the log, which it takes over. It has no folder of its own. */
  Engine(KeyValueStore entries, Log log, Resources resources, Runnable releaseFolder) {
    this(entries, log, resources, temporaryFolder(), releaseFolder, null);
  }

  private static Path temporaryFolder() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  private Engine(
      KeyValueStore entries,
      Log log,
      Resources resources,
      Path spillFolder,
      Runnable releaseFolder,
      @Nullable Cluster cluster) {
    this.cluster = cluster;
    this.spillFolder = spillFolder;
    this.resources = resources;
    this.heat = new Heat(resources.wallMillis());
    this.releaseFolder = releaseFolder;
    BlobStore blobs =
        Damage.decoding("The list of blobs", () -> new BlobStore(entries, resources.cache()));
    Catalog catalog = Damage.decoding("The catalog", () -> {
      Catalog stored = new Catalog(entries, blobs, cluster);
      new JournalStore(entries, blobs).load(id -> stored.get(id).journal());
      return stored;
    });
    this.doorkeeper = new Doorkeeper(catalog::accounts);
    AtomicLong lastCommit = new AtomicLong(catalog.lastCommit());
    ReplayFlush flush = new ReplayFlush(entries, blobs, catalog, resources.sizes());
    lastCommit.accumulateAndGet(
        LogReplay.run(log, catalog, resources, flush, replayedCommits), Math::max);
    catalog
        .all()
        .forEach(table -> lastCommit.accumulateAndGet(table.journal().lastPosition(), Math::max));
    Timeline timeline = cluster != null
        ? new SharedTimeline(cluster)
        : new Timeline(log, new CommitClock(resources.wallMillis(), lastCommit.get()));
    Readers readers = new Readers(timeline, catalog.lateCommits());
    this.parts = new EngineParts(entries, blobs, log, catalog, timeline, readers);
    this.compactor = new Compactor(parts, resources.sizes(), resources.maintenance());
    this.committer = new Committer(timeline, log, catalog, parts.readers(), compactor::grew);
    this.definer = new Definer(
        parts,
        writer(),
        cluster,
        cluster == null
            ? scratch -> new LocalReading(parts, committer, compactor, scratch)
            : scratch -> new SharedReading(parts, cluster, scratch),
        statistics,
        closed::get);
    if (cluster == null) {
      startUpkeep();
    }
  }

  private void startUpkeep() {
    try {
      definer.recover(committer);
    } catch (RuntimeException | Error e) {
      // Other databases share the memory that its deltas are counted in.
      closeStep(compactor::close);
      throw e;
    }
    compactor.beforeRowsExpire(
        new ExpiredCells(committer, parts.readers(), parts.timeline().clock())::sweep);
    resources.maintenance().join(compactor);
  }

  /** Opens the database in a folder, or creates it there. One process at a time may do so. */
  public static Engine open(Path path) {
    return open(path, Resources.SHARED);
  }

  static Engine open(Path path, Resources resources) {
    return open(DataFolder.open(path), resources);
  }

  /** Takes over the folder. */
  static Engine open(DataFolder folder, Resources resources) {
    Deque<Runnable> undo = new ArrayDeque<>();
    try {
      undo.push(folder::close);
      KeyValueStore index = new RocksStore(folder);
      undo.push(index::close);
      KeyValueStore entries = new FileStore(index, folder);
      undo.push(entries::close);
      Log log = new LogFiles(folder);
      undo.push(log::close);
      Engine engine = new Engine(entries, log, resources, folder.path(), folder::close, null);
      undo.clear();
      return engine;
    } finally {
      undo.forEach(Engine::closeStep);
    }
  }

  /** Its catalog is empty until the cluster fills it. Closing it runs the action. */
  public static Engine onCluster(Cluster cluster, Runnable onClose) {
    return new Engine(
        new MirroredEntries(cluster),
        Log.NONE,
        Resources.SHARED,
        temporaryFolder(),
        onClose,
        cluster);
  }

  /** An empty database with no files. */
  public static Engine inMemory() {
    return new Engine(new MemoryStore(), Log.NONE, Resources.SHARED, () -> {});
  }

  @Override
  public Store connect(Login login) {
    return connect(login, () -> {});
  }

  @Override
  public boolean hasUsers() {
    return parts.catalog().accounts().hasUsers();
  }

  /** The action runs when the session is first closed. */
  public Store connect(Login login, Runnable onClose) {
    return new Session(this, admit(login), onClose).guarded();
  }

  /** A client that names no user is not noted, as HTTP clients begin that way. */
  Caller admit(Login login) {
    catchUp();
    try {
      return doorkeeper.admit(login);
    } catch (BennuException e) {
      if (!login.user().isEmpty()) {
        sessions.noteRefused(login.client(), doorkeeper.knows(login.user()) ? login.user() : "");
      }
      throw e;
    }
  }

  @Override
  public EngineMonitor monitor() {
    return new EngineMonitor(this);
  }

  Stopwatch commits() {
    return commits;
  }

  long replayedCommits() {
    return replayedCommits.get();
  }

  String id() {
    return cluster == null ? id : cluster.databaseId();
  }

  Resources resources() {
    return resources;
  }

  /** Where work that outgrows memory puts its temporary files. */
  Path spillFolder() {
    return spillFolder;
  }

  /** Learns what other processes have done to the database, if any can. */
  public void catchUp() {
    parts.timeline().catchUp();
  }

  /** Runs an action on the newest catalog, while nobody in any process changes that. */
  public void withoutDdl(BooleanSupplier cancelled, Runnable action) {
    definer.withoutDdl(cancelled, action);
  }

  /** Drops the drafts and unfinished indexes of a cluster's dead processes. */
  public void dropLeftovers() {
    definer.dropLeftovers();
  }

  @Nullable
  Cluster cluster() {
    return cluster;
  }

  Commits writer() {
    return cluster == null ? committer : cluster.commits();
  }

  public EngineParts parts() {
    return parts;
  }

  Compactor compactor() {
    return compactor;
  }

  Committer committer() {
    return committer;
  }

  Sessions sessions() {
    return sessions;
  }

  public Doorkeeper doorkeeper() {
    return doorkeeper;
  }

  Definer definer() {
    return definer;
  }

  Heat heat() {
    return heat;
  }

  Statistics statistics() {
    return statistics;
  }

  /**
   * Compacts a table, its companions and its global indexes, whose statistics are then taken anew.
   */
  void maintain(Table table, Depth depth, BooleanSupplier cancelled) {
    Stream.concat(
            Stream.concat(Stream.of(table), table.companions().values().stream()),
            table.indexes().stream().map(index -> parts.catalog().get(index.id())))
        .forEach(each -> {
          if (cluster == null) {
            compactor.compact(each, depth, cancelled);
          } else if (depth == Depth.MAJOR) {
            cluster.compact(each, cancelled);
          }
          statistics.forget(each.id());
        });
    if (depth == Depth.MAJOR) {
      parts.entries().reclaim();
    }
  }

  /** For one large commit or index build. */
  Scratch scratch(BooleanSupplier cancelled) {
    return new Scratch(resources.budget(), spillFolder, resources.commitMemory().bulk(), cancelled);
  }

  boolean isClosed() {
    return closed.get();
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    if (cluster != null) {
      closeStep(releaseFolder);
      return;
    }
    long lastCommit = parts.timeline().close();
    resources.maintenance().leave(compactor);
    List.<Runnable>of(
            () -> parts.timeline().awaitPublished(lastCommit),
            compactor::close,
            parts.catalog().counters()::close,
            parts.log()::close,
            parts.entries()::close,
            releaseFolder)
        .forEach(Engine::closeStep);
  }

  /** What a failed step leaves undone, the next opening recovers from the log. */
  private static void closeStep(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.log(System.Logger.Level.WARNING, "The database did not close cleanly.", e);
    }
  }
}
