package io.bennu.planner.describe;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.CatalogObject.Kind;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.JavaFunction;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.TableName;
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
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one session sees of the catalog under the names that a search matches. Each list is ordered
 * by name.
 */
public final class Listing {
  /** A search for indexes visits each table that matches, so past this, listing all is quicker. */
  private static final int MANY_TABLES = 1000;

  private final PlanningContext context;
  private final NameSearch search;
  private final Predicate<TableName> wanted;
  private final CatalogReader matched;

  /** For the owner of an index that is asked for by its own name. */
  private final CatalogReader whole;

  /**
   * The kinds of thing that have columns, in the order of the names that JDBC's metadata gives
   * them.
   */
  public enum TableType {
    CDC,
    INDEX,
    SYSTEM_TABLE,
    TABLE,
    VIEW;

    @Override
    public String toString() {
      return this == SYSTEM_TABLE ? "SYSTEM TABLE" : name();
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

  public Listing(PlanningContext context, NameSearch search) {
    this.context = context;
    this.search = search;
    this.wanted = search.matcher();
    this.matched = new CatalogReader(context, search);
    this.whole =
        search.equals(NameSearch.ALL) ? matched : new CatalogReader(context, NameSearch.ALL);
  }

  /** For the rows of a plan, which gets none if it will not be run. */
  static Listing forPlan(PlanningContext context, NameSearch search) {
    return new Listing(context, context.willRun() ? search : NameSearch.NONE);
  }

  /** This listing and then, for a session without a tenant, one of each tenant's own objects. */
  Stream<Listing> withTenants() {
    return search.equals(NameSearch.NONE)
        ? Stream.of(this)
        : Stream.concat(
            Stream.of(this),
            TenantContext.ofEachTenant(context).stream()
                .map(tenant -> new Listing(tenant, search)));
  }

  public Stream<Entry> entries(TableType type) {
    return switch (type) {
      case TABLE -> tables(type);
      case CDC ->
        objects(Kind.VIEW, ChangeCapture.class)
            .map(capture -> new Entry(type, viewOrShell(capture), capture));
      case VIEW ->
        Stream.concat(
                tables(type),
                matched.objects(Kind.VIEW).stream()
                    .filter(view -> !(view instanceof ChangeCapture))
                    .map(view -> new Entry(type, viewOrShell(view), view)))
            .sorted(Comparator.comparing(Entry::name));
      case INDEX ->
        indexesByOwnName().map(on -> new Entry(type, IndexColumns.relation(on), on.index));
      case SYSTEM_TABLE ->
        Arrays.stream(SystemTable.values())
            .filter(table -> wanted.test(table.tableName()))
            .map(table -> new Entry(type, table.withoutRows(), null));
    };
  }

  /** A raw table that a view maps is listed as that view. */
  private Stream<Entry> tables(TableType type) {
    return matched.tables().stream()
        .filter(table -> MappedTables.isView(table) == (type == TableType.VIEW))
        .map(table -> new Entry(type, Relation.Stored.of(table), null));
  }

  public Stream<Entry> tablesAndViews() {
    return Stream.of(TableType.TABLE, TableType.VIEW, TableType.CDC)
        .flatMap(type -> entries(type))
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

  /** The indexes of the tables and views that match. */
  public Stream<IndexOn> indexes() {
    return objects(Kind.INDEX, Index.class).flatMap(index -> on(index, matched.ownerName(index)));
  }

  /** The indexes whose own names match. */
  Stream<IndexOn> indexesByOwnName() {
    CatalogReader reader = matched.tables().size() > MANY_TABLES ? whole : matched;
    return reader.objects(Kind.INDEX).stream()
        .map(Index.class::cast)
        .filter(index -> wanted.test(index.name()))
        .flatMap(index -> on(index, matched.ownerName(index).or(() -> whole.ownerName(index))));
  }

  private Stream<IndexOn> on(Index index, Optional<TableName> owner) {
    return owner
        .filter(name -> index.state() != Index.State.BUILDING)
        .flatMap(this::stored)
        .map(relation -> new IndexOn(index, relation))
        .stream();
  }

  /** The index of this name, whether or not it matches. */
  Optional<IndexOn> index(TableName name) {
    return context.object(Kind.INDEX, name).isEmpty()
        ? Optional.empty()
        : new Listing(context, NameSearch.exactly(name)).indexesByOwnName().findFirst();
  }

  /** Empty if it is gone, or cannot be read by this session. */
  Optional<Relation.Stored> stored(TableName name) {
    return matched
        .table(name)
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

  /** Those that CREATE SCHEMA made, and those that hold anything. For a search of all names. */
  public Stream<String> schemas() {
    return schemasOrNone().filter(schema -> !schema.isEmpty());
  }

  /** The same, after the empty name if anything has no schema. */
  public Stream<String> schemasOrNone() {
    Stream<String> made =
        matched.objects(Kind.SCHEMA).stream().map(schema -> schema.name().name());
    Stream<String> ofTables =
        matched.tables().stream().map(table -> table.name().schema());
    Stream<String> ofObjects = Stream.of(Kind.VIEW, Kind.SEQUENCE, Kind.FUNCTION)
        .flatMap(kind -> matched.objects(kind).stream())
        .map(object -> object.name().schema());
    return Stream.of(made, ofTables, ofObjects)
        .flatMap(Function.identity())
        .distinct()
        .sorted();
  }

  private <T> Stream<T> objects(Kind kind, Class<T> type) {
    return matched.objects(kind).stream().filter(type::isInstance).map(type::cast);
  }
}
