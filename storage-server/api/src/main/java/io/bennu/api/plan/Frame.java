package io.bennu.api.plan;

import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of its partition that a window call sees for one row. It is empty if it ends before it
 * starts. Peers are rows that the window's order does not tell apart.
 */
public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
  /** What SQL means when no frame is given: up to the row's last peer. */
  public static final Frame DEFAULT = new Frame(
      Unit.RANGE,
      new Bound(Side.PRECEDING, null),
      new Bound(Side.CURRENT_ROW, null),
      Exclusion.NO_OTHERS);

  /** What a bound's offset counts. With RANGE and GROUPS, CURRENT_ROW includes the peers. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** Where a bound lies from the row. */
  public enum Side {
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING
  }

  /** The rows that are left out. TIES are the peers without the row itself. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /**
   * One end of a frame, inclusive.
   *
   * @param offset null for UNBOUNDED and for CURRENT_ROW. For ROWS and GROUPS it is an integer. For
   *     RANGE it is not the distance but the limit itself, over the input row and of the family of
   *     the window's only order key: {@code key - 5} for 5 PRECEDING, and {@code key + 5} if the
   *     key descends. A row whose key is NULL has its peers as the limit. A NULL or negative
   *     distance is an error.
   */
  public record Bound(Side side, @Nullable Expr offset) {
    Bound mapExpressions(UnaryOperator<Expr> mapper) {
      return offset == null ? this : new Bound(side, mapper.apply(offset));
    }
  }

  public List<Expr> expressions() {
    return Stream.of(start.offset, end.offset).filter(Objects::nonNull).toList();
  }

  public Frame mapExpressions(UnaryOperator<Expr> mapper) {
    return new Frame(unit, start.mapExpressions(mapper), end.mapExpressions(mapper), exclusion);
  }
}
