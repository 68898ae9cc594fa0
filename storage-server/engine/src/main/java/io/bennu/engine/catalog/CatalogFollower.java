package io.bennu.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.bennu.api.access.AccountEdit;
import io.bennu.api.access.Holding;
import io.bennu.api.access.Principal;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.key.Key;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.shared.Cluster;
import io.bennu.engine.shared.Horizons;
import io.bennu.engine.shared.MirroredEntries;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * Brings a catalog into line with what DDL, in any process, has done to a cluster's entries.
 * Several statements may arrive as one change.
 */
public final class CatalogFollower {
  private final Catalog catalog;
  private final Cluster cluster;
  private final MirroredEntries entries;
  private final NavigableMap<Key, Optional<byte[]>> changed;
  private final Set<Long> oldCounters = new HashSet<>();
  private final Map<Long, Counters.Source> newCounters = new HashMap<>();

  private CatalogFollower(
      Catalog catalog, Cluster cluster, MirroredEntries entries, Edits edits, boolean whole) {
    this.catalog = catalog;
    this.cluster = cluster;
    this.entries = entries;
    this.changed = entries.follow(edits, whole);
  }

  /** As {@link MirroredEntries#follow}, for the entries that the catalog was opened on. */
  public static void follow(Catalog catalog, Cluster cluster, Edits edits, boolean whole) {
    synchronized (catalog) {
      new CatalogFollower(catalog, cluster, (MirroredEntries) catalog.entries(), edits, whole)
          .run();
    }
  }

  private void run() {
    forRemoved(EntryKind.OBJECT, this::removeObject);
    forRemoved(EntryKind.CLAIM, catalog.objects()::removeClaim);
    followTables();
    forStored(EntryKind.TABLET, (id, horizon) -> {
      Table table = catalog.lookUp(id);
      if (table != null) {
        table.setTablets(tablets(id));
      }
    });
    forStored(EntryKind.OBJECT, (id, bytes) -> {
      CatalogObject object = CatalogEntries.OBJECT.codec().fromBytes(bytes);
      noteNew(Counters.of(object));
      catalog.add(object);
    });
    forStored(
        EntryKind.CLAIM,
        (id, bytes) -> catalog.objects().put(CatalogEntries.CLAIM.codec().fromBytes(bytes)));
    followAccounts();
    oldCounters.removeAll(newCounters.keySet());
    oldCounters.forEach(catalog.counters()::drop);
    newCounters.values().forEach(catalog.counters()::open);
    if (changed.size() > of(EntryKind.TABLET).size()) {
      catalog.noteChanged();
    }
  }

  private void removeObject(long id) {
    CatalogObject object = requireNonNull(catalog.objects().get(id));
    noteOld(Counters.of(object));
    catalog.objects().remove(id);
    if (object instanceof Index index) {
      catalog.detach(index);
    }
  }

  /** In the order of ids, so that a companion finds its owner. */
  private void followTables() {
    Map<Long, List<Definition.Version>> added = new TreeMap<>();
    forRemoved(EntryKind.DROP, id -> added.put(id, new ArrayList<>()));
    forStored(EntryKind.DROP, (id, bytes) -> added.put(id, new ArrayList<>()));
    forStored(
        EntryKind.SCHEMA,
        (id, bytes) -> added
            .computeIfAbsent(id, first -> new ArrayList<>())
            .add(CatalogEntries.SCHEMA.codec().fromBytes(bytes)));
    forRemoved(EntryKind.SCHEMA, id -> {
      added.remove(id);
      Table table = catalog.lookUp(id);
      if (table != null) {
        noteOld(Counters.of(table.definition().current()));
        catalog.forget(table);
      }
    });
    added.forEach(this::followTable);
    // Which table of an origin is the newest depends on all of their drops.
    added.keySet().forEach(id -> catalog.noteNames(catalog.get(id)));
  }

  private void followTable(long id, List<Definition.Version> added) {
    Table table = catalog.lookUp(id);
    byte[] drop = entries.get(EntryKind.DROP.key(id));
    Definition next = new Definition(
        table == null
            ? added
            : Stream.concat(table.definition().versions().stream(), added.stream())
                .toList(),
        drop == null ? null : CatalogEntries.DROP.codec().fromBytes(drop));
    if (table == null) {
      catalog.add(next, tablets(id));
    } else {
      noteOld(Counters.of(table.definition().current()));
      table.setDefinition(next);
    }
    if (drop == null) {
      noteNew(Counters.of(next.current()));
    }
  }

  private Tablets tablets(long id) {
    return new Tablets(cluster.rows(id), Horizons.read(entries, id));
  }

  private void followAccounts() {
    List<Principal> stored = new ArrayList<>();
    List<Long> removed = new ArrayList<>();
    forStored(
        EntryKind.PRINCIPAL,
        (id, bytes) -> stored.add(CatalogEntries.PRINCIPAL.codec().fromBytes(bytes)));
    forRemoved(EntryKind.PRINCIPAL, removed::add);
    List<Holding> holdings = new ArrayList<>();
    of(EntryKind.HOLDING)
        .forEach((key, value) -> holdings.add(value
            .map(CatalogEntries.HOLDING.codec()::fromBytes)
            .orElseGet(() -> new Holding(
                EntryKind.number(key.bytes(), 0), EntryKind.number(key.bytes(), 1), List.of()))));
    AccountEdit edit = new AccountEdit(stored, removed, holdings);
    if (!edit.isEmpty()) {
      catalog.setAccounts(catalog.accounts().after(edit));
    }
  }

  private void noteOld(Stream<Counters.Source> sources) {
    sources.forEach(source -> oldCounters.add(source.id()));
  }

  private void noteNew(Stream<Counters.Source> sources) {
    sources.forEach(source -> newCounters.put(source.id(), source));
  }

  /** Shows the first number of each key. */
  private void forStored(EntryKind kind, BiConsumer<Long, byte[]> action) {
    of(kind)
        .forEach((key, value) ->
            value.ifPresent(bytes -> action.accept(EntryKind.number(key.bytes(), 0), bytes)));
  }

  private void forRemoved(EntryKind kind, LongConsumer action) {
    of(kind).forEach((key, value) -> {
      if (value.isEmpty()) {
        action.accept(EntryKind.number(key.bytes(), 0));
      }
    });
  }

  private SortedMap<Key, Optional<byte[]>> of(EntryKind kind) {
    Key first = Key.wrap(kind.key());
    return changed.subMap(first, first.afterPrefix());
  }
}
