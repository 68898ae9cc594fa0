package io.bennu.api.plan;

import io.bennu.api.type.DataType;
import java.util.List;

/**
 * WITH RECURSIVE: the seed's rows, and then the step's, round after round until one gives none. In
 * the step, a {@link WorkTable} with this id holds the rows of the round before. A round runs only
 * when its rows are wanted, so a Limit ends an endless recursion; otherwise it fails after
 * {@link #MAX_ROUNDS} or {@link #MAX_BYTES} of rows.
 *
 * @param id a WorkTable belongs to the nearest enclosing node with its id
 * @param step has exactly the seed's types
 * @param distinct UNION rather than UNION ALL: a row that was seen before is dropped
 */
public record Recursive(int id, Plan seed, Plan step, boolean distinct) implements Plan {
  public static final int MAX_ROUNDS = 10_000_000;
  public static final long MAX_BYTES = 4L << 30;

  @Override
  public List<DataType> types() {
    return seed.types();
  }

  @Override
  public List<Plan> inputs() {
    return List.of(seed, step);
  }

  @Override
  public List<Expr> expressions() {
    return List.of();
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.recursive(this);
  }
}
