package io.bennu.rpc;

import static io.bennu.rpc.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.ReadView;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.RecordCodec;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.rpc.MockDatabase.Then;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestingTest extends ServedMock {
  private List<List<Object>> runNested(int nodes, int expressions) {
    Expr expr = new Expr.Literal(BigDecimal.ONE, new DataType(TypeKind.DECIMAL, 1, 0));
    for (int i = 1; i < expressions; i++) {
      expr = new Expr.Call(Operator.NEGATE, List.of(expr), DataType.DECIMAL);
    }
    Plan plan = new Plan.Rows(List.of(DataType.DECIMAL), List.of(List.of(expr)));
    for (int i = 1; i < nodes; i++) {
      plan = new Plan.Limit(plan, null, null);
    }
    return Fixtures.run(store, plan, ReadView.LATEST, MockDatabase.script(0, Then.END));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 500, RecordCodec.MAX_NESTING - 2})
  void plansMayNestUpToTheLimit(int nodes) {
    // The innermost expression's type is one more level.
    int expressions = RecordCodec.MAX_NESTING - nodes - 1;
    assertFails(SqlError.LIMIT_EXCEEDED, () -> runNested(nodes, expressions + 1))
        .contains("1000 levels");
    assertThat(runNested(nodes, expressions)).isEmpty();
    assertThat(database.prepares).hasValue(1);
  }
}
