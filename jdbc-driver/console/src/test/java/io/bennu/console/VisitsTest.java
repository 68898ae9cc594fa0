package io.bennu.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.engine.Engine;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class VisitsTest {
  private final Database database = Engine.inMemory();

  @AfterEach
  void close() {
    database.close();
  }

  private static Visit begin(Visits visits) throws SQLException {
    return visits.begin(new Login("", "", "", "127.0.0.1"), ZoneOffset.UTC);
  }

  private static boolean isFound(Visits visits, Visit visit) {
    return visits.find(List.of(visit.cookie()), visit.token(), false).isPresent();
  }

  private static boolean isFreed(Visit visit) throws SQLException {
    return visit.editor().connection().isClosed()
        && visit.browser().connection().isClosed();
  }

  @Test
  void anIdleVisitEndsThoughItsHeatMapRefreshes() throws Exception {
    Visits visits = new Visits(database, Duration.ofMillis(200));
    Visit visit = begin(visits);
    while (isFound(visits, visit) || !isFreed(visit)) {
      Thread.sleep(20);
    }

    assertThat(visits.find(List.of(visit.cookie()), visit.token(), true)).isEmpty();
  }

  @Test
  void aUserWithTooManyLosesTheOldestAndClosingEndsTheRest() throws SQLException {
    Visits visits = new Visits(database, Visits.IDLE);
    List<Visit> all = new ArrayList<>();
    for (int i = 0; i <= Visits.MOST_PER_USER; i++) {
      all.add(begin(visits));
    }

    assertThat(all).filteredOn(visit -> !isFound(visits, visit)).containsExactly(all.get(0));
    assertThat(isFreed(all.get(0))).isTrue();
    visits.close();
    assertThat(all).allSatisfy(visit -> assertThat(isFreed(visit)).isTrue());
  }
}
