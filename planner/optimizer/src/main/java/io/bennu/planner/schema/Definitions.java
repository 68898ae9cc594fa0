package io.bennu.planner.schema;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.JavaFunction;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.parser.Definition;
import io.bennu.parser.Fragment;
import io.bennu.parser.SqlText;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.describe.Show;
import io.bennu.planner.expr.ClockTimes;
import io.bennu.planner.function.JavaCalls;
import java.util.List;

/** Plans the statements about the catalog. */
public final class Definitions implements Definition.Visitor<PlannedStatement> {
  private final SqlText text;
  private final PlanningContext context;
  private final ElementPlanner elements;

  private Definitions(SqlText text, PlanningContext context) {
    this.text = text;
    this.context = context;
    this.elements = new ElementPlanner(context, new Binder(text, 0, context));
  }

  /**
   * Gives a query for SHOW, and otherwise a {@link PlannedStatement.Define}. The text has no
   * question marks: see {@link DdlParameters}.
   */
  public static PlannedStatement plan(
      Definition definition, SqlText text, PlanningContext context) {
    PlannedStatement planned = definition.accept(new Definitions(text, context));
    if (planned instanceof PlannedStatement.Define define) {
      for (Ddl ddl : define.ddl()) {
        Relations.requireNoSystemTable(nameAfter(ddl));
      }
    }
    return planned;
  }

  private static TableName nameAfter(Ddl ddl) {
    if (ddl instanceof Flashback.ToBeforeDrop flashback) {
      return requireNonNullElse(flashback.newName(), ddl.table());
    }
    return ddl instanceof AlterTable.Rename rename ? rename.newName() : ddl.table();
  }

  @Override
  public PlannedStatement ready(Definition.Ready ready) {
    if (ready.ddl() instanceof ObjectDdl.CreateFunction create) {
      JavaCalls.check(
          new JavaFunction(
              0,
              0,
              CatalogObject.GLOBAL,
              create.name(),
              create.parameters(),
              create.returns(),
              create.className(),
              create.methodName()),
          context);
    } else if (ready.ddl() instanceof ObjectDdl.Drop drop && drop.kind().canBeHidden()) {
      return new PlannedStatement.Define(ColumnDefaults.withDependents(drop, context));
    }
    return new PlannedStatement.Define(ready.ddl());
  }

  @Override
  public PlannedStatement administer(Definition.Administer administer) {
    return new PlannedStatement.Administer(administer.request());
  }

  @Override
  public PlannedStatement createTable(Definition.CreateTable create) {
    return new TablePlanner(elements, create).plan();
  }

  @Override
  public PlannedStatement createView(Definition.CreateView create) {
    return new PlannedStatement.Define(new ViewPlanner(elements, text, create).plan());
  }

  @Override
  public PlannedStatement createIndex(Definition.CreateIndex create) {
    RowBinder rows = elements.rows(Relations.toChange(context, create.table()), List.of());
    Fragment filter = create.filter();
    return new PlannedStatement.Define(new IndexDdl.Create(
        create.table(),
        create.name(),
        create.ifNotExists(),
        create.type(),
        create.unique(),
        create.parts().stream().map(part -> indexPart(part, rows)).toList(),
        create.include(),
        filter == null ? null : rows.condition(filter, "An index's WHERE")));
  }

  private static IndexDdl.Part indexPart(Definition.IndexPart part, RowBinder rows) {
    ExpressionDefinition value = rows.value(part.expression(), "The indexed expression");
    if (value.expr().scalar()) {
      throw SqlError.INVALID_SQL.with(
          "The indexed expression (" + value.sql() + ") reads no column. Name a column in it.");
    }
    return new IndexDdl.Part(value, part.descending());
  }

  @Override
  public PlannedStatement alter(Definition.Alter alter) {
    return new PlannedStatement.Define(AlterPlanner.plan(alter, elements), null, List.of());
  }

  @Override
  public PlannedStatement flashback(Definition.FlashbackToTime flashback) {
    Expr time = elements
        .binder()
        .values(List.of(flashback.time()))
        .orElseThrow(() -> SqlError.UNSUPPORTED.with("The time" + text.at(flashback.time())
            + " cannot hold a subquery. Give it as a parameter."))
        .get(0);
    return new PlannedStatement.Define(
        new Flashback.ToTime(flashback.table(), ClockTimes.moment(time, "FLASHBACK", context)));
  }

  @Override
  public PlannedStatement show(Definition.Show show) {
    return Show.plan(show, context);
  }
}
