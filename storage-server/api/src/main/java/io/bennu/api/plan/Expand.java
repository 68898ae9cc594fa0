package io.bennu.api.plan;

import io.bennu.api.type.DataType;
import java.util.List;

/**
 * One row for each projection of each input row, in any order: what grouping sets aggregate. There
 * is at least one projection, and each is cast to the types of the first.
 */
public record Expand(Plan input, List<List<Expr>> projections) implements Plan.Unary {
  @Override
  public List<DataType> types() {
    return projections.get(0).stream().map(Expr::type).toList();
  }

  @Override
  public List<Expr> expressions() {
    return projections.stream().flatMap(List::stream).toList();
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.expand(this);
  }
}
