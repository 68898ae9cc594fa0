package io.bennu.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Every table, the dropped ones too, by id and by name. Any thread may read it; changes need the
 * commit lock, and are on the disk before they are seen.
 */
public final class Catalog {
  /** The horizon of a table that has dropped nothing. */
  private static final long NO_HORIZON = Long.MIN_VALUE;

  private static final int MAX_FIRST_TABLETS = 10_000;

  private final KeyValueStore entries;
  private final Map<Long, Table> byId = new ConcurrentHashMap<>();

  /** The tables that have had a name, newest first. Only the first may not be dropped. */
  private final Map<TableName, List<Table>> byName = new ConcurrentSkipListMap<>();

  private long lastTableId;

  public Catalog(KeyValueStore entries, BlobStore blobs) {
    this.entries = entries;
    Map<Long, List<Tablet>> tablets = new HashMap<>();
    entries.forEach(
        EntryKind.TABLET.prefix(),
        (key, manifest) -> tablets
            .computeIfAbsent(EntryKind.number(key, 0), id -> new ArrayList<>())
            .add(Tablet.fromManifest(EntryKind.number(key, 1), manifest, blobs)));
    Map<Long, Definition.Drop> drops = new HashMap<>();
    entries.forEach(
        EntryKind.DROP.prefix(),
        (key, drop) ->
            drops.put(EntryKind.number(key, 0), Definition.Drop.read(new ByteReader(drop))));
    Map<Long, List<Definition.Version>> versions = new TreeMap<>();
    entries.forEach(
        EntryKind.SCHEMA.prefix(),
        (key, version) -> versions
            .computeIfAbsent(EntryKind.number(key, 0), id -> new ArrayList<>())
            .add(Definition.Version.read(new ByteReader(version))));
    versions.forEach((id, all) -> register(new Table(
        new Definition(all, drops.get(id)), new Tablets(requireNonNull(tablets.get(id))))));
  }

  private void register(Table table) {
    lastTableId = table.id();
    byId.put(table.id(), table);
    byName.merge(
        table.name(),
        List.of(table),
        (older, newest) -> Stream.concat(newest.stream(), older.stream()).toList());
  }

  public Collection<Table> all() {
    return byId.values();
  }

  /** The greatest commit number that the catalog or a manifest holds. */
  public long lastCommit() {
    return all().stream()
        .flatMapToLong(table -> LongStream.concat(
            LongStream.of(table.definition().lastCommit()),
            table.tablets().list().stream().mapToLong(Tablet::flushedCommit)))
        .max()
        .orElse(0);
  }

  public Table get(long id) {
    Table table = byId.get(id);
    if (table == null) {
      throw SqlError.STALE_SCHEMA.with(
          "There is no table with the id " + id + ". Run the statement again.");
    }
    return table;
  }

  /** The table that had the name at that time; failing that, the one that has it today. */
  public Optional<Table> find(TableName name, long before) {
    List<Table> tables = byName.getOrDefault(name, List.of());
    for (Table table : tables) {
      if (table.definition().createdBefore(before)) {
        if (!table.definition().droppedBefore(before)) {
          return Optional.of(table);
        }
        break;
      }
    }
    return tables.stream()
        .limit(1)
        .filter(table -> table.definition().drop() == null)
        .findFirst();
  }

  public List<TableSchema> schemas(long before) {
    return byName.keySet().stream()
        .flatMap(name -> find(name, before).stream())
        .map(table -> table.definition().asOf(before))
        .toList();
  }

  /** Refuses a read that was planned neither for today's schema nor for the one of its time. */
  public void requireCurrent(Table table, TableSchema planned, long before) {
    Definition definition = table.definition();
    if (definition.drop() == null && definition.current().version() == planned.version()) {
      return;
    }
    if (definition.asOf(before).version() != planned.version()
        || find(table.name(), before).filter(table::equals).isEmpty()) {
      throw table.stale();
    }
  }

  public void create(Ddl.CreateTable ddl, Stamp stamp) {
    if (find(ddl.table(), ReadView.UNBOUNDED).isPresent()) {
      if (ddl.ifNotExists()) {
        return;
      }
      throw SqlError.TABLE_EXISTS.with(
          "Table " + ddl.table() + " already exists. Drop it first, or use IF NOT EXISTS.");
    }
    TableSchema schema = SchemaRules.create(ddl, lastTableId + 1, stamp.timestamp());
    Table table = new Table(
        new Definition(List.of(new Definition.Version(schema, stamp.commit())), null),
        firstTablets(schema, ddl.splitPoints(), stamp.commit()));
    Edits edits = new Edits();
    table.tablets().list().forEach(tablet -> putManifest(table, tablet, edits));
    save(table, table.definition(), edits);
    register(table);
  }

  /** No tablet spans two salt buckets. */
  private static Tablets firstTablets(
      TableSchema schema, List<List<Object>> splitPoints, long commit) {
    RowKeys rowKeys = new RowKeys(schema);
    if ((splitPoints.size() + 1L) * rowKeys.bucketCount() > MAX_FIRST_TABLETS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "Table %s would start with more than %d tablets. Give fewer split points: tablets split as they grow."
              .formatted(schema.name(), MAX_FIRST_TABLETS));
    }
    Set<Key> ends = new TreeSet<>();
    for (int bucket = 0; bucket < rowKeys.bucketCount(); bucket++) {
      for (List<Object> point : splitPoints) {
        ends.add(rowKeys.inBucket(bucket, splitKey(schema, rowKeys.codec(), point)));
      }
      ends.add(
          bucket + 1 < rowKeys.bucketCount() ? rowKeys.inBucket(bucket + 1, Key.MIN) : Key.MAX);
    }
    List<Tablet> tablets = new ArrayList<>();
    Key start = Key.MIN;
    for (Key end : ends) {
      tablets.add(
          new Tablet(tablets.size(), new KeyRange(start, end), List.of(), commit, NO_HORIZON));
      start = end;
    }
    return new Tablets(tablets);
  }

  private static Key splitKey(TableSchema schema, KeyCodec codec, List<Object> values) {
    if (values.isEmpty() || values.size() > codec.partCount()) {
      throw SqlError.INVALID_SQL.with("A split point of %s has %d values, and its key has %d parts."
          .formatted(schema.name(), values.size(), codec.partCount()));
    }
    ByteWriter key = new ByteWriter(32);
    for (int part = 0; part < values.size(); part++) {
      codec.putValue(
          part, schema.key().get(part).column().assign(schema.name(), values.get(part)), key);
    }
    return Key.wrap(key.toArray());
  }

  public Table require(TableName name) {
    return find(name, ReadView.UNBOUNDED).orElseThrow(() -> SchemaRules.unknownTable(name));
  }

  public void alter(TableName name, UnaryOperator<TableSchema> change, long commit) {
    Table table = require(name);
    TableSchema next = change.apply(table.definition().current());
    if (next.version() != table.definition().current().version()) {
      save(table, table.definition().with(new Definition.Version(next, commit)), new Edits());
    }
  }

  /** The table's past stays readable for its HISTORY. */
  public void drop(Ddl.DropTable ddl, Stamp stamp) {
    if (ddl.ifExists() && find(ddl.table(), ReadView.UNBOUNDED).isEmpty()) {
      return;
    }
    Table table = require(ddl.table());
    long timestamp = Math.max(stamp.timestamp(), table.definition().current().timestamp());
    save(
        table,
        table.definition().with(new Definition.Drop(timestamp, stamp.commit(), false)),
        new Edits());
  }

  /** Writes the edits, which empty a dropped table, together with a note that they did. */
  public void markPurged(Table table, Edits edits) {
    Definition.Drop drop = requireNonNull(table.definition().drop());
    save(
        table,
        table.definition().with(new Definition.Drop(drop.timestamp(), drop.commit(), true)),
        edits);
  }

  public static void putManifest(Table table, Tablet tablet, Edits edits) {
    edits.put(EntryKind.TABLET.key(table.id(), tablet.id()), tablet.manifest());
  }

  public static void deleteManifest(Table table, Tablet tablet, Edits edits) {
    edits.delete(EntryKind.TABLET.key(table.id(), tablet.id()));
  }

  /** The definition differs from the stored one only in its last step. */
  private void save(Table table, Definition definition, Edits edits) {
    Definition.Drop drop = definition.drop();
    if (drop == null) {
      edits.put(
          EntryKind.SCHEMA.key(table.id(), definition.current().version()),
          definition.versions().get(definition.versions().size() - 1).toBytes());
    } else {
      edits.put(EntryKind.DROP.key(table.id()), drop.toBytes());
    }
    entries.write(edits, true);
    table.setDefinition(definition);
  }
}
