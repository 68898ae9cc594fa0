package io.bennu.api.catalog;

import java.util.List;

/**
 * A read-only view of any query, which is planned wherever the view is used.
 *
 * @param defaultSchema the schema of the query's unqualified names
 */
public record QueryView(
    long id,
    int version,
    String tenant,
    TableName name,
    String sql,
    String defaultSchema,
    List<String> columnNames,
    List<Dependency> dependencies)
    implements CatalogObject {
  /** The hidden key of the table that stands for a view whose query the store runs. */
  public static final String RESULT_KEY = "$RESULT_ROW";

  /**
   * What the query names, which therefore cannot be dropped or renamed.
   *
   * @param id an object's id, or a table's {@link TableSchema#originId}
   * @param columnIds the columns that it uses, if this is a table or a {@link TableView}
   */
  public record Dependency(long id, List<Integer> columnIds) {}

  /** Whether it is such a table, and so has its view's id. */
  public static boolean isResult(TableSchema table) {
    Column key = table.key().size() == 1 ? table.key().get(0).column() : null;
    return key != null && key.hidden() && key.name().equals(RESULT_KEY);
  }

  @Override
  public Kind kind() {
    return Kind.VIEW;
  }
}
