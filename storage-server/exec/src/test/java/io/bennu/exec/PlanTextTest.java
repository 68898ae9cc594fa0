package io.bennu.exec;

import static io.bennu.exec.Build.field;
import static io.bennu.exec.Build.number;
import static io.bennu.exec.Build.test;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTextTest {
  private static final TableSchema SCHEMA = Build.table(
      Build.key(0, "HOST", DataType.VARCHAR),
      Build.key(1, "TS", DataType.BIGINT),
      Build.value(2, "CPU", DataType.DOUBLE));
  private static final Expr HOST = new Expr.Field(0, DataType.VARCHAR);
  private static final Expr TS = new Expr.Field(1, DataType.BIGINT);
  private static final Expr GIVEN_HOST =
      test(Operator.EQUAL, HOST, new Expr.Parameter(0, DataType.VARCHAR));
  private static final Expr GIVEN_TIME = new Expr.Parameter(1, DataType.BIGINT);

  @Test
  void describesATree() {
    Plan scan =
        Build.scan(SCHEMA, test(Operator.AND, GIVEN_HOST, test(Operator.GREATER, TS, number(20))));
    Plan grouped = new Plan.Aggregate(
        new Plan.Filter(scan, test(Operator.IS_NOT_NULL, field(scan, 2))),
        List.of(TS),
        List.of(Build.aggregate(AggregateCall.Kind.MAX, field(scan, 2), DataType.DOUBLE)));
    Plan top = new Plan.Limit(
        new Plan.Sort(grouped, List.of(new Plan.SortKey(1, true, false))), null, number(3));
    Expr root =
        new Expr.External("SQRT", arguments -> null, List.of(field(top, 1)), DataType.DOUBLE);
    assertThat(PlanText.describe(new Plan.Project(top, List.of(root)), 1000, new Object[] {"a"}))
        .containsExactly(
            "PROJECT SQRT(MAX(CPU)) [driver]",
            "  TOP-N BY MAX(CPU) DESC NULLS LAST LIMIT 3 [store]",
            "    AGGREGATE MAX(CPU) GROUP BY TS [store]",
            "      FILTER BY CPU IS NOT NULL [store]",
            "        RANGE SCAN OVER T [store]",
            "            keys: HOST = 'a' AND TS > 20",
            "            range: ['a', 20] exclusive - ['a', *]",
            "            families: A",
            "            time: before 1000 (1970-01-01 00:00:01.000 UTC)");
  }

  @Test
  void showsReverseScansOfKeysAlone() {
    Plan scan =
        new Plan.Scan(SCHEMA, SCHEMA.columns().subList(0, 2), GIVEN_HOST, Plan.Direction.REVERSE);
    assertThat(PlanText.describe(scan, ReadView.UNBOUNDED, null))
        .containsExactly(
            "RANGE SCAN OVER T REVERSE [store]",
            "    keys: HOST = ?",
            "    range: [?, *] - [?, *]",
            "    families: marker only",
            "    time: latest");
  }

  @Test
  void namesTheKindWithAndWithoutValues() {
    Expr later = test(Operator.GREATER, TS, GIVEN_TIME);
    Expr laterHost = test(Operator.GREATER, HOST, GIVEN_HOST.operands().get(1));
    assertKind("FULL SCAN", null);
    assertKind("SKIP SCAN", later);
    assertKind("RANGE SCAN", test(Operator.OR, laterHost, test(Operator.AND, GIVEN_HOST, later)));
    assertKind(
        "POINT GET of 1 key", test(Operator.AND, GIVEN_HOST, test(Operator.EQUAL, TS, GIVEN_TIME)));
    assertKind(
        "POINT GET of 2 keys",
        test(Operator.AND, GIVEN_HOST, test(Operator.IN, TS, GIVEN_TIME, number(9))));
  }

  private static void assertKind(String kind, Expr filter) {
    for (Object[] parameters : Arrays.asList(null, new Object[] {"a", 5L})) {
      assertThat(PlanText.describe(Build.scan(SCHEMA, filter), ReadView.UNBOUNDED, parameters)
              .get(0))
          .isEqualTo(kind + " OVER T [store]");
    }
  }
}
