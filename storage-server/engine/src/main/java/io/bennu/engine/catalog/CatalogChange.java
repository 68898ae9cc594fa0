package io.bennu.engine.catalog;

import io.bennu.api.access.AccountEdit;
import io.bennu.api.access.Accounts;
import io.bennu.api.access.Holding;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.ddl.Belongings;
import io.bennu.api.ddl.CatalogEdit;
import io.bennu.api.ddl.ColumnClaim;
import io.bennu.api.ddl.CompanionLayout;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.journal.Journal;
import io.bennu.engine.journal.JournalStore;
import io.bennu.engine.shared.Horizons;
import io.bennu.engine.shared.MirroredEntries;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One commit's changes to the catalog. They are gathered, written to the disk in one batch, and
 * only then shown. Needs the commit lock.
 */
public final class CatalogChange {
  private final Catalog catalog;
  private final Stamp stamp;
  private final long lastId;
  private final List<Shape> shapes = new ArrayList<>();
  private final Edits edits = new Edits();
  private final List<Runnable> inMemory = new ArrayList<>();
  private final List<Table> dropped = new ArrayList<>();
  private final Map<Long, Counters.Source> oldCounters = new HashMap<>();
  private final Map<Long, Counters.Source> newCounters = new HashMap<>();

  /** Their positions are kept until their tables are purged. */
  private final Map<Long, Counters.Source> oldIdentities = new HashMap<>();

  /** A table and the one that replaces it must meet at one time, whatever the commit is dated. */
  private long earliestCreation;

  /** The id of the table that the edit's new or revived table replaces, or 0. */
  private long replaced;

  /** A table as it is to be, and if it is new the tablets that it starts with. */
  public record Shape(Definition definition, @Nullable Tablets first) {}

  /** {@code lastId} is the greatest id that has been given out. */
  public CatalogChange(Catalog catalog, Stamp stamp, long lastId) {
    this.lastId = lastId;
    this.catalog = catalog;
    this.stamp = stamp;
  }

  /** Takes over the storage of each index that was {@link #startFilling filled} for the edit. */
  public void apply(CatalogEdit edit) {
    edit.removed().forEach(this::remove);
    CatalogEdit.Revival revival = edit.revival();
    for (TableSchema schema : edit.dropped()) {
      boolean succeeded = !edit.created().isEmpty() || revival != null;
      List<ColumnClaim> claims = succeeded ? List.of() : dropClaims(schema.originId());
      earliestCreation = drop(
          catalog.get(schema.id()), revival == null ? Belongings.of(schema, edit, claims) : null);
      replaced = succeeded ? schema.id() : 0;
    }
    if (revival != null) {
      revival.copiedCounters().forEach((id, source) -> catalog.counters().copy(id, source, edits));
    }
    for (CatalogEdit.NewTable table : edit.created()) {
      TableSchema schema = table.schema();
      create(
          schema,
          false,
          table.keepSplits()
              ? FirstTablets.like(catalog.ofOrigin(schema.originId()), stamp.commit())
              : FirstTablets.splitOn(schema, table.splitPoints(), stamp.commit()));
    }
    edit.altered().forEach(this::alter);
    edit.stored().forEach(this::store);
    edit.claims().forEach(this::put);
  }

  private void put(ColumnClaim claim) {
    CatalogEntries.CLAIM.put(edits, claim, claim.id());
    inMemory.add(() -> catalog.objects().put(claim));
  }

  public void apply(AccountEdit edit) {
    if (!edit.isEmpty()) {
      edit.stored().forEach(each -> CatalogEntries.PRINCIPAL.put(edits, each, each.id()));
      edit.removedIds().forEach(id -> CatalogEntries.PRINCIPAL.delete(edits, id));
      for (Holding each : edit.holdings()) {
        if (each.grants().isEmpty()) {
          CatalogEntries.HOLDING.delete(edits, each.holderId(), each.id());
        } else {
          CatalogEntries.HOLDING.put(edits, each, each.holderId(), each.id());
        }
      }
      Accounts next = catalog.accounts().after(edit);
      inMemory.add(() -> catalog.setAccounts(next));
    }
  }

  /**
   * Makes an index's storage, and has writes keep it up. The index is not stored: if the process
   * ends before an edit stores it, the next opening drops the storage.
   */
  public void startFilling(Table table, Index index) {
    createStorage(index);
    if (table.definition().drop() == null) {
      inMemory.add(() -> table.attach(index));
    }
  }

  /** Makes a table's {@link Table#companion} for a family. */
  public void addCompanion(Table owner, String family, long id) {
    Definition definition = owner.definition().ofCompanion(family, id);
    CatalogEntries.putWhole(definition, edits);
    Tablets tablets = FirstTablets.splitOn(definition.current(), List.of(), stamp.commit());
    tablets.list().forEach(tablet -> Catalog.putManifest(id, tablet, edits));
    shapes.add(new Shape(definition, tablets));
    inMemory.add(() -> catalog.add(definition, tablets));
  }

  /**
   * Adds what was copied from another database. No change feed reaches back before this.
   *
   * @param rows gives each table's tablets, whose blobs are drafts
   */
  public void adopt(CatalogImage image, LongFunction<Tablets> rows, BlobStore blobs) {
    for (CatalogImage.Stored table : image.tables()) {
      Definition definition = table.definition();
      Tablets tablets = rows.apply(table.id());
      CatalogEntries.putWhole(definition, edits);
      inMemory.add(() -> catalog.add(definition, tablets));
      adopt(table, tablets, blobs);
      if (definition.drop() == null) {
        note(newCounters, Counters.of(definition.current()));
      }
    }
    for (CatalogObject object : image.objects()) {
      put(object instanceof ChangeCapture capture ? capture.withSince(stamp.commit()) : object);
    }
    image.claims().forEach(this::put);
    image.counts().forEach(count -> catalog.counters().start(count.id(), count.drawn(), edits));
    image.formerNames().forEach(name -> new FormerNames(catalog.entries()).add(name, edits));
    apply(new AccountEdit(image.principals(), List.of(), image.holdings()));
  }

  private void adopt(CatalogImage.Stored table, Tablets tablets, BlobStore blobs) {
    long tableId = table.id();
    if (catalog.entries() instanceof MirroredEntries) {
      new Horizons(tablets.horizon(), 0, stamp.commit())
          .forEachAbove(
              Horizons.NONE,
              tableId,
              (key, value) ->
                  edits.put(key, ByteBuffer.allocate(Long.BYTES).putLong(value).array()));
      return;
    }
    for (Tablet tablet : tablets.list()) {
      Catalog.putManifest(tableId, tablet, edits);
      tablet.blobs().forEach(blob -> blobs.attach(blob, edits));
    }
    if (table.isNamed()) {
      Consumer<Journal> start = JournalStore.startAfter(tableId, stamp.commit(), edits);
      inMemory.add(() -> start.accept(catalog.get(tableId).journal()));
    }
  }

  /** Drops the storage of an index that will never be stored. */
  public void abandon(Table storage) {
    drop(storage, null);
  }

  private void store(CatalogObject object) {
    CatalogObject stored = object instanceof ChangeCapture capture && capture.version() == 1
        ? capture.withSince(stamp.commit())
        : object;
    if (object instanceof Index index && !catalog.has(index.id())) {
      createStorage(index);
    } else if (object instanceof Index index) {
      int version = catalog.get(index.id()).definition().current().version() + 1;
      TableSchema storage = new SchemaBuilder(index.storage()).version(version).build();
      alter(storage);
      stored = index.with(storage, index.state());
    }
    put(stored);
  }

  private void put(CatalogObject object) {
    CatalogEntries.OBJECT.put(edits, object, object.id());
    note(newCounters, Counters.of(object));
    inMemory.add(() -> catalog.add(object));
  }

  private void remove(CatalogObject object) {
    CatalogEntries.OBJECT.delete(edits, object.id());
    note(oldCounters, Counters.of(object));
    inMemory.add(() -> catalog.objects().remove(object.id()));
    if (object instanceof Index index) {
      drop(catalog.get(index.id()), null);
      inMemory.add(() -> catalog.detach(index));
    }
  }

  private void createStorage(Index index) {
    create(index.storage(), true, FirstTablets.splitOn(index.storage(), List.of(), stamp.commit()));
  }

  private void create(TableSchema schema, boolean isStorage, Tablets tablets) {
    Definition.Version first = new Definition.Version(
        dated(schema, earliestCreation),
        stamp.commit(),
        isStorage,
        null,
        isStorage ? 0 : replaced,
        null);
    Definition definition = new Definition(List.of(first), null);
    CatalogEntries.putLastStep(definition, edits);
    tablets.list().forEach(tablet -> Catalog.putManifest(schema.id(), tablet, edits));
    note(newCounters, Counters.of(schema));
    shapes.add(new Shape(definition, tablets));
    inMemory.add(() -> catalog.add(definition, tablets));
  }

  /** A dropped table comes back. */
  private void alter(TableSchema schema) {
    Table table = catalog.get(schema.id());
    Definition old = table.definition();
    Definition.Drop drop = old.drop();
    if (drop == null) {
      note(oldIdentities, Counters.of(old.current()));
    }
    note(newCounters, Counters.of(schema));
    redefine(old.with(new Definition.Version(
        dated(
            schema,
            drop == null
                ? old.current().timestamp()
                : Math.max(drop.timestamp(), earliestCreation)),
        stamp.commit(),
        old.isStorage(),
        old.owner(),
        drop != null && old.isNamed() ? replaced : 0,
        drop == null ? null : new Definition.Absence(drop.timestamp(), drop.commit()))));
    table
        .companions()
        .forEach((family, companion) ->
            alter(new SchemaBuilder(CompanionLayout.of(schema, family, companion.id()))
                .version(companion.definition().current().version() + 1)
                .build()));
  }

  /** The table's past stays readable for its HISTORY. Returns when it ends. */
  private long drop(Table table, @Nullable Belongings belongings) {
    Definition old = table.definition();
    long timestamp = Math.max(stamp.timestamp(), old.current().timestamp());
    note(oldIdentities, Counters.of(old.current()));
    redefine(old.with(new Definition.Drop(timestamp, stamp.commit(), false, belongings)));
    dropped.add(table);
    table.companions().values().forEach(companion -> drop(companion, null));
    return timestamp;
  }

  private List<ColumnClaim> dropClaims(long tableId) {
    List<ColumnClaim> claims = List.copyOf(catalog.objects().claims(tableId).values());
    claims.forEach(claim -> CatalogEntries.CLAIM.delete(edits, claim.id()));
    inMemory.add(() -> catalog.objects().removeClaims(tableId));
    return claims;
  }

  private void redefine(Definition next) {
    CatalogEntries.putLastStep(next, edits);
    shapes.add(new Shape(next, null));
    inMemory.add(() -> catalog.redefine(next));
  }

  private TableSchema dated(TableSchema schema, long earliest) {
    return new SchemaBuilder(schema)
        .timestamp(Math.max(stamp.timestamp(), earliest))
        .build();
  }

  private static void note(Map<Long, Counters.Source> counters, Stream<Counters.Source> sources) {
    sources.forEach(source -> counters.put(source.id(), source));
  }

  /** Of each table that it makes, alters or drops. */
  public List<Shape> shapes() {
    return shapes;
  }

  /** Ends it, and returns what to store. A cluster's catalog learns of it from there. */
  public Edits finish() {
    CatalogEntries.PROGRESS.put(edits, new CatalogEntries.Progress(lastId, stamp.commit()));
    catalog.origin.put(edits);
    oldCounters.keySet().removeAll(newCounters.keySet());
    oldCounters.keySet().forEach(id -> edits.delete(EntryKind.COUNTER.key(id)));
    return edits;
  }

  /** Writes and shows the changes. */
  public void commit() {
    catalog.entries().write(finish(), true);
    synchronized (catalog) {
      newCounters.values().forEach(catalog.counters()::open);
      inMemory.forEach(Runnable::run);
    }
    catalog.noteChanged();
    oldCounters.keySet().forEach(catalog.counters()::drop);
    oldIdentities.keySet().removeAll(newCounters.keySet());
    oldIdentities.keySet().forEach(catalog.counters()::suspend);
    // Pages that were much used would keep those of living tables out of the cache.
    dropped.stream()
        .flatMap(table -> table.tablets().list().stream())
        .flatMap(tablet -> tablet.runs().stream())
        .forEach(Run::uncachePages);
  }
}
