package io.bennu.planner;

import io.bennu.api.Change;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Moment;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.SessionCommand;
import io.bennu.planner.schema.Relation;
import io.bennu.planner.write.OnDuplicate;
import io.bennu.planner.write.Returning;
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

  /**
   * A SELECT.
   *
   * @param plan has the columns, and then the keys of what it locks
   * @param locks one for each table of FOR UPDATE
   */
  record Query(
      Plan plan,
      List<ResultColumn> columns,
      List<Lock> locks,
      List<DataType> parameterTypes,
      List<DerivedParameter> derivedParameters)
      implements PlannedStatement {
    /** One that locks nothing. */
    public Query(
        Plan plan,
        List<ResultColumn> columns,
        List<DataType> parameterTypes,
        List<DerivedParameter> derivedParameters) {
      this(plan, columns, List.of(), parameterTypes, derivedParameters);
    }
  }

  /** Where a query's rows hold the keys of a table that it locks. */
  record Lock(Relation.Stored table, Change.Action action) {}

  /** The statements that write rows. */
  enum Verb {
    UPSERT,
    INSERT,
    ON_DUPLICATE_KEY,
    UPDATE,
    DELETE,
    MERGE;

    public String words() {
      return name().replace('_', ' ');
    }
  }

  /**
   * Takes each row of the source through the actions. Its update count is the number of those rows,
   * less any that {@code onDuplicate} leaves unwritten.
   *
   * @param alias the name that qualifies the target's columns
   * @param listed whether the source is VALUES: a {@link Plan.Rows} whose expressions the caller
   *     evaluates one by one and assigns, ignoring its types. A bare question mark there is a bare
   *     parameter, and none is derived.
   * @param actions those that take the same rows are neighbours. Inserts take effect last.
   * @param onDuplicate if given, the one action is only for the keys that do not exist
   */
  record Modify(
      Verb verb,
      Relation.Stored target,
      String alias,
      Plan source,
      boolean listed,
      List<Change.Action> actions,
      @Nullable OnDuplicate onDuplicate,
      @Nullable Returning returning,
      List<DataType> parameterTypes,
      List<DerivedParameter> derivedParameters)
      implements PlannedStatement {
    public TableSchema table() {
      return target.table();
    }
  }

  /**
   * A statement about the session itself. Only a cursor's query and a time have parameters.
   *
   * @param time the one that a transaction is to read as of
   */
  record Control(SessionCommand command, @Nullable Moment time, List<DataType> parameterTypes)
      implements PlannedStatement {
    @Override
    public List<DerivedParameter> derivedParameters() {
      return List.of();
    }
  }

  /**
   * DDL or maintenance. Not to be cached.
   *
   * @param ddl run in order
   * @param fill for CREATE TABLE AS, the text of the INSERT that is planned and run afterwards. If
   *     that fails, the table of the first DDL is dropped.
   * @param parameterTypes if there are any, there is nothing to run yet: the caller plans the text
   *     that {@code DdlParameters.inline} makes with their values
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
  }

  /** A request that gives no rows, such as GRANT. Not to be cached, as it may hold a password. */
  record Administer(AdminRequest request) implements PlannedStatement {
    @Override
    public List<DataType> parameterTypes() {
      return List.of();
    }

    @Override
    public List<DerivedParameter> derivedParameters() {
      return List.of();
    }
  }

  /** EXPLAIN of a query or a write. Not to be cached. */
  record Explain(PlannedStatement statement, boolean withRegions, boolean analyze)
      implements PlannedStatement {
    @Override
    public List<DataType> parameterTypes() {
      return statement.parameterTypes();
    }

    @Override
    public List<DerivedParameter> derivedParameters() {
      return statement.derivedParameters();
    }
  }
}
