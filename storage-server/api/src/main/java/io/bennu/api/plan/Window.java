package io.bennu.api.plan;

import io.bennu.api.type.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The input's columns and then one for each call, in any order of rows. It sorts its input itself,
 * leaving peers in any order. Calls with another partition or order need a node of their own.
 */
public record Window(Plan input, List<Expr> partition, List<OrderKey> order, List<WindowCall> calls)
    implements Plan.Unary {
  @Override
  public List<DataType> types() {
    return Stream.concat(input.types().stream(), calls.stream().map(WindowCall::type))
        .toList();
  }

  @Override
  public List<Expr> expressions() {
    return Stream.of(
            partition.stream(),
            order.stream().map(OrderKey::value),
            calls.stream().flatMap(call -> call.expressions().stream()))
        .flatMap(Function.identity())
        .toList();
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.window(this);
  }
}
