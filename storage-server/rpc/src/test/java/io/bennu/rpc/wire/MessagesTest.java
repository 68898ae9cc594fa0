package io.bennu.rpc.wire;

import static io.bennu.api.type.DataType.VARCHAR;
import static io.bennu.rpc.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class MessagesTest {
  @Test
  void codeNeverTravels() {
    Expr external = new Expr.External("MINE", arguments -> null, List.of(), VARCHAR);
    Plan plan = new Plan.Rows(List.of(VARCHAR), List.of(List.of(external)));
    assertFails(SqlError.UNSUPPORTED, () -> Messages.encode(Messages.PLAN, plan))
        .contains("cannot be stored or sent");
  }

  @Test
  void everyKindOfValue() {
    Object[] values = {
      null,
      false,
      true,
      0L,
      Long.MIN_VALUE,
      -0.0,
      Double.NaN,
      "",
      "a\0日😀",
      new byte[0],
      new byte[] {-1},
      BigDecimal.ZERO,
      new BigDecimal("-1.2300"),
      new BigDecimal("1E+400"),
      Instant.EPOCH,
      Instant.MIN,
      Instant.MAX,
      new UUID(-1, 2),
      List.of(),
      Arrays.asList("a", null)
    };
    assertThat(Messages.decodeValues(Messages.encodeValues(values))).isEqualTo(values);
  }

  @Test
  void textThatUtf8CannotHoldIsRefused() {
    assertFails(SqlError.BAD_CAST, () -> Messages.encodeValues(new Object[] {"a" + (char) 0xD83D}))
        .contains("surrogate");
  }

  @Test
  void everyError() {
    for (SqlError error : SqlError.values()) {
      assertFails(error, () -> {
            throw Messages.decodeError(Messages.encodeError(error.with("Why.")));
          })
          .isEqualTo("Why.");
    }
  }
}
