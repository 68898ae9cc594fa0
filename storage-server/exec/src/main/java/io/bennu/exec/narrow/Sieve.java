package io.bennu.exec.narrow;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What an operator's caller knows of the rows that it will discard, by that operator's columns. The
 * operator may leave out any of those rows, and need not. Immutable.
 *
 * @param blocks if given, the caller discards the blocks that fail it
 * @param keySets the caller discards a row that is missing from any of them
 */
public record Sieve(@Nullable BlockFilter blocks, List<KeySet> keySets) {
  public static final Sieve NONE = new Sieve(null, List.of());

  @SuppressWarnings("ReferenceEquality") // It only saves a copy.
  public Sieve withBlocks(@Nullable BlockFilter other) {
    return other == blocks ? this : new Sieve(other, keySets);
  }

  public Sieve and(KeySet keys) {
    if (!keys.limitsAnyColumn()) {
      return this;
    }
    List<KeySet> all = new ArrayList<>(keySets);
    all.add(keys);
    return new Sieve(blocks, all);
  }

  /** The key sets alone, for an input. Each column is the input's column given for it, or -1. */
  public Sieve keysThrough(int[] sources) {
    if (keySets.isEmpty()) {
      return NONE;
    }
    List<KeySet> moved = new ArrayList<>(keySets.size());
    for (KeySet keys : keySets) {
      KeySet below = keys.through(sources);
      if (below.limitsAnyColumn()) {
        moved.add(below);
      }
    }
    return new Sieve(null, moved);
  }

  /** Likewise, with the block filter too. */
  public Sieve through(int[] sources) {
    return keysThrough(sources).withBlocks(blocks == null ? null : blocks.through(sources));
  }

  /** The input column that holds an expression's stored values, or -1 if it is computed. */
  public static int source(Expr expr) {
    if (expr instanceof Expr.Call call
        && call.operator() == Operator.CAST
        && call.type().category() == Category.INTEGER
        && call.operands().get(0).type().category() == Category.INTEGER) {
      return source(call.operands().get(0));
    }
    return expr instanceof Expr.Field field ? field.index() : -1;
  }

  /** Each column of an input with these types. */
  public static List<Expr> fieldsOf(List<DataType> types) {
    return IntStream.range(0, types.size())
        .<Expr>mapToObj(i -> new Expr.Field(i, types.get(i)))
        .toList();
  }

  public static int[] sources(List<Expr> expressions) {
    return Lists.mapToInts(expressions, Sieve::source);
  }
}
