package io.bennu.planner.describe;

import io.bennu.api.admin.LiveView;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.ResultColumn;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The tables that describe users' objects and the running database. Their rows are worked out when
 * a query is planned.
 */
public enum SystemTable {
  CHECK_CONSTRAINTS(
      InformationSchema::checkConstraints,
      "CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME CHECK_CLAUSE TABLE_NAME"),
  COLUMNS(InformationSchema::columns, """
      TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_NAME ORDINAL_POSITION:int COLUMN_DEFAULT
      IS_NULLABLE DATA_TYPE CHARACTER_MAXIMUM_LENGTH:int NUMERIC_PRECISION:int
      NUMERIC_PRECISION_RADIX:int NUMERIC_SCALE:int DATETIME_PRECISION:int IS_IDENTITY
      IDENTITY_GENERATION IDENTITY_START:long IDENTITY_INCREMENT:long IDENTITY_MAXIMUM:long
      IDENTITY_MINIMUM:long IDENTITY_CYCLE IS_GENERATED COLUMN_FAMILY KEY_SEQ:short ASC_OR_DESC"""),
  COLUMN_FAMILIES(InformationSchema::families, """
      TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_FAMILY HISTORY VERSIONS:int
      KEEP_DELETED_CELLS:boolean TTL:long"""),
  INDEXES(InformationSchema::indexes, """
      INDEX_CATALOG INDEX_SCHEMA INDEX_NAME TABLE_CATALOG TABLE_SCHEMA TABLE_NAME INDEX_TYPE
      IS_UNIQUE INDEX_STATE FILTER_CONDITION INDEX_DEFINITION"""),
  INDEX_COLUMNS(
      InformationSchema::indexColumns,
      "TABLE_CATALOG TABLE_SCHEMA TABLE_NAME INDEX_NAME COLUMN_NAME ORDINAL_POSITION:int ASC_OR_DESC"),
  KEY_COLUMN_USAGE(InformationSchema::keyColumnUsage, """
      CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME TABLE_CATALOG TABLE_SCHEMA TABLE_NAME
      COLUMN_NAME ORDINAL_POSITION:int POSITION_IN_UNIQUE_CONSTRAINT:int"""),
  ROUTINES(InformationSchema::routines, """
      SPECIFIC_CATALOG SPECIFIC_SCHEMA SPECIFIC_NAME ROUTINE_CATALOG ROUTINE_SCHEMA ROUTINE_NAME
      ROUTINE_TYPE DATA_TYPE ROUTINE_BODY EXTERNAL_NAME EXTERNAL_LANGUAGE PARAMETER_TYPES"""),
  SCHEMATA(InformationSchema::schemata, "CATALOG_NAME SCHEMA_NAME SCHEMA_OWNER"),
  SEQUENCES(InformationSchema::sequences, """
      SEQUENCE_CATALOG SEQUENCE_SCHEMA SEQUENCE_NAME DATA_TYPE NUMERIC_PRECISION:int
      NUMERIC_PRECISION_RADIX:int NUMERIC_SCALE:int START_VALUE:long MINIMUM_VALUE:long
      MAXIMUM_VALUE:long INCREMENT:long CYCLE_OPTION"""),
  TABLES(InformationSchema::tables, """
      TABLE_CATALOG TABLE_SCHEMA TABLE_NAME TABLE_TYPE IS_INSERTABLE_INTO HISTORY VERSIONS:int
      KEEP_DELETED_CELLS:boolean TTL:long"""),
  TABLE_CONSTRAINTS(InformationSchema::tableConstraints, """
      CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME TABLE_CATALOG TABLE_SCHEMA TABLE_NAME
      CONSTRAINT_TYPE IS_DEFERRABLE INITIALLY_DEFERRED ENFORCED"""),
  VIEWS(InformationSchema::views, """
      TABLE_CATALOG TABLE_SCHEMA TABLE_NAME VIEW_DEFINITION CHECK_OPTION IS_UPDATABLE
      IS_INSERTABLE_INTO"""),
  CATALOG("SYSTEM", PhoenixCatalog::catalog, """
      TENANT_ID TABLE_SCHEM TABLE_NAME COLUMN_NAME COLUMN_FAMILY TABLE_SEQ_NUM:long TABLE_TYPE
      PK_NAME COLUMN_COUNT:int SALT_BUCKETS:int DATA_TABLE_NAME INDEX_STATE IMMUTABLE_ROWS:boolean
      VIEW_STATEMENT DEFAULT_COLUMN_FAMILY DISABLE_WAL:boolean MULTI_TENANT:boolean VIEW_TYPE:short
      LAST_DDL_TIMESTAMP:long INDEX_WHERE DATA_TYPE:int COLUMN_SIZE:int DECIMAL_DIGITS:int
      NULLABLE:int ORDINAL_POSITION:int SORT_ORDER:int ARRAY_SIZE:int KEY_SEQ:short LINK_TYPE:short
      TYPE_NAME REMARKS COLUMN_DEF IS_NULLABLE IS_AUTOINCREMENT INDEX_TYPE:short
      INDEX_DISABLE_TIMESTAMP:long STORE_NULLS:boolean IS_ROW_TIMESTAMP:boolean
      TRANSACTIONAL:boolean IS_NAMESPACE_MAPPED:boolean APPEND_ONLY_SCHEMA:boolean TTL:long"""),
  SEQUENCE("SYSTEM", PhoenixCatalog::sequences, """
      TENANT_ID SEQUENCE_SCHEMA SEQUENCE_NAME START_WITH:long CURRENT_VALUE:long INCREMENT_BY:long
      CACHE_SIZE:long MIN_VALUE:long MAX_VALUE:long CYCLE_FLAG:boolean LIMIT_REACHED_FLAG:boolean"""),
  QUERIES(LiveView.QUERIES),
  SESSIONS(LiveView.SESSIONS),
  SLOW_QUERIES(LiveView.SLOW_QUERIES),
  HEAT(LiveView.HEAT),
  HOT_SPOTS(LiveView.HOT_SPOTS),
  STORAGE(LiveView.STORAGE),
  TABLETS(LiveView.TABLETS);

  private final String schema;
  private final String columns;

  @SuppressWarnings("ImmutableEnumChecker") // None has state.
  private final BiFunction<PlanningContext, NameSearch, Stream<Row>> rows;

  SystemTable(Function<Listing, Stream<Row>> rows, String columns) {
    this("INFORMATION_SCHEMA", rows, columns);
  }

  SystemTable(String schema, Function<Listing, Stream<Row>> rows, String columns) {
    this.schema = schema;
    this.rows = (context, search) -> rows.apply(Listing.forPlan(context, search));
    this.columns = columns;
  }

  SystemTable(LiveView view) {
    this.schema = "SYSTEM";
    this.rows = (context, search) -> LiveRows.of(view, context, search);
    this.columns = view.columns();
  }

  public static Optional<SystemTable> named(TableName name) {
    return name.schema().equals("SYSTEM") || name.schema().equals("INFORMATION_SCHEMA")
        ? Arrays.stream(values())
            .filter(table -> table.tableName().equals(name))
            .findFirst()
        : Optional.empty();
  }

  TableName tableName() {
    return new TableName(schema, name());
  }

  /** It has at least the rows whose TABLE_NAME, and whose schema beside that, match. */
  public Relation.Computed read(PlanningContext context, NameSearch search) {
    return relation(rows.apply(context, columns.contains("TABLE_NAME") ? search : NameSearch.ALL));
  }

  /** The column that has the schema of its TABLE_NAME, or else an empty name. */
  public String schemaColumn() {
    return this == CATALOG ? "TABLE_SCHEM" : columns.contains("TABLE_SCHEMA") ? "TABLE_SCHEMA" : "";
  }

  public Relation.Computed withoutRows() {
    return relation(Stream.empty());
  }

  private Relation.Computed relation(Stream<Row> content) {
    Shape shape = Shape.of(columns);
    List<Column> shown = new ArrayList<>();
    for (ResultColumn column : shape.columns()) {
      shown.add(Relation.Computed.column(shown.size(), column.label(), column.type()));
    }
    return Relation.Computed.of(tableName(), List.copyOf(shown), shape.plan(content), 1);
  }
}
