package io.bennu.planner;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Moment;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.exec.Scalar;
import io.bennu.parser.Secrets;
import io.bennu.parser.SqlLimits;
import io.bennu.parser.SqlText;
import io.bennu.parser.Statement;
import io.bennu.parser.StatementParser;
import io.bennu.parser.StatementSize;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.expr.ClockTimes;
import io.bennu.planner.schema.DdlParameters;
import io.bennu.planner.schema.Definitions;
import io.bennu.planner.write.ChangePlanner;
import io.bennu.planner.write.InsertPlanner;
import io.bennu.planner.write.LockPlanner;
import io.bennu.planner.write.Planning;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** Turns the text of a statement into a {@link PlannedStatement}. */
public final class Planner {
  private Planner() {}

  /**
   * Plans one statement, which may end in a semicolon. Any number of threads may call it.
   *
   * @throws BennuException and nothing else, if the statement is not valid or not supported, or is
   *     past one of the {@link SqlLimits}
   */
  public static PlannedStatement plan(String sql, PlanningContext context) {
    WarmUp.await();
    return StatementSize.during(sql, () -> planNow(sql, context));
  }

  /** Loads what the planning of a common query needs. */
  public static void warmUp() {
    WarmUp.await();
  }

  static PlannedStatement planNow(String sql, PlanningContext context) {
    try {
      SqlText text = new SqlText(sql, context.phoenixMode());
      StatementParser parser = new StatementParser(text, context.defaultSchema());
      int count = parser.parameterCount();
      if (count > 0 && DdlParameters.areInlined(text)) {
        return new PlannedStatement.Define(
            List.of(), null, Collections.nCopies(count, DataType.VARCHAR));
      }
      Binder binder = new Binder(text, count, context);
      Statement statement =
          parser.parse(value -> Scalar.of(binder.constant(value)).evaluate(new Object[0]));
      Parameters parameters = new Parameters(count, context, parser.hints());
      return statement.accept(
          new Statements(text, new Planning(context, binder, parameters, count)));
    } catch (BennuException e) {
      throw Secrets.hide(e, sql);
    } catch (StackOverflowError e) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The statement is nested too deeply for this thread's stack. Simplify it, or split it up.");
    } catch (RuntimeException | AssertionError e) {
      throw SqlError.UNSUPPORTED.with(
          "This form of statement could not be planned. Try writing it another way, such as with "
              + "a join in place of a subquery.",
          e);
    }
  }

  /** The limit goes beneath the select list, where it makes a sort a top-n. */
  private static Plan first(long rows, Plan plan) {
    return plan instanceof Plan.Project project
        ? project.withInputs(List.of(first(rows, project.input())))
        : new Plan.Limit(plan, null, new Expr.Literal(rows, DataType.BIGINT));
  }

  private record Statements(SqlText text, Planning planning)
      implements Statement.Visitor<PlannedStatement> {
    @Override
    public PlannedStatement query(Statement.Query query) {
      Binder.Bound bound = planning.binder().result(query.query());
      long maxRows = planning.context().maxRows();
      Plan plan = planning.finish(maxRows == 0 ? bound.plan() : first(maxRows, bound.plan()));
      Parameters parameters = planning.parameters();
      return new PlannedStatement.Query(
          plan, ResultColumns.of(bound), parameters.types(), parameters.derived());
    }

    @Override
    public PlannedStatement lock(Statement.Lock lock) {
      return new LockPlanner(lock, planning).plan();
    }

    @Override
    public PlannedStatement insert(Statement.Insert insert) {
      return new InsertPlanner(insert, planning).plan();
    }

    @Override
    public PlannedStatement change(Statement.Change change) {
      return new ChangePlanner(change.target(), planning).plan(change);
    }

    @Override
    public PlannedStatement merge(Statement.Merge merge) {
      return new ChangePlanner(merge.target(), planning).plan(merge);
    }

    @Override
    public PlannedStatement define(Statement.Define define) {
      return Definitions.plan(define.definition(), text, planning.context());
    }

    @Override
    public PlannedStatement control(Statement.Control control) {
      Statement query = control.query();
      SqlNode asOf = control.command().characteristics().asOf();
      Moment time = asOf == null ? null : moment(asOf);
      return new PlannedStatement.Control(
          control.command(),
          time,
          query == null ? planning.parameters().types() : query.accept(this).parameterTypes());
    }

    private Moment moment(SqlNode written) {
      String clause = "AS OF" + text.at(written);
      Expr value = planning
          .binder()
          .values(List.of(written))
          .orElseThrow(() -> SqlError.UNSUPPORTED.with(
              clause + " cannot hold a subquery. Work the time out first, and bind it to a ?."))
          .get(0);
      Moment time = ClockTimes.moment(value, clause, planning.context());
      planning.parameters().note(time.value());
      return time;
    }

    @Override
    public PlannedStatement explain(Statement.Explain explain) {
      return new PlannedStatement.Explain(
          explain.statement().accept(this), explain.withRegions(), explain.analyze());
    }
  }
}
