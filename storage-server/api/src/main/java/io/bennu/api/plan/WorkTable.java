package io.bennu.api.plan;

import io.bennu.api.type.DataType;
import java.util.List;

/**
 * The previous round's rows, with all of their columns, inside the step of the {@link Recursive}
 * with this id. It may occur any number of times there, and is never delegated apart from it.
 */
public record WorkTable(int id, List<DataType> types) implements Plan {
  @Override
  public List<Plan> inputs() {
    return List.of();
  }

  @Override
  public List<Expr> expressions() {
    return List.of();
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.workTable(this);
  }
}
