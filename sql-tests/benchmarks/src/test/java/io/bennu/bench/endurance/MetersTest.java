package io.bennu.bench.endurance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class MetersTest {
  private static final int WRITES = 3 * Meters.BATCH_ROWS;

  private final Meters meters = new Meters(Meters.BATCH_ROWS);

  @Test
  void theChecksPassOnWhatWasWrittenAndCatchALostWrite() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:bennu:mem:meters")) {
      meters.create(connection, 0);
      PreparedStatement upsert = connection.prepareStatement(Meters.UPSERT);
      PreparedStatement get = connection.prepareStatement(Meters.GET);
      for (long write = 0; write < WRITES; write++) {
        meters.bind(upsert, write);
        upsert.addBatch();
      }
      upsert.executeBatch();

      meters.get(get, WRITES - 1);
      assertThat(meters.scan(connection, WRITES)).isEqualTo(meters.expected(WRITES));
      assertThatThrownBy(() -> meters.get(get, WRITES)).hasMessageContaining("stale");
      assertThatThrownBy(() -> meters.scan(connection, WRITES + 1)).hasMessageContaining("lost");
    }
  }
}
