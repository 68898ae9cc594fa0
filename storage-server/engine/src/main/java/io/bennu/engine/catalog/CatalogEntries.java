package io.bennu.engine.catalog;

import io.bennu.api.access.Holding;
import io.bennu.api.access.Principal;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.ddl.ColumnClaim;
import io.bennu.api.io.RecordCodec;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.shared.Horizons;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The catalog's entries in the {@link KeyValueStore}, each a record by {@link RecordCodec}. */
final class CatalogEntries {
  /** The greatest id and commit number that DDL has used. */
  record Progress(long lastId, long lastCommit) {}

  /** One kind of entry. */
  record Entry<T>(EntryKind kind, RecordCodec<T> codec) {
    void put(Edits edits, T value, long... key) {
      edits.put(kind.key(key), codec.toBytes(value));
    }

    void delete(Edits edits, long... key) {
      edits.delete(kind.key(key));
    }

    /** In key order. */
    List<T> readAll(KeyValueStore entries) {
      List<T> all = new ArrayList<>();
      entries.forEach(kind.prefix(), (key, value) -> all.add(codec.fromBytes(value)));
      return all;
    }
  }

  static final Entry<Definition.Version> SCHEMA = entry(EntryKind.SCHEMA, Definition.Version.class);
  static final Entry<Definition.Drop> DROP = entry(EntryKind.DROP, Definition.Drop.class);
  static final Entry<CatalogObject> OBJECT = entry(EntryKind.OBJECT, CatalogObject.class);
  static final Entry<ColumnClaim> CLAIM = entry(EntryKind.CLAIM, ColumnClaim.class);
  static final Entry<Principal> PRINCIPAL = entry(EntryKind.PRINCIPAL, Principal.class);
  static final Entry<FormerNames.Span> FORMER_NAME =
      entry(EntryKind.FORMER_NAME, FormerNames.Span.class);
  static final Entry<Holding> HOLDING = entry(EntryKind.HOLDING, Holding.class);
  static final Entry<Progress> PROGRESS = entry(EntryKind.PROGRESS, Progress.class);

  private CatalogEntries() {}

  private static <T> Entry<T> entry(EntryKind kind, Class<T> type) {
    return new Entry<>(kind, RecordCodec.of(type));
  }

  /** Each table's tablets, by table id. */
  static Map<Long, List<Tablet>> readTablets(KeyValueStore entries, BlobStore blobs) {
    Map<Long, List<Tablet>> tablets = new HashMap<>();
    entries.forEach(
        EntryKind.TABLET.prefix(),
        (key, manifest) -> tablets
            .computeIfAbsent(EntryKind.number(key, 0), id -> new ArrayList<>())
            .add(Tablet.fromManifest(EntryKind.number(key, 1), manifest, blobs)));
    return tablets;
  }

  /** In the order of their ids. */
  static List<Definition> readDefinitions(KeyValueStore entries) {
    Map<Long, Definition.Drop> drops = new HashMap<>();
    entries.forEach(
        EntryKind.DROP.prefix(),
        (key, drop) -> drops.put(EntryKind.number(key, 0), DROP.codec.fromBytes(drop)));
    Map<Long, List<Definition.Version>> versions = new TreeMap<>();
    for (Definition.Version version : SCHEMA.readAll(entries)) {
      versions.computeIfAbsent(version.schema().id(), id -> new ArrayList<>()).add(version);
    }
    return versions.entrySet().stream()
        .map(table -> new Definition(table.getValue(), drops.get(table.getKey())))
        .toList();
  }

  /** Deletes all that is stored of a purged table. */
  static void deleteTable(Table table, Edits edits) {
    long id = table.id();
    table
        .definition()
        .versions()
        .forEach(each -> SCHEMA.delete(edits, id, each.schema().version()));
    if (table.tablets().shared() == null) {
      table.tablets().list().forEach(tablet -> Catalog.deleteManifest(table, tablet, edits));
    } else {
      Horizons.keys(id).forEach(edits::delete);
    }
    DROP.delete(edits, id);
    edits.delete(EntryKind.LOSSES.key(id));
  }

  /** For a table that has no entries yet. */
  static void putWhole(Definition definition, Edits edits) {
    for (Definition.Version version : definition.versions()) {
      SCHEMA.put(edits, version, version.schema().id(), version.schema().version());
    }
    if (definition.drop() != null) {
      putLastStep(definition, edits);
    }
  }

  /** A definition differs from the stored one only in its last step. */
  static void putLastStep(Definition definition, Edits edits) {
    TableSchema schema = definition.current();
    Definition.Drop drop = definition.drop();
    if (drop == null) {
      SCHEMA.put(edits, definition.lastVersion(), schema.id(), schema.version());
      if (definition.lastVersion().ends() != null) {
        DROP.delete(edits, schema.id());
      }
    } else {
      DROP.put(edits, drop, schema.id());
    }
  }
}
