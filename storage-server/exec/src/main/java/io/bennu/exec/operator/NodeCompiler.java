package io.bennu.exec.operator;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WorkTable;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.exec.aggregate.AggregateNode;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.measure.Meters;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.RowBuffer;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Splitter;
import io.bennu.exec.sort.Ordering;
import io.bennu.exec.sort.SortNode;
import io.bennu.exec.window.RankLimit;
import io.bennu.exec.window.WindowNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one plan into operators. */
public final class NodeCompiler implements Plan.Visitor<Node> {
  private final Predicate<Plan> delegated;
  private final Meters meters;
  private final List<Plan> delegatedPlans = new ArrayList<>();

  /** Whether some operator can make batches of more bytes than those it reads. */
  private boolean mayWiden;

  /** Whether it is compiling the step of a recursion, which is opened once for each round. */
  private boolean inStep;

  private int limitsInStep;

  /** Null unless the tables lie elsewhere. */
  private @Nullable FragmentCompiler fragments;

  public NodeCompiler(Predicate<Plan> delegated, Meters meters) {
    this.meters = meters;
    this.delegated = delegated;
  }

  /** One whose operators need a {@link FragmentRunner}, and a plan that is portable. */
  public static NodeCompiler withFragments(Meters meters) {
    NodeCompiler compiler = new NodeCompiler(part -> false, meters);
    compiler.fragments = new FragmentCompiler(meters);
    compiler.mayWiden = true;
    return compiler;
  }

  /** What a {@link Fragment} with this plan does to one stretch of rows. */
  public Node compileFragment(Plan plan) {
    if (plan instanceof Plan.Aggregate aggregate) {
      return AggregateNode.firstStep(
          SmallBatchNode.under(plan.expressions(), compile(aggregate.input())), aggregate);
    }
    return plan instanceof Plan.Limit limit
        ? new LimitNode(compile(limit.input()), limit, false)
        : compile(plan);
  }

  public Node compileRoot(Plan plan) {
    Node root = SmallBatchNode.ofWidth(plan.types().size(), compile(plan));
    return mayWiden && !Lists.all(plan.types(), DataType::storedAsLong)
        ? (run, rowGoal, sieve) -> Splitter.over(root.open(run, rowGoal, sieve))
        : root;
  }

  /** The subtrees that were left out, in the order of their numbers. */
  public List<Plan> delegatedPlans() {
    return List.copyOf(delegatedPlans);
  }

  Node compile(Plan plan) {
    if (repeats(plan)) {
      return compileRepeated(plan);
    } else if (fragments != null && Fragment.isRowByRow(plan)) {
      return fragments.rows(plan);
    } else if (!isDelegated(plan)) {
      return meters.around(plan, plan.accept(this));
    }
    delegatedPlans.add(plan);
    return meters.around(plan, new DelegateNode(delegatedPlans.size() - 1));
  }

  /** A delegate can be opened only once, so rows that come from one are kept for later rounds. */
  private Node compileRepeated(Plan plan) {
    int delegates = delegatedPlans.size();
    inStep = false;
    Node node = compile(plan);
    inStep = true;
    if (delegatedPlans.size() == delegates) {
      return node;
    }
    List<DataType> types = plan.types();
    Function<Run, TableScan> rows = run -> new RowBuffer(run.memory(), RecursiveNode.USER, types)
        .addAll(run, node.open(run, Node.ALL_ROWS, Sieve.NONE));
    return (run, rowGoal, sieve) -> requireNonNull(run.round()).memo().once(rows);
  }

  boolean isDelegated(Plan plan) {
    return (!inStep || !readsWorkTable(plan, Set.of())) && delegated.test(plan);
  }

  /** Whether the plan is run in each round of a recursion, and always has the same rows. */
  boolean repeats(Plan plan) {
    return inStep && !readsWorkTable(plan, Set.of());
  }

  /** If so, the order of rows within a round can change which rows there are. */
  boolean isUnderLimit() {
    return limitsInStep > 0;
  }

  private static boolean readsWorkTable(Plan plan, Set<Integer> ownIds) {
    if (plan instanceof WorkTable table) {
      return !ownIds.contains(table.id());
    } else if (plan instanceof Recursive recursive) {
      Set<Integer> inner = new HashSet<>(ownIds);
      inner.add(recursive.id());
      return readsWorkTable(recursive.seed(), ownIds) || readsWorkTable(recursive.step(), inner);
    }
    return plan.inputs().stream().anyMatch(input -> readsWorkTable(input, ownIds));
  }

  /**
   * The plan's columns and then the ordering's values, in that order of rows: from the table's key
   * if that gives it, and else by a sort.
   */
  Node sorted(Plan plan, Ordering ordering) {
    return sorted(plan, ordering, null);
  }

  private Node sorted(Plan plan, Ordering ordering, @Nullable RankLimit limit) {
    List<Expr> fields = Sieve.fieldsOf(plan.types());
    List<Expr> wanted =
        Stream.concat(fields.stream(), ordering.expressions().stream()).toList();
    Plan inOrder = ordering.scanInOrder(plan, this::isDelegated);
    if (inOrder != null) {
      meters.share(plan, inOrder);
      return new ProjectNode(compile(inOrder), wanted);
    }
    List<Expr> held = wanted.stream().distinct().toList();
    List<Plan.SortKey> keys = ordering.keys().stream()
        .map(key -> new Plan.SortKey(
            held.indexOf(ordering.expressions().get(key.field())),
            key.descending(),
            key.nullsFirst()))
        .toList();
    List<DataType> types = held.stream().map(Expr::type).toList();
    Node rows = new ProjectNode(compile(plan), held);
    Node sort = new SortNode(limit == null ? rows : limit.thin(rows, types, keys), types, keys);
    return new ProjectNode(
        sort,
        wanted.stream()
            .<Expr>map(value -> new Expr.Field(held.indexOf(value), value.type()))
            .toList());
  }

  @Override
  public Node scan(Plan.Scan scan) {
    return ScanNode.of(scan);
  }

  @Override
  public Node rows(Plan.Rows rows) {
    return new RowsNode(rows);
  }

  @Override
  public Node filter(Plan.Filter filter) {
    Node input = filter.input() instanceof Window window && !repeats(window) && !isDelegated(window)
        ? meters.around(window, window(window, RankLimit.of(window, filter.condition())))
        : compile(filter.input());
    return new FilterNode(SmallBatchNode.under(filter.expressions(), input), filter.condition());
  }

  @Override
  public Node project(Plan.Project project) {
    List<Expr> values = project.expressions();
    boolean onlyPicks = Lists.all(values, Expr.Field.class::isInstance);
    if (onlyPicks && project.input() instanceof Plan.Scan scan && !delegated.test(scan)) {
      List<Column> picked = Lists.map(values, value -> scan.columns().get(Sieve.source(value)));
      return meters.around(scan, scan(scan.withColumns(picked)));
    }
    Node input = compile(project.input());
    if (onlyPicks && isIdentity(Sieve.sources(values), project.input().types().size())) {
      return input;
    }
    mayWiden |= !onlyPicks;
    return new ProjectNode(SmallBatchNode.under(values, input), values);
  }

  private static boolean isIdentity(int[] fields, int width) {
    int same = 0;
    while (same < fields.length && fields[same] == same) {
      same++;
    }
    return same == fields.length && same == width;
  }

  @Override
  public Node aggregate(Plan.Aggregate aggregate) {
    mayWiden = true;
    Plan.Aggregate byLongs = AggregateNode.byLongs(aggregate);
    Node groups = fragments == null ? null : fragments.groups(byLongs);
    if (groups == null) {
      groups = AggregateNode.of(
          SmallBatchNode.under(aggregate.expressions(), input(aggregate)), byLongs);
    }
    if (byLongs.keys().equals(aggregate.keys())) {
      return groups;
    }
    List<Expr> columns = new ArrayList<>(Sieve.fieldsOf(byLongs.types()));
    for (int key = 0; key < aggregate.keys().size(); key++) {
      columns.set(key, Exprs.cast(columns.get(key), aggregate.keys().get(key).type()));
    }
    return new ProjectNode(groups, columns);
  }

  private Node input(Plan.Aggregate aggregate) {
    Node hops = aggregate.input() instanceof Plan.Scan scan && !inStep && !isDelegated(scan)
        ? PrefixHops.inputOf(aggregate, scan)
        : null;
    return hops == null ? compile(aggregate.input()) : meters.around(aggregate.input(), hops);
  }

  @Override
  public Node sort(Plan.Sort sort) {
    Node input = compile(sort.input());
    return sort.keys().isEmpty() ? input : new SortNode(input, sort.types(), sort.keys());
  }

  @Override
  public Node limit(Plan.Limit limit) {
    int own = inStep ? 1 : 0;
    limitsInStep += own;
    Node leading = fragments == null ? null : fragments.leading(limit);
    Node input = leading != null ? leading : compile(limit.input());
    limitsInStep -= own;
    return new LimitNode(input, limit, true);
  }

  @Override
  public Node join(Plan.Join join) {
    mayWiden = true;
    return new JoinCompiler(this).compile(join);
  }

  @Override
  public Node concat(Plan.Concat concat) {
    return new ConcatNode(concat.inputs().stream().map(this::compile).toList());
  }

  @Override
  public Node window(Window window) {
    return window(window, null);
  }

  private Node window(Window window, @Nullable RankLimit limit) {
    mayWiden = true;
    Node input = sorted(window.input(), Ordering.forWindow(window, this::isDelegated), limit);
    return new WindowNode(input, window);
  }

  @Override
  public Node expand(Expand expand) {
    mayWiden = true;
    return new ExpandNode(
        SmallBatchNode.under(expand.expressions(), compile(expand.input())), expand);
  }

  @Override
  public Node unnest(Unnest unnest) {
    mayWiden = true;
    return new UnnestNode(compile(unnest.input()), unnest);
  }

  @Override
  public Node recursive(Recursive recursive) {
    mayWiden = true;
    Node seed = compile(recursive.seed());
    boolean outer = inStep;
    inStep = true;
    Node step = compile(recursive.step());
    inStep = outer;
    return new RecursiveNode(seed, step, recursive);
  }

  @Override
  public Node workTable(WorkTable table) {
    return (run, rowGoal, sieve) -> requireNonNull(run.round()).workTable(table.id());
  }
}
