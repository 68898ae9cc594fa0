package io.bennu.api.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import java.math.BigDecimal;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      TINYINT       | 0 | 0 | 127                           | 127
      TINYINT       | 0 | 0 | 128                           | 22003
      INTEGER       | 0 | 0 | 2.0                           | 2
      INTEGER       | 0 | 0 | 2.5                           | 22018
      INTEGER       | 0 | 0 | seven                         | 22018
      BIGINT        | 0 | 0 | 9223372036854775808           | 22003
      BIGINT        | 0 | 0 | 1e999999999                   | 22003
      UNSIGNED_INT  | 0 | 0 | -1                            | 22003
      FLOAT         | 0 | 0 | 1e39                          | 22003
      DOUBLE        | 0 | 0 | 1.5d                          | 22018
      DOUBLE        | 0 | 0 | -Infinity                     | -Infinity
      DECIMAL       | 6 | 2 | -1.239                        | -1.23
      DECIMAL       | 6 | 2 | 12345.6                       | 22003
      VARCHAR       | 2 | 0 | 😀😀                          | 😀😀
      VARCHAR       | 2 | 0 | abc                           | 22001
      CHAR          | 2 | 0 | 'a    '                       | a
      BINARY        | 3 | 0 | xy                            | 787900
      BOOLEAN       | 0 | 0 | TRUE                          | true
      BOOLEAN       | 0 | 0 | maybe                         | 22018
      DATE          | 0 | 0 | 2024-2-29                     | 2024-02-29 00:00:00.000
      DATE          | 0 | 0 | 2023-02-29                    | 22007
      DATE          | 0 | 0 | 01/02/2024                    | 22007
      DATE          | 0 | 0 | 1969-12-31 23:59:59.9999      | 1969-12-31 23:59:59.999
      TIME          | 0 | 0 | 9:15                          | 1970-01-01 09:15:00.000
      TIMESTAMP     | 0 | 0 | 2024-07-15T10:00:00+02:00     | 2024-07-15 08:00:00.000
      TIMESTAMP     | 0 | 0 | 0001-01-01 00:00:00.000000001 | 0001-01-01 00:00:00.000000001
      UNSIGNED_DATE | 0 | 0 | 1969-12-31                    | 22008
      """)
  void assignsTextOrGivesTheSqlState(
      TypeKind kind, int precision, int scale, String text, String expected) {
    String actual;
    try {
      actual = Values.toText(Values.assign(new DataType(kind, precision, scale), text));
    } catch (BennuException e) {
      actual = e.error().sqlState();
    }
    assertThat(actual).isEqualTo(expected);
  }

  @Test
  void castsRoundAndCutWhereAssignmentDoesNot() {
    assertThat(Values.cast(new DataType(TypeKind.DECIMAL, 6, 2), new BigDecimal("-1.235")))
        .isEqualTo(new BigDecimal("-1.24"));
    assertThat(Values.cast(DataType.INTEGER, -2.5)).isEqualTo(-2L);
    assertThat(Values.cast(new DataType(TypeKind.VARCHAR, 2, 0), "abc")).isEqualTo("ab");
    assertThatThrownBy(() -> Values.cast(new DataType(TypeKind.VARCHAR, 2, 0), 123L))
        .hasMessageContaining("too long");
    assertThat(Values.cast(DataType.BIGINT, Instant.ofEpochMilli(5))).isEqualTo(5L);
    assertThat(Values.cast(DataType.DATE, 5L)).isEqualTo(Instant.ofEpochMilli(5));
  }

  @Test
  void refusesTextThatUtf8CannotHold() {
    assertThatThrownBy(() -> Values.assign(DataType.VARCHAR, "a\uD83D"))
        .hasMessageContaining("surrogate");
  }

  @ParameterizedTest
  @CsvSource({
    "0000-01-01T00:00:00Z, 0000-01-01 00:00:00.000",
    "1969-12-31T23:59:59.010Z, 1969-12-31 23:59:59.010",
    "2024-02-29T01:02:03.000400Z, 2024-02-29 01:02:03.0004",
    "9999-12-31T23:59:59.000000001Z, 9999-12-31 23:59:59.000000001",
    "+10000-01-01T00:00:00Z, +10000-01-01 00:00:00.000",
    "-0001-12-31T00:00:00.5Z, -0001-12-31 00:00:00.500"
  })
  void aTimeShowsItsMillisecondsAndAnyFinerDigits(String instant, String text) {
    assertThat(Values.toText(Instant.parse(instant))).isEqualTo(text);
  }
}
