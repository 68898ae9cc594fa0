package io.bennu.conformance.hbase;

import io.bennu.conformance.history.RawStoriesTest;
import io.bennu.conformance.history.Subject;
import io.bennu.conformance.history.TableStoriesTest;
import java.sql.SQLException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The stories of history, on HBase. */
@Tag("hbase")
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
