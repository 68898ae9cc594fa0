package io.bennu.planner;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement ready to run. It is immutable, may be shared between sessions and threads, and holds
 * nothing that depends on the time of planning.
 *
 * <p>{@link Expr.Parameter} {@code i} is the statement's {@code i}th question mark. One more
 * follows them, which the caller must fill with the {@link Instant} at which the statement starts,
 * and after that come the values of the {@link #derivedParameters}.
 */
public sealed interface PlannedStatement {
  /** The type that each question mark is expected to have. */
  List<DataType> parameterTypes();

  /** In the order in which they must be worked out. */
  List<DerivedParameter> derivedParameters();

  <R> R accept(Visitor<R> visitor);

  /** One method for each kind of statement. */
  interface Visitor<R> {
    R query(Query query);

    R modify(Modify modify);

    R define(Define define);

    R explain(Explain explain);
  }

  /** A SELECT. */
  record Query(
      Plan plan,
      List<ResultColumn> columns,
      List<DataType> parameterTypes,
      List<DerivedParameter> derivedParameters)
      implements PlannedStatement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.query(this);
    }
  }

  /** The statements that write rows. */
  enum Verb {
    UPSERT,
    INSERT,
    UPDATE,
    DELETE
  }

  /**
   * Writes each row of the source, converting its values by {@link Column#assign}.
   *
   * @param columns the key columns in key order (a default or NULL stands for one left out), then
   *     the others that are set. An UPDATE sets no key column, and a DELETE has nothing else.
   * @param source one column for each of those, of any type. For VALUES it is a {@link Plan.Rows}
   *     whose expressions the caller evaluates one by one and assigns, ignoring its types; a bare
   *     question mark there is a bare parameter.
   */
  record Modify(
      Verb verb,
      TableSchema table,
      List<Column> columns,
      Plan source,
      List<DataType> parameterTypes,
      List<DerivedParameter> derivedParameters)
      implements PlannedStatement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.modify(this);
    }
  }

  /**
   * DDL or maintenance. Not to be cached.
   *
   * @param ddl run in order
   * @param fill for CREATE TABLE AS, the text of the INSERT that is planned and run afterwards. If
   *     that fails, the table of the first DDL is dropped.
   * @param parameterTypes those of the fill
   */
  record Define(List<Ddl> ddl, @Nullable String fill, List<DataType> parameterTypes)
      implements PlannedStatement {
    public Define(Ddl ddl) {
      this(List.of(ddl), null, List.of());
    }

    @Override
    public List<DerivedParameter> derivedParameters() {
      return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.define(this);
    }
  }

  /** EXPLAIN of a query or a write. Not to be cached. */
  record Explain(PlannedStatement statement) implements PlannedStatement {
    @Override
    public List<DataType> parameterTypes() {
      return statement.parameterTypes();
    }

    @Override
    public List<DerivedParameter> derivedParameters() {
      return statement.derivedParameters();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.explain(this);
    }
  }
}
