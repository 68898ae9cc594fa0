package io.bennu.api.catalog;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A secondary index, or a UNIQUE constraint. Its entries are the rows of a hidden table, which
 * scans may read and only the store writes. It has that table's id, version and name.
 *
 * <pre>
 * key     the tenant, if the table is multi-tenant; the declared parts; the rest of the table's key
 * others  the INCLUDE columns
 * </pre>
 *
 * In a unique index the rest of the table's key is among the other columns, so that equal entries
 * have one key. If a declared part may be NULL, the key ends with copies of those columns, which
 * are NULL unless a declared part is.
 *
 * @param tenant a tenant's index holds that tenant's rows only
 * @param tableId the table's {@link TableSchema#originId}
 * @param viewId the {@link TableView} that it was made on, or {@link #NO_VIEW}
 * @param expressions what each of the storage's columns holds, in their order, which has the key
 *     first
 * @param firstPart the place of the first declared part: 1 behind a tenant, else 0
 * @param filter the rows that have an entry; it includes the view's filters, but its text is the
 *     index's own WHERE clause, or empty
 */
public record Index(
    String tenant,
    long tableId,
    long viewId,
    TableSchema storage,
    List<RowExpression> expressions,
    int firstPart,
    int partCount,
    @Nullable RowExpression filter,
    boolean unique,
    Type type,
    State state)
    implements CatalogObject {
  public static final long NO_VIEW = 0;

  /** How it was declared. All are stored alike. */
  public enum Type {
    GLOBAL,
    UNCOVERED,
    LOCAL
  }

  /** Whether it is kept up and read. */
  public enum State {
    /** Kept up, and still being filled. No session sees it. */
    BUILDING,
    ACTIVE,
    /** Kept up, but not read. */
    UNUSABLE,
    /** Neither kept up nor read, until it is rebuilt. */
    DISABLED
  }

  @Override
  public long id() {
    return storage.id();
  }

  @Override
  public int version() {
    return storage.version();
  }

  @Override
  public TableName name() {
    return storage.name();
  }

  @Override
  public Kind kind() {
    return Kind.INDEX;
  }

  /** The ids of the table's columns that it holds or its filter reads. They may repeat. */
  public Stream<Integer> columnIds() {
    return Stream.concat(expressions.stream(), Stream.ofNullable(filter))
        .flatMap(expression -> expression.columnIds().stream());
  }

  /** The expressions that CREATE INDEX listed. */
  public List<RowExpression> parts() {
    return expressions.subList(firstPart, firstPart + partCount);
  }

  /** The same index, kept in another table or in another version of its table. */
  public Index with(TableSchema otherStorage, State otherState) {
    return new Index(
        tenant,
        tableId,
        viewId,
        otherStorage,
        expressions,
        firstPart,
        partCount,
        filter,
        unique,
        type,
        otherState);
  }

  /** The same index, on the table of another origin. */
  public Index onTable(long originId) {
    return new Index(
        tenant,
        originId,
        viewId,
        storage,
        expressions,
        firstPart,
        partCount,
        filter,
        unique,
        type,
        state);
  }

  public Index withExpressions(List<RowExpression> others, @Nullable RowExpression otherFilter) {
    return new Index(
        tenant,
        tableId,
        viewId,
        storage,
        others,
        firstPart,
        partCount,
        otherFilter,
        unique,
        type,
        state);
  }

  /** The same index, with each of its expressions and its filter mapped. */
  public Index mapExpressions(UnaryOperator<RowExpression> mapper) {
    return withExpressions(
        expressions.stream().map(mapper).toList(), filter == null ? null : mapper.apply(filter));
  }
}
