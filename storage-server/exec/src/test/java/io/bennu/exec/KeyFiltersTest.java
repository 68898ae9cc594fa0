package io.bennu.exec;

import static io.bennu.api.plan.Operator.AND;
import static io.bennu.api.plan.Operator.EQUAL;
import static io.bennu.api.plan.Operator.GREATER;
import static io.bennu.api.plan.Operator.IN;
import static io.bennu.api.plan.Operator.LESS;
import static io.bennu.api.plan.Operator.OR;
import static io.bennu.exec.Build.number;
import static io.bennu.exec.Build.row;
import static io.bennu.exec.Build.test;
import static io.bennu.exec.Build.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.keys.KeySelector;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Selections are as narrow as they should be. The property test shows that they are wide enough.
 */
class KeyFiltersTest {
  private static final TableSchema SCHEMA = Build.table(
      Build.key(0, "HOST", DataType.VARCHAR),
      Build.key(1, "A", DataType.INTEGER),
      Build.key(2, "B", DataType.INTEGER));
  private static final Expr HOST = new Expr.Field(0, DataType.VARCHAR);
  private static final Expr A = new Expr.Field(1, DataType.INTEGER);
  private static final Expr B = new Expr.Field(2, DataType.INTEGER);

  /** Ten hosts, with A from 250 to 259 and B from 0 to 9. */
  private final MemoryTable table = new MemoryTable(
      SCHEMA,
      LongStream.range(0, 1000)
          .mapToObj(i -> row("h" + i / 100, 250 + i / 10 % 10, i % 10))
          .toList(),
      100,
      2);

  private List<List<Object>> rows(Expr filter, Object... parameters) {
    return Build.run(Build.scan(SCHEMA, filter), table, parameters);
  }

  private void assertExactRanges(int ranges, int rowCount, Expr filter, Object... parameters) {
    assertThat(rows(filter, parameters)).hasSize(rowCount);
    assertThat(table.rowsSelected).isEqualTo(rowCount);
    KeySelection.Ranges selection = (KeySelection.Ranges) table.lastSelection;
    assertThat(selection.ranges()).hasSize(ranges);
    assertThat(selection.skips()).isNull();
  }

  private static Expr in(Expr field, LongStream values) {
    return test(
        IN, Stream.concat(Stream.of(field), values.mapToObj(Build::number)).toArray(Expr[]::new));
  }

  private static Expr host(String name) {
    return test(EQUAL, HOST, text(name));
  }

  @Test
  void wholeKeysArePoints() {
    Expr filter =
        test(AND, host("h1"), in(A, LongStream.of(251, 250, 251)), in(B, LongStream.of(1, 2, 3)));
    assertThat(rows(filter)).hasSize(6);
    assertThat(((KeySelection.Points) table.lastSelection).keys()).hasSize(6);
  }

  @Test
  void rowValueComparisonsAreOneRange() {
    Expr after = test(
        OR,
        test(GREATER, HOST, text("h1")),
        test(AND, host("h1"), test(GREATER, A, number(255))),
        test(AND, host("h1"), test(EQUAL, A, number(255)), test(GREATER, B, number(6))));
    Expr before =
        test(OR, test(LESS, HOST, text("h3")), test(AND, host("h3"), test(LESS, A, number(252))));
    assertExactRanges(1, 843, after);
    assertExactRanges(1, 163, test(AND, after, before));
  }

  @Test
  void parametersAreComparedAsGiven() {
    Expr filter = test(AND, host("h1"), test(GREATER, A, new Expr.Parameter(0, DataType.INTEGER)));
    assertExactRanges(1, 20, filter, 257.5);
    assertExactRanges(1, 20, filter, "257.5");
    assertExactRanges(1, 100, filter, new BigDecimal("-1e999999999"));
    assertThat(rows(filter, (Object) null)).isEmpty();
    assertThat(table.rowsSelected).isZero();
    Build.assertFails(SqlError.BAD_CAST, () -> rows(filter, "soon"));
    Build.assertFails(SqlError.PARAMETER_NOT_SET, () -> rows(filter));
  }

  @Test
  void likeReadsOnlyItsPrefix() {
    assertExactRanges(1, 100, Build.like(HOST, "h\\4%"));
    assertThat(rows(Build.like(HOST, "h4_"))).isEmpty();
    assertThat(table.rowsSelected).isEqualTo(100);
    Build.assertFails(SqlError.BAD_ARGUMENT, () -> rows(Build.like(HOST, "h\\")));
  }

  @Test
  void skipScansReadOnlyMatches() {
    assertThat(rows(test(AND, test(EQUAL, A, number(255)), test(LESS, B, number(3)))))
        .hasSize(30);
    assertThat(table.rowsSelected).isEqualTo(30);
  }

  @Test
  void largeCrossProductsAreNotListed() {
    Expr filter = test(
        AND, host("h1"), in(A, LongStream.range(255, 20_000)), in(B, LongStream.range(8, 20_000)));
    assertThat(rows(filter)).hasSize(10);
    assertThat(table.rowsSelected).isEqualTo(10);
    assertThat(((KeySelection.Ranges) table.lastSelection).skips()).isNotNull();
  }

  @Test
  void aHundredThousandAlternativesArePoints() {
    Expr[] keys = LongStream.range(0, 100_000)
        .map(i -> i * 7919 % 100_000)
        .mapToObj(i ->
            test(AND, host("h1"), test(EQUAL, A, number(i / 5)), test(EQUAL, B, number(i % 5))))
        .toArray(Expr[]::new);
    KeySelection selection = new KeySelector(SCHEMA, test(OR, keys))
        .select(new Bindings(Build.NO_PARAMETERS))
        .keys();
    assertThat(((KeySelection.Points) selection).keys()).hasSize(100_000);
  }

  @Test
  void aFilterWithAQuadraticTreeStillSelectsItsRows() {
    Expr[] steps = LongStream.range(0, 5000)
        .mapToObj(i -> test(AND, test(GREATER, A, number(i)), test(EQUAL, B, number(2 * i - 500))))
        .toArray(Expr[]::new);
    assertThat(NaivePlans.check(
            Build.scan(SCHEMA, test(AND, host("h2"), test(OR, steps))),
            table,
            Build.NO_PARAMETERS,
            true))
        .isTrue();
  }

  @Test
  void refusesOtherForms() {
    Expr random = new Expr.External("RAND", arguments -> 1L, List.of(), DataType.BIGINT);
    assertThat(List.of(
            test(EQUAL, A, B),
            test(EQUAL, number(1), A),
            test(EQUAL, A, random),
            test(Operator.NOT, host("h")),
            test(
                OR,
                host("h"),
                test(LESS, Build.call(Operator.NEGATE, DataType.BIGINT, A), number(1)))))
        .noneMatch(KeyFilters::accepts);
  }
}
