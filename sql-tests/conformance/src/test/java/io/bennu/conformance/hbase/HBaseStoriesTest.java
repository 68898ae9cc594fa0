package io.bennu.conformance.hbase;

import org.junit.jupiter.api.Nested;
import io.bennu.conformance.history.RawStoriesTest;
import java.sql.SQLException;
import io.bennu.conformance.history.Subject;
import io.bennu.conformance.history.TableStoriesTest;
/** The stories of history, on HBase. */
class HBaseStoriesTest {
  @Nested
  class TableStories extends TableStoriesTest {
    TableStories() throws SQLException {}

    @Override
    protected Subject subject() {
      return new HBaseSubject();
    }
  }

  @Nested
  class RawStories extends RawStoriesTest {
    RawStories() throws SQLException {}

    @Override
    protected Subject subject() {
      return new HBaseSubject();
    }
  }
}
