package io.bennu.exec.operator;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.exec.aggregate.AggregateNode;
import io.bennu.exec.join.JoinNode;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Splitter;
import io.bennu.exec.sort.SortNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Turns one plan into operators. */
public final class NodeCompiler implements Plan.Visitor<Node> {
  private final Predicate<Plan> delegated;
  private final List<Plan> delegatedPlans = new ArrayList<>();

  /** Whether some operator can make batches of more bytes than those it reads. */
  private boolean mayWiden;

  public NodeCompiler(Predicate<Plan> delegated) {
    this.delegated = delegated;
  }

  public Node compileRoot(Plan plan) {
    Node root = compile(plan);
    return mayWiden && !plan.types().stream().allMatch(DataType::storedAsLong)
        ? (run, rowGoal, blocks) -> Splitter.over(root.open(run, rowGoal, blocks))
        : root;
  }

  /** The subtrees that were left out, in the order of their numbers. */
  public List<Plan> delegatedPlans() {
    return List.copyOf(delegatedPlans);
  }

  private Node compile(Plan plan) {
    if (!delegated.test(plan)) {
      return plan.accept(this);
    }
    delegatedPlans.add(plan);
    return new DelegateNode(delegatedPlans.size() - 1);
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
    return new FilterNode(compile(filter.input()), filter.condition());
  }

  @Override
  public Node project(Plan.Project project) {
    int[] fields = ProjectNode.fields(project.expressions());
    boolean onlyPicks = IntStream.of(fields).allMatch(field -> field >= 0);
    if (onlyPicks && project.input() instanceof Plan.Scan scan && !delegated.test(scan)) {
      List<Column> picked = IntStream.of(fields).mapToObj(scan.columns()::get).toList();
      return scan(scan.withColumns(picked));
    }
    Node input = compile(project.input());
    if (Arrays.equals(fields, IntStream.range(0, project.input().types().size()).toArray())) {
      return input;
    }
    mayWiden |= !onlyPicks;
    return new ProjectNode(input, project.expressions());
  }

  @Override
  public Node aggregate(Plan.Aggregate aggregate) {
    mayWiden = true;
    return new AggregateNode(compile(aggregate.input()), aggregate);
  }

  @Override
  public Node sort(Plan.Sort sort) {
    Node input = compile(sort.input());
    return sort.keys().isEmpty() ? input : new SortNode(input, sort);
  }

  @Override
  public Node limit(Plan.Limit limit) {
    Node input = compile(limit.input());
    return new LimitNode(input, limit);
  }

  @Override
  public Node join(Plan.Join join) {
    mayWiden = true;
    return new JoinNode(compile(join.left()), compile(join.right()), join);
  }

  @Override
  public Node concat(Plan.Concat concat) {
    return new ConcatNode(concat.inputs().stream().map(this::compile).toList());
  }
}
