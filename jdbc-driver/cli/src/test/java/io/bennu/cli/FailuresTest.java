package io.bennu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailuresTest {
  @ParameterizedTest
  @CsvSource({"No space left on device, 53100", "Input/output error, 58030"})
  void aFullDiskIsToldFromOneThatFails(String message, String sqlState) {
    assertThat(Failures.asSql(new IOException(message)).getSQLState()).isEqualTo(sqlState);
  }
}
