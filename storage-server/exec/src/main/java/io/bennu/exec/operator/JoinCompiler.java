package io.bennu.exec.operator;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.join.HashJoinNode;
import io.bennu.exec.join.JoinMethod;
import io.bennu.exec.join.LookupJoinNode;
import io.bennu.exec.join.MergeJoinNode;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.sort.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Picks and wires the operators for a join. */
final class JoinCompiler {
  /** A recursion that gets this far pays for holding a table that each round would scan. */
  private static final int MANY_ROUNDS = 8;

  private final NodeCompiler compiler;

  JoinCompiler(NodeCompiler compiler) {
    this.compiler = compiler;
  }

  Node compile(Plan.Join join) {
    if (!arePortable(JoinMethod.leftKeys(join)) || !arePortable(JoinMethod.rightKeys(join))) {
      return withKeysAsColumns(join);
    }
    JoinMethod method = JoinMethod.of(join, compiler::isDelegated);
    if (method == JoinMethod.MERGE) {
      return join.type() == Plan.JoinType.RIGHT ? unswap(merge(swap(join)), join) : merge(join);
    }
    Node left = compiler.compile(join.left());
    Node right = compiler.compile(join.right());
    if (method == JoinMethod.LOOKUP) {
      return new LookupJoinNode(left, right, join);
    }
    boolean leftFirst = method == JoinMethod.NARROWED_HASH;
    Node plain = new HashJoinNode(
        left, right, join, leftFirst ? HashJoinNode.Start.LEFT : HashJoinNode.Start.RIGHT);
    if (compiler.repeats(join.right())) {
      Node once = new HashJoinNode(left, right, join, HashJoinNode.Start.RIGHT_ONCE);
      return leftFirst ? atFirst(plain, once) : once;
    } else if (join.type() == Plan.JoinType.INNER
        && compiler.repeats(join.left())
        && !JoinMethod.canSeek(join.left(), JoinMethod.leftKeys(join), compiler::isDelegated)) {
      Node once = new HashJoinNode(right, left, swap(join), HashJoinNode.Start.RIGHT_ONCE);
      return compiler.isUnderLimit() ? plain : atFirst(plain, unswap(once, join));
    }
    return plain;
  }

  private static boolean arePortable(List<Expr> keys) {
    return Lists.all(keys, Expr::portable);
  }

  /** A key such as RAND() must be computed just once for a row, even if the row spills. */
  private Node withKeysAsColumns(Plan.Join join) {
    List<Expr> leftKeys = new ArrayList<>(JoinMethod.leftKeys(join));
    List<Expr> rightKeys = new ArrayList<>(JoinMethod.rightKeys(join));
    Plan left = withColumnsFor(join.left(), leftKeys);
    Plan right = withColumnsFor(join.right(), rightKeys);
    int width = join.left().types().size();
    IntUnaryOperator moved = i -> i < width ? i : i - width + left.types().size();
    Expr residual = join.residual();
    Plan.Join plain = new Plan.Join(
        join.type(),
        left,
        right,
        IntStream.range(0, leftKeys.size())
            .mapToObj(i -> new Plan.JoinKey(
                leftKeys.get(i), rightKeys.get(i), join.keys().get(i).nullsMatch()))
            .toList(),
        residual == null ? null : Exprs.moveFields(residual, moved));
    return new ProjectNode(
        compile(plain),
        Sieve.fieldsOf(join.types()).stream()
            .map(field -> Exprs.moveFields(field, moved))
            .toList());
  }

  /** The input with a column for each key that is not portable, which takes that key's place. */
  private static Plan withColumnsFor(Plan input, List<Expr> keys) {
    if (arePortable(keys)) {
      return input;
    }
    List<Expr> columns = new ArrayList<>(Sieve.fieldsOf(input.types()));
    for (int i = 0; i < keys.size(); i++) {
      Expr key = keys.get(i);
      if (!key.portable()) {
        keys.set(i, new Expr.Field(columns.size(), key.type()));
        columns.add(key);
      }
    }
    return new Plan.Project(input, columns);
  }

  private static Node atFirst(Node early, Node late) {
    return (run, rowGoal, sieve) -> (requireNonNull(run.round()).number() < MANY_ROUNDS
            ? early
            : late)
        .open(run, rowGoal, sieve);
  }

  private Node merge(Plan.Join join) {
    List<Plan.SortKey> order = Ordering.forMerge(join, compiler::isDelegated);
    return new MergeJoinNode(
        sorted(join.left(), new Ordering(JoinMethod.leftKeys(join), order)),
        sorted(join.right(), new Ordering(JoinMethod.rightKeys(join), order)),
        join,
        order);
  }

  private Node sorted(Plan input, Ordering ordering) {
    return new ProjectNode(compiler.sorted(input, ordering), Sieve.fieldsOf(input.types()));
  }

  /** The same INNER or RIGHT join with its inputs the other way round. */
  private static Plan.Join swap(Plan.Join join) {
    int leftWidth = join.left().types().size();
    int rightWidth = join.right().types().size();
    Expr residual = join.residual();
    return new Plan.Join(
        join.type() == Plan.JoinType.RIGHT ? Plan.JoinType.LEFT : join.type(),
        join.right(),
        join.left(),
        join.keys().stream()
            .map(key -> new Plan.JoinKey(key.right(), key.left(), key.nullsMatch()))
            .toList(),
        residual == null
            ? null
            : Exprs.moveFields(residual, i -> i < leftWidth ? i + rightWidth : i - leftWidth),
        join.strategy());
  }

  private static Node unswap(Node swapped, Plan.Join join) {
    List<DataType> types = join.types();
    int rightWidth = join.right().types().size();
    return new ProjectNode(
        swapped,
        IntStream.range(0, types.size())
            .<Expr>mapToObj(i -> new Expr.Field((i + rightWidth) % types.size(), types.get(i)))
            .toList());
  }
}
