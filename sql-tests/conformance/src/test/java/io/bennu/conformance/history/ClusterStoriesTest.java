package io.bennu.conformance.history;

import java.sql.SQLException;
import org.junit.jupiter.api.Nested;

/** The stories, on a simulated cluster. */
class ClusterStoriesTest {
  @Nested
  class TableStories extends TableStoriesTest {
    TableStories() throws SQLException {}

    @Override
    protected Subject subject() {
      return new Simulation(0);
    }
  }

  @Nested
  class RawStories extends RawStoriesTest {
    RawStories() throws SQLException {}

    @Override
    protected Subject subject() {
      return new Simulation(0);
    }
  }
}
