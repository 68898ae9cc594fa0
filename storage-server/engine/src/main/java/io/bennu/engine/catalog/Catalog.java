package io.bennu.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.access.Accounts;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.ddl.Belongings;
import io.bennu.api.ddl.CatalogState;
import io.bennu.api.ddl.DroppedTable;
import io.bennu.api.ddl.ObjectDirectory;
import io.bennu.api.mapping.ForeignSource;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.shared.Cluster;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every table, the dropped ones too until they are {@link #forgetRemains forgotten}, and every
 * object. Any thread may read it. A look-up by id takes no lock; one by name holds the catalog's
 * monitor, and so sees each {@link CatalogChange} whole.
 */
public final class Catalog implements CatalogState {
  final Origin origin;
  private final KeyValueStore entries;
  private final Map<Long, Table> byId = new ConcurrentHashMap<>();
  private final TableNames names = new TableNames();
  private final ObjectDirectory objects = new ObjectDirectory();
  private final LateCommits lateCommits = new LateCommits();
  private final Counters counters;
  private final FormerNames formerNames;
  private final CatalogEntries.Progress opened;
  private final AtomicLong changes = new AtomicLong();
  private volatile Accounts accounts;
  private volatile @Nullable ForeignSource foreign;

  public Catalog(KeyValueStore entries, BlobStore blobs) {
    this(entries, blobs, null);
  }

  /** A cluster's starts empty, and is filled by a {@link CatalogFollower}. */
  public Catalog(KeyValueStore entries, BlobStore blobs, @Nullable Cluster cluster) {
    this.entries = entries;
    this.accounts = new Accounts(
        CatalogEntries.PRINCIPAL.readAll(entries), CatalogEntries.HOLDING.readAll(entries));
    this.origin = new Origin(entries);
    this.counters = new Counters(entries, cluster);
    this.formerNames = new FormerNames(entries);
    this.opened = progress();
    Map<Long, List<Tablet>> tablets = CatalogEntries.readTablets(entries, blobs);
    for (Definition definition : CatalogEntries.readDefinitions(entries)) {
      add(
          definition,
          new Tablets(requireNonNull(tablets.get(definition.current().id()))));
      if (definition.drop() == null) {
        Counters.of(definition.current()).forEach(counters::open);
      }
    }
    for (CatalogObject object : CatalogEntries.OBJECT.readAll(entries)) {
      add(object);
      Counters.of(object).forEach(counters::open);
    }
    CatalogEntries.CLAIM.readAll(entries).forEach(objects::put);
  }

  private CatalogEntries.Progress progress() {
    return CatalogEntries.PROGRESS.readAll(entries).stream()
        .findFirst()
        .orElse(new CatalogEntries.Progress(0, 0));
  }

  /** The greatest id that the stored entries have taken. */
  public long lastStoredId() {
    return progress().lastId();
  }

  void noteNames(Table table) {
    if (table.definition().isNamed()) {
      names.add(table);
    }
  }

  void forget(Table table) {
    if (table.definition().isNamed()) {
      names.remove(table);
    }
    byId.remove(table.id());
  }

  void add(Definition definition, Tablets tablets) {
    Table table = new Table(definition, tablets, this);
    byId.put(table.id(), table);
    Definition.Owner owner = definition.owner();
    if (owner != null) {
      get(owner.tableId()).adopt(owner.family(), table);
    } else if (definition.isNamed()) {
      names.add(table);
    }
  }

  void redefine(Definition next) {
    Table table = get(next.current().id());
    table.setDefinition(next);
    if (next.isNamed() && next.drop() == null) {
      names.redefine(table);
    }
  }

  void add(CatalogObject object) {
    objects.put(object);
    if (object instanceof Index index) {
      ofOrigin(index.tableId()).attach(index);
    }
  }

  /** Has writes no longer keep an index up. Needs the commit lock. */
  public void detach(Index index) {
    ofOrigin(index.tableId()).detach(index);
  }

  KeyValueStore entries() {
    return entries;
  }

  /** Today's users, roles and grants. Takes no lock. */
  @Override
  public Accounts accounts() {
    return accounts;
  }

  void setAccounts(Accounts next) {
    accounts = next;
  }

  @Override
  public @Nullable ForeignSource foreign() {
    return foreign;
  }

  /** Before any session starts. */
  public void setForeign(ForeignSource source) {
    foreign = source;
  }

  /** Grows after each change. */
  public long changes() {
    return changes.get();
  }

  void noteChanged() {
    changes.incrementAndGet();
  }

  public Counters counters() {
    return counters;
  }

  public LateCommits lateCommits() {
    return lateCommits;
  }

  public Collection<Table> all() {
    return byId.values();
  }

  /** The greatest id that was taken when the database opened. */
  public long lastIdAtOpening() {
    return opened.lastId();
  }

  /** The greatest commit number that the catalog or a manifest held when the database opened. */
  public long lastCommit() {
    return all().stream()
        .flatMap(table -> table.tablets().list().stream())
        .mapToLong(Tablet::flushedCommit)
        .reduce(opened.lastCommit(), Math::max);
  }

  public Table get(long id) {
    Table table = byId.get(id);
    if (table == null) {
      throw SchemaRules.staleObject();
    }
    return table;
  }

  public @Nullable Table lookUp(long id) {
    return byId.get(id);
  }

  /** Whether it may be a table that a copy is filling, whose ids lie below that of a draft. */
  public boolean mayBeUnlisted(long tableId) {
    List<Long> drafts = new ArrayList<>();
    entries.forEach(
        EntryKind.DRAFT.prefix(), (key, filler) -> drafts.add(EntryKind.number(key, 0)));
    return !has(tableId) && Lists.any(drafts, draft -> draft > tableId && !has(draft));
  }

  public boolean has(long tableId) {
    return byId.containsKey(tableId);
  }

  /** The newest table of this {@link TableSchema#originId}, which may have been dropped. */
  public synchronized Table ofOrigin(long originId) {
    Table table = names.newest(originId);
    if (table == null) {
      throw SchemaRules.staleObject();
    }
    return table;
  }

  /** The table that had the name at that time; failing that, the one that has it today. */
  public synchronized Optional<Table> find(TableName name, long before) {
    Optional<Table> found = names.find(name, before);
    // A purged table refuses the read itself.
    if (before != ReadView.UNBOUNDED
        && found
            .filter(table ->
                table.isPurged() || table.isForeign() || table.definition().isNamedAt(name, before))
            .isEmpty()) {
      formerNames.refuseAt(name, before);
    }
    return found;
  }

  public synchronized Optional<TableSchema> lastNamed(TableName name, long before) {
    return names.lastNamed(name, before);
  }

  public Table require(TableName name) {
    return find(name, ReadView.UNBOUNDED).orElseThrow(() -> SchemaRules.unknownTable(name));
  }

  public synchronized List<TableSchema> schemas(long before, NameSearch search) {
    return names.schemas(before, search);
  }

  /** As {@link Store#objects}, for a session of the tenant. */
  public synchronized List<CatalogObject> list(
      String tenant, CatalogObject.Kind kind, NameSearch search) {
    List<CatalogObject> named = objects.list(tenant, kind, search);
    if (kind != CatalogObject.Kind.INDEX || search.equals(NameSearch.ALL)) {
      return named;
    }
    Stream<Long> viewed = objects.list(tenant, CatalogObject.Kind.VIEW, search).stream()
        .flatMap(
            view -> view instanceof TableView shown ? Stream.of(shown.tableId()) : Stream.empty());
    Stream<CatalogObject> owned = Stream.concat(names.origins(search), viewed)
        .distinct()
        .map(this::ofOrigin)
        .flatMap(table -> Stream.concat(table.indexes().stream(), table.indexes(tenant).stream()))
        .flatMap(index -> Stream.ofNullable(objects.get(index.id())));
    return Stream.concat(named.stream(), owned)
        .distinct()
        .sorted(Comparator.comparing(CatalogObject::name))
        .toList();
  }

  /** Runs look-ups that must agree with each other, or that use {@link #objects} by name. */
  public synchronized <T> T reading(Supplier<T> lookUps) {
    return lookUps.get();
  }

  @Override
  public Optional<TableSchema> table(TableName name) {
    return find(name, ReadView.UNBOUNDED).map(table -> table.definition().current());
  }

  @Override
  public synchronized Optional<TableSchema> table(long originId) {
    return Optional.ofNullable(names.newest(originId))
        .map(Table::definition)
        .filter(definition -> definition.drop() == null)
        .map(Definition::current);
  }

  @Override
  public synchronized List<TableSchema> tablesIn(String schema) {
    return names.schemas(ReadView.UNBOUNDED, NameSearch.exactly(schema, null));
  }

  @Override
  public synchronized Optional<DroppedTable> lastDropped(TableName name) {
    Optional<DroppedTable> found = names.lastDropped(name, all());
    if (found.isEmpty()) {
      formerNames.refuseComeback(name);
    }
    return found;
  }

  @Override
  public ObjectDirectory objects() {
    return objects;
  }

  /** Refuses a read that was planned neither for today's schema nor for the one of its time. */
  public void requireCurrent(Table table, int plannedVersion, long before) {
    Definition definition = table.definition();
    if (definition.drop() == null && definition.current().version() == plannedVersion) {
      return;
    }
    TableSchema then = definition.asOf(before);
    if (then.version() != plannedVersion
        || Stream.of(then.name(), ofOrigin(then.originId()).name())
            .flatMap(name -> find(name, before).stream())
            .noneMatch(table::equals)) {
      throw table.stale();
    }
  }

  /** Writes the edits, which empty a dropped table, together with a note that they did. */
  public void markPurged(Table table, Edits edits) {
    Definition.Drop drop = requireNonNull(table.definition().drop());
    Belongings none = drop.belongings() == null ? null : new Belongings(List.of(), List.of());
    Definition purged =
        table.definition().with(new Definition.Drop(drop.timestamp(), drop.commit(), true, none));
    Set<Long> unused = identityIds(table).collect(Collectors.toCollection(HashSet::new));
    if (!unused.isEmpty()) {
      all().stream()
          .filter(other -> !other.equals(table))
          .flatMap(Catalog::identityIds)
          .forEach(unused::remove);
      unused.forEach(id -> edits.delete(EntryKind.COUNTER.key(id)));
    }
    CatalogEntries.putLastStep(purged, edits);
    entries.write(edits, true);
    table.setDefinition(purged);
  }

  /**
   * Removes the purged tables that no read needs, so that the catalog does not grow with each DROP
   * and TRUNCATE. A crash may undo it, which does no harm.
   */
  public synchronized void forgetRemains() {
    Collection<Table> remains = Remains.forgettable(byId, names::newest);
    if (!remains.isEmpty()) {
      entries.write(toForget(remains), false);
      remains.forEach(this::forget);
    }
  }

  /** Likewise in a cluster, whose entries cannot be written under the monitor. Needs DDL's lock. */
  public void forgetSharedRemains() {
    Edits edits = reading(() -> toForget(Remains.forgettable(byId, names::newest)));
    if (!edits.isEmpty()) {
      entries.write(edits, false);
    }
  }

  private Edits toForget(Collection<Table> remains) {
    Edits edits = new Edits();
    remains.forEach(table -> CatalogEntries.deleteTable(table, edits));
    formerNames.add(
        remains.stream().filter(table -> table.definition().isNamed()).toList(), edits);
    return edits;
  }

  /** The counters that a table has used, unless it can never use them again. */
  static Stream<Long> identityIds(Table table) {
    return table.isPurged()
        ? Stream.empty()
        : table.definition().versions().stream()
            .flatMap(version -> Counters.of(version.schema()))
            .map(Counters.Source::id);
  }

  public static void putManifest(Table table, Tablet tablet, Edits edits) {
    putManifest(table.id(), tablet, edits);
  }

  static void putManifest(long tableId, Tablet tablet, Edits edits) {
    edits.put(EntryKind.TABLET.key(tableId, tablet.id()), tablet.manifest());
  }

  public static void deleteManifest(Table table, Tablet tablet, Edits edits) {
    edits.delete(EntryKind.TABLET.key(table.id(), tablet.id()));
  }
}
