package io.bennu.jdbc.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.SqlError;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransactionsTest {
  @ParameterizedTest
  @EnumSource(
      names = {"UNKNOWN_TABLE", "UNKNOWN_COLUMN", "DUPLICATE_KEY", "STALE_SCHEMA", "VALUE_TOO_LONG"
      })
  void writeThatNoLongerFitsIsAConflict(SqlError error) {
    assertThat(Transactions.overtaken(error.with("")).error()).isEqualTo(SqlError.CONFLICT);
  }

  @ParameterizedTest
  @EnumSource(
      names = {"CONNECTION_LOST", "LOGIN_FAILED", "CANCELLED", "OUT_OF_MEMORY", "DAMAGED_DATA"})
  void failureOfTheConnectionOrTheStoreKeepsItsState(SqlError error) {
    assertThat(Transactions.overtaken(error.with("")).error()).isEqualTo(error);
  }
}
