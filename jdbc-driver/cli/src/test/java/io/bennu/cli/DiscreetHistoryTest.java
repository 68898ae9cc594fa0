package io.bennu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.jline.reader.History;
import org.junit.jupiter.api.Test;

class DiscreetHistoryTest {
  @Test
  void inputWithAPasswordIsLeftOut() {
    History history = new DiscreetHistory();
    history.add("SELECT 1;");
    history.add("CREATE USER ann\nPASSWORD 'hunter2';");
    history.add("GRANT SELECT ON t TO ann;");
    assertThat(history)
        .map(History.Entry::line)
        .containsExactly("SELECT 1;", "GRANT SELECT ON t TO ann;");
  }
}
