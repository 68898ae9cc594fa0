package io.bennu.api.plan;

import io.bennu.api.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/**
 * Repeats each input row for each position of its longest array, in order. The columns are the
 * input's, then an element of each array (NULL past its end), and last the position as an INTEGER
 * from 1, which costs nothing if it is not read. A NULL array is an empty one.
 *
 * @param arrays over the input row
 * @param elementTypes one for each array
 * @param outer whether a row without any element is kept, with NULLs in the added columns
 */
public record Unnest(Plan input, List<Expr> arrays, List<DataType> elementTypes, boolean outer)
    implements Plan.Unary {
  @Override
  public List<DataType> types() {
    return Stream.of(input.types(), elementTypes, List.of(DataType.INTEGER))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<Expr> expressions() {
    return arrays;
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.unnest(this);
  }
}
