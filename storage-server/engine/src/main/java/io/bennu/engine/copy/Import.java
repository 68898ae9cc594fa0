package io.bennu.engine.copy;

import static java.util.Objects.requireNonNull;

import io.bennu.api.admin.CopyReply;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.engine.block.VersionedRows;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.CatalogChange;
import io.bennu.engine.catalog.CatalogImage;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.compaction.Compactor;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.shared.Cluster;
import io.bennu.engine.shared.UnlistedRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The target's end of a copy. Its tables are in no catalog until one change shows them all, so a
 * failure or a crash leaves only garbage.
 */
public final class Import implements AutoCloseable {
  private static final long MAX_LEAD_MILLIS = 5_000;

  private final EngineParts engine;
  private final Compactor compactor;
  private final @Nullable Cluster cluster;
  private final Scratch scratch;
  private final String caller;
  private final CatalogImage image;
  private final List<CatalogImage.Stored> parts;
  private final Map<Long, Table> tables = new HashMap<>();
  private final List<UnlistedRows> filled = new ArrayList<>();
  private final long reservedBytes;
  private int finished;

  /** @param reserveIds takes so many ids in a row, and returns the first */
  public Import(
      EngineParts engine,
      Compactor compactor,
      @Nullable Cluster cluster,
      Scratch scratch,
      String caller,
      byte[] catalog,
      LongUnaryOperator reserveIds) {
    this.engine = engine;
    this.compactor = compactor;
    this.cluster = cluster;
    this.scratch = scratch;
    this.caller = caller;
    CatalogImage given = CatalogImage.CODEC.fromBytes(catalog);
    engine.catalog().reading(() -> Clashes.resolved(given, engine.catalog(), caller));
    if (lead(given) > MAX_LEAD_MILLIS) {
      throw SqlError.BAD_ARGUMENT.with(
          "The source's clock is %d ms ahead of the target's, so its versions would hide new ones. Set the clocks right."
              .formatted(lead(given)));
    }
    this.image = Renumbering.of(given, reserveIds);
    this.parts = image.withRows();
    image.tables().forEach(table -> tables.put(table.id(), table.unlisted(engine.catalog())));
    // Writing a delta out takes about as much memory again.
    this.reservedBytes = 2 * scratch.sizes().deltaBytes();
    scratch.budget().reserve(MemoryBudget.Use.COMMITS, reservedBytes);
  }

  private long lead(CatalogImage image) {
    return Math.max(image.millis(), CommitClock.millisOf(image.commit()))
        - engine.timeline().clock().nowMillis();
  }

  public static BennuException outOfTurn() {
    return SqlError.BAD_CURSOR_STATE.with("That is not the copy's next step. Start it again.");
  }

  private Table table(int part) {
    if (part != finished || part == parts.size()) {
      throw outOfTurn();
    }
    return requireNonNull(tables.get(parts.get(part).id()));
  }

  private UnlistedRows rows(Table table) {
    if (filled.size() == finished) {
      filled.add(
          cluster == null
              ? new ForkedRows(compactor.forkUnlisted(table), image.commit(), scratch)
              : cluster.fill(table));
    }
    return filled.get(finished);
  }

  /** As {@link CopyRequest.Write}. */
  public void write(int part, byte[] piece) {
    UnlistedRows rows = rows(table(part));
    for (ByteReader in = new ByteReader(piece); in.hasMore(); ) {
      rows.add(VersionedRows.read(in));
    }
  }

  /** As {@link CopyRequest.Finish}. */
  public CopyReply.Whole finish(int part, long horizon) {
    Table table = table(part);
    table.setTablets(rows(table).finish(horizon));
    finished++;
    TableWalk walk = new TableWalk(table, table.definition(), image.commit(), image.millis());
    ByteWriter unused = new ByteWriter(1 << 12);
    while (walk.step(unused) >= 0) {
      unused.truncate(0);
      scratch.requireGoingOn();
    }
    return walk.whole();
  }

  /** Returns the change that shows the copy, once the clock has passed all of its commits. */
  public Consumer<CatalogChange> publication() {
    if (finished < parts.size()) {
      throw outOfTurn();
    }
    while (lead(image) >= 0) {
      LockSupport.parkNanos(1_000_000);
      engine.timeline().catchUp();
    }
    if (cluster == null) {
      // The blobs reach the disk before the commit lock is taken.
      engine.entries().write(new Edits(), true);
    }
    return change -> change.adopt(
        engine.catalog().reading(() -> Clashes.resolved(image, engine.catalog(), caller)),
        id -> requireNonNull(tables.get(id)).tablets(),
        engine.blobs());
  }

  @Override
  public void close() {
    filled.forEach(UnlistedRows::close);
    scratch.budget().release(MemoryBudget.Use.COMMITS, reservedBytes);
  }
}
