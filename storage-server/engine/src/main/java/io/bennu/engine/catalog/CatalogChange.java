package io.bennu.engine.catalog;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.ddl.CatalogEdit;
import io.bennu.api.ddl.ColumnClaim;
import io.bennu.api.ddl.CompanionLayout;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One commit's changes to the catalog. They are gathered, written to the disk in one batch, and
 * only then shown. Needs the commit lock.
 */
public final class CatalogChange {
  private final Catalog catalog;
  private final Stamp stamp;
  private final Edits edits = new Edits();
  private final List<Runnable> inMemory = new ArrayList<>();
  private final Map<Long, Counters.Source> oldCounters = new HashMap<>();
  private final Map<Long, Counters.Source> newCounters = new HashMap<>();

  /** A table and the one that replaces it must meet at one time, whatever the commit is dated. */
  private long earliestCreation;

  public CatalogChange(Catalog catalog, Stamp stamp) {
    this.catalog = catalog;
    this.stamp = stamp;
  }

  /** Takes over the storage of each index that was {@link #startFilling filled} for the edit. */
  public void apply(CatalogEdit edit) {
    edit.removed().forEach(this::remove);
    for (TableSchema schema : edit.dropped()) {
      earliestCreation = drop(catalog.get(schema.id()));
      if (edit.created().isEmpty()) {
        dropClaims(schema.originId());
      }
    }
    for (CatalogEdit.NewTable table : edit.created()) {
      TableSchema schema = table.schema();
      create(
          schema,
          false,
          null,
          table.keepSplits()
              ? FirstTablets.like(catalog.ofOrigin(schema.originId()), stamp.commit())
              : FirstTablets.splitOn(schema, table.splitPoints(), stamp.commit()));
    }
    edit.stored().forEach(this::store);
    edit.altered().forEach(this::alter);
    for (ColumnClaim claim : edit.claims()) {
      CatalogEntries.CLAIM.put(edits, claim, claim.id());
      inMemory.add(() -> catalog.objects().put(claim));
    }
  }

  /**
   * Makes an index's storage, and has writes keep it up. The index is not stored: if the process
   * ends before an edit stores it, the next opening drops the storage.
   */
  public void startFilling(Index index) {
    createStorage(index);
    inMemory.add(() -> catalog.ofOrigin(index.tableId()).attach(index));
  }

  /** Makes a table's {@link Table#companion} for a family. */
  public void addCompanion(Table owner, String family, long id) {
    TableSchema schema = CompanionLayout.of(owner.definition().current(), family, id);
    create(
        schema,
        false,
        new Definition.Owner(owner.id(), family),
        FirstTablets.splitOn(schema, List.of(), stamp.commit()));
  }

  /** Drops the storage of an index that will never be stored. */
  public void abandon(Table storage) {
    drop(storage);
  }

  private void store(CatalogObject object) {
    CatalogObject stored = object;
    if (object instanceof Index index && !catalog.has(index.id())) {
      createStorage(index);
    } else if (object instanceof Index index) {
      int version = catalog.get(index.id()).definition().current().version() + 1;
      TableSchema storage = new SchemaBuilder(index.storage()).version(version).build();
      alter(storage);
      stored = index.with(storage, index.state());
    }
    CatalogEntries.OBJECT.put(edits, stored, stored.id());
    note(newCounters, Counters.of(stored));
    CatalogObject added = stored;
    inMemory.add(() -> catalog.add(added));
  }

  private void remove(CatalogObject object) {
    CatalogEntries.OBJECT.delete(edits, object.id());
    note(oldCounters, Counters.of(object));
    inMemory.add(() -> catalog.objects().remove(object.id()));
    if (object instanceof Index index) {
      drop(catalog.get(index.id()));
      inMemory.add(() -> catalog.detach(index));
    }
  }

  private void createStorage(Index index) {
    create(
        index.storage(), true, null, FirstTablets.splitOn(index.storage(), List.of(), stamp.commit()));
  }

  private void create(
      TableSchema schema, boolean isStorage, Definition.@Nullable Owner owner, Tablets tablets) {
    Definition.Version first =
        new Definition.Version(dated(schema, earliestCreation), stamp.commit(), isStorage, owner);
    Definition definition = new Definition(List.of(first), null);
    CatalogEntries.putLastStep(definition, edits);
    tablets.list().forEach(tablet -> Catalog.putManifest(schema.id(), tablet, edits));
    note(newCounters, Counters.of(schema));
    inMemory.add(() -> catalog.add(definition, tablets));
  }

  private void alter(TableSchema schema) {
    Table table = catalog.get(schema.id());
    Definition old = table.definition();
    note(oldCounters, Counters.of(old.current()));
    note(newCounters, Counters.of(schema));
    redefine(old.with(new Definition.Version(
        dated(schema, old.current().timestamp()), stamp.commit(), old.isStorage(), old.owner())));
    table.companions().forEach((family, companion) -> alter(new SchemaBuilder(
            CompanionLayout.of(schema, family, companion.id()))
        .version(companion.definition().current().version() + 1)
        .build()));
  }

  /** The table's past stays readable for its HISTORY. Returns when it ends. */
  private long drop(Table table) {
    Definition old = table.definition();
    long timestamp = Math.max(stamp.timestamp(), old.current().timestamp());
    note(oldCounters, Counters.of(old.current()));
    redefine(old.with(new Definition.Drop(timestamp, stamp.commit(), false)));
    table.companions().values().forEach(this::drop);
    return timestamp;
  }

  private void dropClaims(long tableId) {
    catalog
        .objects()
        .claims(tableId)
        .values()
        .forEach(claim -> CatalogEntries.CLAIM.delete(edits, claim.id()));
    inMemory.add(() -> catalog.objects().removeClaims(tableId));
  }

  private void redefine(Definition next) {
    CatalogEntries.putLastStep(next, edits);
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

  /**
   * Writes and shows the changes.
   *
   * @param lastId the greatest id that has been given out
   */
  public void commit(long lastId) {
    CatalogEntries.PROGRESS.put(edits, new CatalogEntries.Progress(lastId, stamp.commit()));
    oldCounters.keySet().removeAll(newCounters.keySet());
    oldCounters.keySet().forEach(id -> edits.delete(EntryKind.COUNTER.key(id)));
    catalog.entries().write(edits, true);
    synchronized (catalog) {
      newCounters.values().forEach(catalog.counters()::open);
      inMemory.forEach(Runnable::run);
    }
    oldCounters.keySet().forEach(catalog.counters()::drop);
  }
}
