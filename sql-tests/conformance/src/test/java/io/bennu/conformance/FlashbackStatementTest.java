package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.Timestamp;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What {@code flashback.sql} cannot say: bound times, and what a reader of the feed sees. */
class FlashbackStatementTest extends OnEveryUrl {
  @Test
  void aBoundTimeIsRestoredInOneCommitThatTheFeedShows() throws Exception {
    run(
        "CREATE TABLE crate (k INTEGER PRIMARY KEY, n INTEGER)",
        "UPSERT INTO crate VALUES (1, 1), (2, 2), (3, 3)");
    long time = Sql.markTime();
    try (PreparedStatement flashback =
        connection.prepareStatement("FLASHBACK TABLE crate TO TIMESTAMP ?")) {
      for (Object bound : List.of(time, new Timestamp(time))) {
        run("DELETE FROM crate WHERE k = 1", "UPSERT INTO crate VALUES (2, 0), (3, 3), (4, 4)");
        String position =
            query("SELECT MAX(_POSITION) FROM TABLE(CHANGES('CRATE'))").get(0);
        assertThat(Sql.bind(flashback, bound).executeUpdate()).isEqualTo(3);
        assertThat(query("SELECT k, _OPERATION FROM TABLE(CHANGES('CRATE', %s)) ORDER BY k"
                .formatted(position)))
            .containsExactly("1 | INSERT", "2 | UPDATE", "4 | DELETE");
      }
    }
    assertThat(query("SELECT n FROM crate ORDER BY k")).containsExactly("1", "2", "3");
  }
}
