package io.bennu.planner.describe;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.CatalogObject.Kind;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.JavaFunction;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Plan;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.schema.QueryViews;
import io.bennu.planner.schema.Relation;
import io.bennu.planner.schema.Relations;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that one session sees of the catalog. Each list is ordered by name. */
public final class Listing {
  private final PlanningContext context;
  private final Map<Long, TableName> namesById = new HashMap<>();
  private final Map<TableName, TableSchema> tablesByName = new HashMap<>();

  /** The kinds of thing that have columns, with the names that JDBC's metadata gives them. */
  public enum TableType {
    CDC,
    INDEX,
    SYSTEM_TABLE,
    TABLE,
    VIEW;

    @Override
    public String toString() {
      return name().replace('_', ' ');
    }
  }

  /**
   * Something that a query can read.
   *
   * @param relation without rows if it is a system table
   * @param object the view or the index
   */
  public record Entry(
      TableType type, Relation relation, @Nullable CatalogObject object) {
    public TableName name() {
      return relation.name();
    }
  }

  /** An index, and the table or view that it was made on. */
  public record IndexOn(Index index, Relation.Stored owner) {}

  public Listing(PlanningContext context) {
    this.context = context;
  }

  /** This listing and then, for a session without a tenant, one of each tenant's own objects. */
  Stream<Listing> withTenants() {
    return Stream.concat(
        Stream.of(this), TenantContext.ofEachTenant(context).stream().map(Listing::new));
  }

  /** Only the views whose names pass the test are bound. */
  public Stream<Entry> entries(TableType type, Predicate<TableName> wanted) {
    return switch (type) {
      case TABLE -> tables(type, wanted);
      case CDC ->
        objects(Kind.VIEW, ChangeCapture.class)
            .filter(capture -> wanted.test(capture.name()))
            .map(capture -> new Entry(type, viewOrShell(capture), capture));
      case VIEW ->
        Stream.concat(
                tables(type, wanted),
                context.objects(Kind.VIEW).stream()
                    .filter(view -> !(view instanceof ChangeCapture) && wanted.test(view.name()))
                    .map(view -> new Entry(type, viewOrShell(view), view)))
            .sorted(Comparator.comparing(Entry::name));
      case INDEX ->
        indexes(wanted, owner -> true)
            .map(on -> new Entry(type, IndexColumns.relation(on), on.index));
      case SYSTEM_TABLE ->
        Arrays.stream(SystemTable.values())
            .filter(table -> wanted.test(table.tableName()))
            .map(table -> new Entry(type, table.withoutRows(), null));
    };
  }

  /** A raw table that a view maps is listed as that view. */
  private Stream<Entry> tables(TableType type, Predicate<TableName> wanted) {
    return context.tables().stream()
        .filter(table -> MappedTables.isView(table) == (type == TableType.VIEW))
        .filter(table -> wanted.test(table.name()))
        .map(table -> new Entry(type, Relation.Stored.of(table), null));
  }

  public Stream<Entry> tablesAndViews(Predicate<TableName> wanted) {
    return Stream.of(TableType.TABLE, TableType.VIEW, TableType.CDC)
        .flatMap(type -> entries(type, wanted))
        .sorted(Comparator.comparing(Entry::name));
  }

  /** A view that this session cannot read, for want of a Java class say, shows no columns. */
  private Relation viewOrShell(CatalogObject view) {
    try {
      return Relations.describe(view, context);
    } catch (BennuException e) {
      if (!isAboutTheView(e.error())) {
        throw e;
      }
      return Relation.Computed.of(view.name(), List.of(), new Plan.Rows(List.of(), List.of()), 1);
    }
  }

  private static boolean isAboutTheView(SqlError error) {
    return error.sqlState().startsWith("42") || error == SqlError.FUNCTION_FAILED;
  }

  /** The indexes of the tables and views whose names pass the test. */
  public Stream<IndexOn> indexes(Predicate<TableName> owner) {
    return indexes(name -> true, owner);
  }

  private Stream<IndexOn> indexes(Predicate<TableName> own, Predicate<TableName> owner) {
    return objects(Kind.INDEX, Index.class)
        .filter(index -> index.state() != Index.State.BUILDING && own.test(index.name()))
        .flatMap(index -> ownerName(index)
            .filter(owner)
            .flatMap(this::stored)
            .map(relation -> new IndexOn(index, relation))
            .stream());
  }

  Optional<IndexOn> index(TableName name) {
    return context.object(Kind.INDEX, name).isEmpty()
        ? Optional.empty()
        : indexes(name::equals, owner -> true).findFirst();
  }

  private Optional<TableName> ownerName(Index index) {
    if (namesById.isEmpty()) {
      for (TableSchema table : context.tables()) {
        namesById.put(table.originId(), table.name());
        tablesByName.put(table.name(), table);
      }
      objects(Kind.VIEW, TableView.class).forEach(view -> namesById.put(view.id(), view.name()));
    }
    return Optional.ofNullable(
        namesById.get(index.viewId() == Index.NO_VIEW ? index.tableId() : index.viewId()));
  }

  /** Empty if it is gone, or cannot be read by this session. */
  Optional<Relation.Stored> stored(TableName name) {
    return Optional.ofNullable(tablesByName.get(name))
        .or(() -> context.tableToRead(name))
        .map(Relation.Stored::of)
        .or(() -> context
            .object(Kind.VIEW, name)
            .map(this::viewOrShell)
            .filter(Relation.Stored.class::isInstance)
            .map(Relation.Stored.class::cast));
  }

  String currentSql(QueryView view) {
    return QueryViews.currentSql(view, context);
  }

  public Stream<Sequence> sequences() {
    return objects(Kind.SEQUENCE, Sequence.class);
  }

  public Stream<JavaFunction> functions() {
    return objects(Kind.FUNCTION, JavaFunction.class);
  }

  /** Those that CREATE SCHEMA made, and those that hold anything. */
  public Stream<String> schemas() {
    return schemasOrNone().filter(schema -> !schema.isEmpty());
  }

  /** The same, after the empty name if anything has no schema. */
  public Stream<String> schemasOrNone() {
    Stream<String> made =
        context.objects(Kind.SCHEMA).stream().map(schema -> schema.name().name());
    Stream<String> ofTables =
        context.tables().stream().map(table -> table.name().schema());
    Stream<String> ofObjects = Stream.of(Kind.VIEW, Kind.SEQUENCE, Kind.FUNCTION)
        .flatMap(kind -> context.objects(kind).stream())
        .map(object -> object.name().schema());
    return Stream.of(made, ofTables, ofObjects)
        .flatMap(Function.identity())
        .distinct()
        .sorted();
  }

  private <T> Stream<T> objects(Kind kind, Class<T> type) {
    // A tenant's object comes after the global one that it hides.
    Map<TableName, CatalogObject> shown = new LinkedHashMap<>();
    context.objects(kind).forEach(object -> shown.put(object.name(), object));
    return shown.values().stream().filter(type::isInstance).map(type::cast);
  }
}
