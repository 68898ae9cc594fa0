package io.bennu.planner.describe;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.CatalogObject.Kind;
import io.bennu.api.catalog.NamePattern;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.parser.Definition;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.describe.Listing.TableType;
import io.bennu.planner.schema.Relation;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans SHOW, whose columns are Phoenix's. */
public final class Show {
  private static final Shape TABLES = Shape.of("""
      TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_NAME SELF_REFERENCING_COL_NAME
      REF_GENERATION INDEX_STATE IMMUTABLE_ROWS:boolean SALT_BUCKETS:int MULTI_TENANT:boolean
      VIEW_STATEMENT VIEW_TYPE INDEX_TYPE TRANSACTIONAL:boolean IS_NAMESPACE_MAPPED:boolean
      GUIDE_POSTS_WIDTH:long TRANSACTION_PROVIDER""");

  private static final Shape SCHEMAS = Shape.of("TABLE_SCHEM TABLE_CATALOG");
  private static final String STATEMENT = "CREATE STATEMENT";

  private Show() {}

  public static PlannedStatement plan(Definition.Show show, PlanningContext context) {

    String schema = show.schema();
    TableName name = new TableName(Objects.requireNonNullElse(schema, ""), show.name());

    return switch (show.what()) {
      case TABLES -> {
        Listing listing =
            Listing.forPlan(context, new NameSearch(NamePattern.only(schema), show.name()));
        yield query(
            TABLES,
            Arrays.stream(TableType.values())
                .filter(type -> type != TableType.SYSTEM_TABLE || schema != null)
                .flatMap(type -> listing.entries(type))
                .map(entry -> Descriptions.tableWithRetention(entry, listing)));
      }
      case SCHEMAS ->
        query(
            SCHEMAS,
            Listing.forPlan(context, NameSearch.ALL)
                .schemas()
                .filter(NamePattern.of(show.name()))
                .map(s -> new Row().set("TABLE_SCHEM", s)));
      case USERS -> query(AccountRows.USERS, AccountRows.principals(context, true));
      case ROLES -> query(AccountRows.ROLES, AccountRows.principals(context, false));
      case GRANTS -> query(AccountRows.GRANTS, AccountRows.grants(context, show.name()));
      case CREATE_RELATION ->
        statements(relation(name, context, new Listing(context, NameSearch.exactly(name))));
      case CREATE_SEQUENCE ->
        statements(List.of(CreateText.sequence((Sequence) context
            .object(Kind.SEQUENCE, name)
            .orElseThrow(() -> SqlError.UNKNOWN_SEQUENCE.with(
                "Sequence " + name + " does not exist. Check its name.")))));
    };
  }

  private static List<String> relation(TableName name, PlanningContext context, Listing listing) {
    if (SystemTable.named(name).isPresent()) {
      throw SqlError.INVALID_SQL.with(name + " is a system table, which no statement creates.");
    }
    CreateText text = new CreateText(listing);
    Optional<TableSchema> table = context.tableToRead(name);
    if (table.isPresent()) {
      if (table.get().options().raw() && table.get().mapping() == null) {
        throw SqlError.INVALID_SQL.with(
            "%s is a raw table, which only the cell API creates. Its families are in INFORMATION_SCHEMA.COLUMN_FAMILIES."
                .formatted(name));
      }
      return List.of(text.table(Relation.Stored.of(table.get())));
    }
    Optional<CatalogObject> view = context.object(Kind.VIEW, name);
    return view.map(text::view)
        .or(() -> listing.index(name).map(on -> List.of(CreateText.index(on))))
        .orElseThrow(() -> SchemaRules.unknownTable(name));
  }

  private static PlannedStatement statements(List<String> statements) {
    return query(
        Shape.ofText(STATEMENT), statements.stream().map(s -> new Row().set(STATEMENT, s)));
  }

  private static PlannedStatement query(Shape shape, Stream<Row> rows) {
    return new PlannedStatement.Query(shape.plan(rows), shape.columns(), List.of(), List.of());
  }
}
