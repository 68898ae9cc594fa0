package io.bennu.api.plan;

import static io.bennu.api.plan.ExprCheck.checkCondition;
import static io.bennu.api.plan.ExprCheck.require;
import static io.bennu.api.plan.ExprCheck.typeAt;

import io.bennu.api.Change;
import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Refuses a plan whose parts do not fit each other. A server runs it on what it is sent, since
 * operators trust the contracts of {@link Plan}. Whether the tables are as the plan says is the
 * store's to judge.
 */
public final class PlanCheck implements Plan.Visitor<Plan> {
  private static final Set<Operator> KEY_TESTS =
      EnumSet.of(Operator.IN, Operator.IS_NULL, Operator.IS_NOT_NULL, Operator.LIKE);

  /** The types of the recursions whose steps it is in, by id. */
  private final Map<Integer, List<DataType>> workTables;

  private PlanCheck(Map<Integer, List<DataType>> workTables) {
    this.workTables = workTables;
  }

  public static Plan checked(Plan plan) {
    return new PlanCheck(Map.of()).tree(plan);
  }

  public static Change checked(Change change) {
    for (Change.Branch branch : change.branches()) {
      List<DataType> fields = checked(branch.source()).types();
      Change.Action action = branch.action();
      if (action != null) {
        require(
            action.fields().size() == action.columns().size(),
            "a write lacks a field for each column");
        action.fields().forEach(field -> typeAt(field, fields));
        require(
            action.when() == Change.Action.ALWAYS
                || typeAt(action.when(), fields).category() == Category.BOOLEAN,
            "a write's condition is not a BOOLEAN");
      }
    }
    return change;
  }

  /** Inputs come first, so that a node may ask for their types. */
  private Plan tree(Plan plan) {
    if (!(plan instanceof Recursive)) {
      for (Plan input : plan.inputs()) {
        tree(input);
      }
    }
    if (plan instanceof Plan.Unary unary && !(plan instanceof Plan.Limit)) {
      checkAll(plan.expressions(), unary.input().types());
    }
    return plan.accept(this);
  }

  private static void checkAll(List<Expr> expressions, List<DataType> fields) {
    expressions.forEach(expr -> ExprCheck.check(expr, fields));
  }

  private static void requireAlike(List<DataType> some, List<DataType> others) {
    require(
        some.size() == others.size()
            && IntStream.range(0, some.size())
                .allMatch(i -> ExprCheck.alike(some.get(i), others.get(i))),
        "columns that meet differ in number or type");
  }

  @Override
  public Plan scan(Plan.Scan scan) {
    checkAll(scan.extent().expressions(), List.of());
    require(!scan.table().key().isEmpty(), "a table has no key");
    for (Column column : scan.columns()) {
      ExprCheck.checkOwn(new Expr.Literal(column.defaultValue(), column.type()));
    }
    Expr keyFilter = scan.keyFilter();
    if (keyFilter != null) {
      checkCondition(
          keyFilter, Lists.map(scan.table().key(), part -> part.column().type()));
      require(isKeyFilter(keyFilter), "a key filter has a term that does not select keys");
    }
    return scan;
  }

  private static boolean isKeyFilter(Expr term) {
    if (term.scalar()) {
      return true;
    }
    Operator operator = term instanceof Expr.Call call ? call.operator() : null;
    List<Expr> operands = term.operands();
    if (operator == Operator.AND || operator == Operator.OR) {
      return Lists.all(operands, PlanCheck::isKeyFilter);
    }
    boolean selects = operator == null
        ? term instanceof Expr.Function function
            && function.name().equals("EQUAL_ANY")
            && operands.size() == 2
            && operands.get(1).type().isArray()
        : operator.isComparison() || KEY_TESTS.contains(operator);
    return selects
        && operands.get(0) instanceof Expr.Field
        && Lists.all(operands.subList(1, operands.size()), Expr::scalar);
  }

  @Override
  public Plan rows(Plan.Rows rows) {
    requireWidth(rows.rows(), rows.types().size());
    checkAll(rows.expressions(), List.of());
    return rows;
  }

  private static void requireWidth(List<List<Expr>> rows, int width) {
    require(Lists.all(rows, row -> row.size() == width), "its rows differ in width");
  }

  @Override
  public Plan filter(Plan.Filter filter) {
    require(ExprCheck.is(filter.condition(), Category.BOOLEAN), "a filter is not a BOOLEAN");
    return filter;
  }

  @Override
  public Plan project(Plan.Project project) {
    return project;
  }

  @Override
  public Plan aggregate(Plan.Aggregate aggregate) {
    aggregate.calls().forEach(CallCheck::check);
    return aggregate;
  }

  @Override
  public Plan sort(Plan.Sort sort) {
    List<DataType> fields = sort.types();
    sort.keys().forEach(key -> typeAt(key.field(), fields));
    return sort;
  }

  @Override
  public Plan limit(Plan.Limit limit) {
    checkAll(limit.expressions(), List.of());
    require(
        Lists.all(limit.expressions(), count -> ExprCheck.is(count, Category.INTEGER)),
        "a limit is not an integer");
    return limit;
  }

  @Override
  public Plan join(Plan.Join join) {
    List<DataType> left = join.left().types();
    List<DataType> right = join.right().types();
    for (Plan.JoinKey key : join.keys()) {
      ExprCheck.check(key.left(), left);
      ExprCheck.check(key.right(), right);
      requireAlike(List.of(key.left().type()), List.of(key.right().type()));
    }
    checkCondition(join.residual(), Lists.concat(left, right));
    return join;
  }

  @Override
  public Plan concat(Plan.Concat concat) {
    require(!concat.inputs().isEmpty(), "a union has no input");
    List<DataType> types = concat.types();
    concat.inputs().forEach(input -> requireAlike(input.types(), types));
    return concat;
  }

  @Override
  public Plan window(Window window) {
    window.calls().forEach(call -> CallCheck.check(call, window.order()));
    return window;
  }

  @Override
  public Plan expand(Expand expand) {
    require(!expand.projections().isEmpty(), "grouping sets have no set");
    requireWidth(expand.projections(), expand.projections().get(0).size());
    return expand;
  }

  @Override
  public Plan unnest(Unnest unnest) {
    require(
        Lists.all(unnest.arrays(), array -> array.type().isArray()),
        "it unnests what is not an array");
    requireAlike(
        Lists.map(unnest.arrays(), array -> array.type().elementType()), unnest.elementTypes());
    return unnest;
  }

  @Override
  public Plan recursive(Recursive recursive) {
    List<DataType> types = tree(recursive.seed()).types();
    Map<Integer, List<DataType>> inStep = new HashMap<>(workTables);
    inStep.put(recursive.id(), types);
    requireAlike(new PlanCheck(inStep).tree(recursive.step()).types(), types);
    return recursive;
  }

  @Override
  public Plan workTable(WorkTable table) {
    List<DataType> types = workTables.get(table.id());
    if (types == null) {
      throw ExprCheck.malformed("it reads the rows of a recursion from outside its step");
    }
    requireAlike(table.types(), types);
    return table;
  }
}
