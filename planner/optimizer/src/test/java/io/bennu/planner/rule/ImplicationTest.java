package io.bennu.planner.rule;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.planner.expr.Exprs;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ImplicationTest {
  private static final Expr NUMBER = new Expr.Field(0, DataType.BIGINT);
  private static final List<Operator> COMPARISONS =
      Stream.of(Operator.values()).filter(Operator::isComparison).toList();

  /** The bounds are even, so that whole numbers from below to above them show every difference. */
  @Test
  void provesExactlyTheComparisonsThatFollow() {
    for (Operator factOperator : COMPARISONS) {
      for (Operator claimOperator : COMPARISONS) {
        for (long bound = 2; bound <= 6; bound += 2) {
          Expr fact = Exprs.predicate(factOperator, NUMBER, number(4));
          Expr claim = Exprs.predicate(claimOperator, NUMBER, number(bound));
          boolean follows =
              IntStream.range(0, 9).allMatch(value -> !holds(fact, value) || holds(claim, value));
          assertThat(Implication.follows(claim, List.of(fact)))
              .as("%s 4, so %s %d", factOperator, claimOperator, bound)
              .isEqualTo(follows);
        }
      }
    }
  }

  @Test
  void everyAlternativeMustProveIt() {
    Expr positive = Exprs.predicate(Operator.GREATER, NUMBER, number(0));
    assertThat(Implication.follows(positive, List.of(in(1, 2)))).isTrue();
    assertThat(Implication.follows(positive, List.of(in(1, 0)))).isFalse();
    assertThat(Implication.follows(in(1, 2), List.of(Exprs.or(List.of(in(1), in(2))))))
        .isTrue();
    assertThat(Implication.follows(in(1, 2), List.of(Exprs.or(List.of(in(1), in(3))))))
        .isFalse();
  }

  @Test
  void aParameterProvesOnlyThatTheColumnIsNotNull() {
    List<Expr> facts =
        List.of(Exprs.predicate(Operator.EQUAL, NUMBER, new Expr.Parameter(0, DataType.BIGINT)));
    assertThat(Implication.follows(in(1), facts)).isFalse();
    assertThat(Implication.follows(Exprs.predicate(Operator.IS_NOT_NULL, NUMBER), facts))
        .isTrue();
  }

  @Test
  void boundsThatRoundToOneFloatProveNothing() {
    Expr column = new Expr.Field(0, DataType.of(TypeKind.FLOAT));
    Expr barelyMore = new Expr.Literal(new BigDecimal("1.00000000000000000001"), DataType.DECIMAL);
    Expr claim = Exprs.predicate(Operator.GREATER, column, number(1));
    assertThat(Implication.follows(
            claim, List.of(Exprs.predicate(Operator.EQUAL, column, barelyMore))))
        .isFalse();
    assertThat(
            Implication.follows(claim, List.of(Exprs.predicate(Operator.EQUAL, column, number(2)))))
        .isTrue();
  }

  private static Expr in(int... values) {
    List<Expr> items = IntStream.of(values).mapToObj(ImplicationTest::number).toList();
    return new Expr.Call(Operator.IN, Plans.both(List.of(NUMBER), items), DataType.BOOLEAN);
  }

  private static Expr number(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }

  private static boolean holds(Expr condition, int value) {
    return Constants.isTrue(Exprs.mapFields(condition, field -> number(value)));
  }
}
