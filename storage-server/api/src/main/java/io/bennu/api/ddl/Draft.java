package io.bennu.api.ddl;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog as one session sees it, with the changes of its statement so far laid over it. */
final class Draft {
  private final CatalogState state;
  private final String tenant;
  private long lastId;

  /** These three are by origin id. A truncated table is both dropped and created. */
  private final Map<Long, TableSchema> changed = new LinkedHashMap<>();

  private final Map<Long, CatalogEdit.NewTable> created = new HashMap<>();
  private final Map<Long, TableSchema> dropped = new LinkedHashMap<>();

  private final Map<Long, CatalogObject> stored = new LinkedHashMap<>();
  private final Map<Long, CatalogObject> removed = new LinkedHashMap<>();
  private final Map<String, ColumnClaim> claims = new LinkedHashMap<>();
  private final Set<Long> touched = new HashSet<>();
  private @Nullable Long toValidate;
  private CatalogEdit.@Nullable Revival revival;

  Draft(CatalogState state, String tenant, long lastId) {
    this.state = state;
    this.tenant = tenant;
    this.lastId = lastId;
  }

  /** The catalog without the statement's changes. */
  CatalogState before() {
    return state;
  }

  String tenant() {
    return tenant;
  }

  long newId() {
    return ++lastId;
  }

  TableSchema table(long originId) {
    TableSchema schema = changed.get(originId);
    return schema != null ? schema : state.table(originId).orElseThrow(SchemaRules::staleObject);
  }

  boolean isDropped(long originId) {
    return dropped.containsKey(originId) && !created.containsKey(originId) && revival == null;
  }

  void create(TableSchema schema, List<List<Object>> splitPoints, boolean keepSplits) {
    created.put(schema.originId(), new CatalogEdit.NewTable(schema, splitPoints, keepSplits));
    alter(schema);
  }

  /** Gives the table its next version, even if nothing else differs. */
  void alter(TableSchema schema) {
    RowTimestamps.requireAllowed(schema);
    changed.put(schema.originId(), schema);
    touched.add(schema.originId());
  }

  /** Gives a dropped table, which had that origin, its next version. */
  void revive(TableSchema schema, long formerOriginId, Map<Long, Long> copiedCounters) {
    revival = new CatalogEdit.Revival(schema.id(), copiedCounters);
    touched.add(formerOriginId);
    alter(schema);
  }

  void drop(TableSchema schema) {
    dropped.put(schema.originId(), schema);
    changed.remove(schema.originId());
    touched.add(schema.originId());
  }

  /** Notes that the table's rows must satisfy its next version. */
  void validate(long originId) {
    toValidate = created.containsKey(originId) ? null : originId;
  }

  /** An object that the session sees, and that the statement has not removed. */
  Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    return stored.values().stream()
        .filter(object -> object.kind() == kind && object.name().equals(name))
        .findFirst()
        .or(() -> state.objects().find(tenant, kind, name).map(object -> object(object.id())));
  }

  @Nullable
  CatalogObject object(long id) {
    CatalogObject object = stored.get(id);
    return object != null || removed.containsKey(id) ? object : state.objects().get(id);
  }

  /** The objects, of any tenant, that had this reference before the statement and still exist. */
  Stream<CatalogObject> follow(Reference reference) {
    return state.objects().follow(reference).stream()
        .map(object -> object(object.id()))
        .filter(Objects::nonNull);
  }

  <T extends CatalogObject> List<T> follow(Reference reference, Class<T> type) {
    return follow(reference).filter(type::isInstance).map(type::cast).toList();
  }

  Collection<CatalogObject> storedObjects() {
    return stored.values();
  }

  /** The table views that the statement changes or removes, as they were before it. */
  List<TableView> formerViews() {
    return Stream.concat(stored.keySet().stream(), removed.keySet().stream())
        .map(id -> state.objects().get(id))
        .filter(TableView.class::isInstance)
        .map(TableView.class::cast)
        .toList();
  }

  /** The version to give an object that changes, however often it does in the statement. */
  int nextVersion(long id) {
    CatalogObject old = state.objects().get(id);
    return old == null ? 1 : old.version() + 1;
  }

  void put(CatalogObject object) {
    stored.put(object.id(), object);
    touch(object);
  }

  void remove(CatalogObject object) {
    stored.remove(object.id());
    removed.put(object.id(), requireNonNull(state.objects().get(object.id())));
    touch(object);
  }

  private void touch(CatalogObject object) {
    if (object instanceof TableView view) {
      touched.add(view.tableId());
    } else if (object instanceof Index index) {
      touched.add(index.tableId());
    }
  }

  @Nullable
  ColumnClaim claim(long tableId, String rows) {
    ColumnClaim claim = claims.get(rows);
    return claim != null ? claim : state.objects().claims(tableId).get(rows);
  }

  void put(ColumnClaim claim) {
    claims.put(claim.rows(), claim);
  }

  CatalogEdit finish() {
    List<CatalogEdit.NewTable> newTables = new ArrayList<>();
    Map<Long, TableSchema> altered = new LinkedHashMap<>();
    changed.forEach((originId, schema) -> {
      CatalogEdit.NewTable table = created.get(originId);
      if (table == null) {
        altered.put(
            originId, new SchemaBuilder(schema).version(schema.version() + 1).build());
      } else {
        newTables.add(new CatalogEdit.NewTable(schema, table.splitPoints(), table.keepSplits()));
      }
    });
    List<Index> toFill = stored.values().stream()
        .filter(object -> object instanceof Index && state.objects().get(object.id()) == null)
        .map(Index.class::cast)
        .filter(index -> !created.containsKey(index.tableId()))
        .toList();
    return new CatalogEdit(
        newTables,
        List.copyOf(altered.values()),
        List.copyOf(dropped.values()),
        List.copyOf(stored.values()),
        List.copyOf(removed.values()),
        List.copyOf(claims.values()),
        toFill,
        toValidate == null ? null : altered.get(toValidate),
        revival,
        touched,
        lastId);
  }
}
