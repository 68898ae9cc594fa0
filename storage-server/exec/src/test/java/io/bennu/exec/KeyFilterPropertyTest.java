package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever the key and the filter, a scan returns what a full scan and a filter return. */
class KeyFilterPropertyTest {
  private static List<Expr> parts(TableSchema table) {
    return RandomExprs.fields(
        table.key().stream().map(part -> part.column().type()).toList());
  }

  @Test
  void selectsExactlyTheMatchingRows() {
    Set<String> kinds = new HashSet<>();
    Seeds.forEach(150, random -> {
      MemoryTable table = new RandomValues(random).table(1, 250);
      List<Column> columns = table.schema.columns();
      for (int i = 0; i < 20; i++) {
        RandomExprs exprs = new RandomExprs(random);
        Expr filter = exprs.keyFilter(parts(table.schema), random.nextInt(4));
        assertThat(KeyFilters.accepts(filter)).isTrue();
        Plan scan = new Plan.Scan(
            table.schema,
            columns.subList(random.nextInt(columns.size() + 1), columns.size()),
            filter,
            random.nextBoolean() ? Plan.Direction.FORWARD : Plan.Direction.REVERSE);
        assertThat(NaivePlans.check(scan, table, exprs.parameters(), true)).isTrue();
        assertThat(PlanText.describe(scan, ReadView.UNBOUNDED, null).get(0)).contains("OVER T");
        kinds.add(
            table.lastSelection instanceof KeySelection.Ranges ranges
                ? ranges.skips() == null ? "ranges" : "skips"
                : "points");
      }
    });
    assertThat(kinds).containsExactlyInAnyOrder("points", "ranges", "skips");
  }

  @Test
  void selectsAListOfWholeKeysInAnyOrderAndWithRepeats() {
    Seeds.forEach(60, random -> {
      MemoryTable table = new RandomValues(random).table(0, 100);
      List<List<Object>> rows = table.rows();
      RandomExprs exprs = new RandomExprs(random);
      Supplier<Expr> key = () -> {
        List<Object> row = rows.isEmpty() || random.nextInt(16) == 0
            ? null
            : rows.get(random.nextInt(rows.size()));
        List<Expr> terms = new ArrayList<>();
        for (Expr part : parts(table.schema)) {
          int column = table
              .schema
              .columns()
              .indexOf(table.schema.key().get(terms.size()).column());
          terms.add(Build.test(
              Operator.EQUAL,
              part,
              row == null
                  ? exprs.comparand(part.type())
                  : new Expr.Literal(row.get(column), part.type())));
        }
        Collections.shuffle(terms, random);
        return terms.size() == 1
            ? terms.get(0)
            : Build.test(Operator.AND, terms.toArray(Expr[]::new));
      };
      Expr filter = Build.test(
          Operator.OR, Stream.generate(key).limit(2 + random.nextInt(8)).toArray(Expr[]::new));
      assertThat(
              NaivePlans.check(Build.scan(table.schema, filter), table, exprs.parameters(), true))
          .isTrue();
    });
  }

  @Test
  void selectsTheRowsOfLongListsOfAlternatives() {
    Seeds.forEach(40, random -> {
      MemoryTable table = new RandomValues(random).table(0, 200);
      List<Expr> parts = parts(table.schema);
      RandomExprs exprs = new RandomExprs(random);
      Supplier<Expr> term = () -> Build.test(
          Operator.AND,
          exprs.leaf(parts.get(parts.size() / 2)),
          exprs.leaf(parts.get(parts.size() - 1)),
          exprs.leaf(parts.get(parts.size() - 1)));
      Expr filter = Build.test(Operator.OR, Stream.generate(term).limit(20).toArray(Expr[]::new));
      assertThat(
              NaivePlans.check(Build.scan(table.schema, filter), table, exprs.parameters(), true))
          .isTrue();
    });
  }
}
