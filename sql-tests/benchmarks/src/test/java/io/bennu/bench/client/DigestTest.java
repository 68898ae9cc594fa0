package io.bennu.bench.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DigestTest {
  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
          WHOLE           | false | 1, 2, 3 | 3, 1, 2        | true
          WHOLE           | true  | 1, 2, 3 | 3, 1, 2        | false
          WHOLE           | false | 1, 4    | 2, 3           | false
          WHOLE           | false | 1, 1, 2 | 1, 2, 2        | false
          WHOLE           | false | 0       | 0, 0           | false
          STORED_DOUBLE   | true  | 1.5     | 1.500000000001 | false
          COMPUTED_DOUBLE | true  | 1.5     | 1.500000000001 | true
          COMPUTED_DOUBLE | true  | 1.5     | 1.5000001      | false
          """)
  void agreesOnlyWhereSqlLeavesRoom(
      Digest.Read read, boolean ordered, String left, String right, boolean agree)
      throws SQLException {
    assertThat(answer(read, ordered, left).agreesWith(answer(read, ordered, right)))
        .isEqualTo(agree);
  }

  private static Answer answer(Digest.Read read, boolean ordered, String values)
      throws SQLException {
    Query query = new Query("VALUES " + values, ordered, List.of(read));
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
        Statement statement = connection.createStatement()) {
      Digest digest = new Digest();
      digest.add(query, statement.executeQuery(query.sql()));
      return digest.answer();
    }
  }
}
