package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.conformance.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The corners of a raw cell's past, where edits do not come in the order of their timestamps. */
public class RawStoriesTest {
  private static final Family BRIEF = Family.named("F").history(Duration.ofMillis(100));

  @AutoClose
  private final Story story = new Story(subject());

  protected RawStoriesTest() throws SQLException {}

  protected Subject subject() {
    return new OneMachine(null);
  }

  private static Mutation put(long timestamp, String value) {
    return Mutation.of("r").put("F", "q", timestamp, value);
  }

  private static Mutation delete() {
    return Mutation.of("r").deleteColumn("F", "q");
  }

  private List<String> versions() throws SQLException {
    return story.cells(Read.all().allVersions());
  }

  private List<String> versionsAsOf(long time) throws SQLException {
    return story.cells(Read.all().allVersions().asOf(time));
  }

  @Test
  void deletingAVersionUncoversNoneThatRetentionLetGo() throws SQLException {
    story.createRaw(BRIEF).mutate(put(900, "a")).mutate(put(1_000, "b"));
    story.at(1_400).mutate(put(1_401, "c")).compact();
    story.mutate(Mutation.of("r").deleteVersion("F", "q", 1_000));

    assertThat(versionsAsOf(1_400)).isEmpty();
    assertThat(versions()).containsExactly("c@1401");
  }

  @Test
  void aPutUnderAnExpiredVersionShows() throws SQLException {
    story.createRaw(BRIEF.ttl(Duration.ofMillis(150))).mutate(put(999, "a"));
    story.at(1_400).sql("ALTER TABLE t SET f.TTL=FOREVER").compact().mutate(put(12, "b"));

    assertThat(versions()).containsExactly("b@12");
    assertThat(versionsAsOf(1_149)).containsExactly("b@12");
  }

  @Test
  void aPutUnderAnOldDeleteMakesNoVersionLastLonger() throws SQLException {
    story.createRaw(BRIEF).mutate(put(900, "a")).mutate(delete());
    story.at(1_200).mutate(put(1_100, "b")).mutate(put(1_200, "c")).compact();
    story.at(1_250).mutate(put(10, "d"));

    assertThat(versions()).containsExactly("c@1200", "b@1100", "d@10");
    story.at(1_300);
    assertThat(versions()).containsExactly("c@1200", "d@10");
  }

  @Test
  void aVersionThatWasLetGoPushesNoLaterPutOut() throws SQLException {
    story.createRaw(BRIEF).mutate(put(20, "a")).mutate(put(30, "b"));
    story.at(1_200).compact().sql("ALTER TABLE t SET VERSIONS=2").mutate(put(10, "c"));
    story.at(1_400);

    assertThat(versions()).containsExactly("b@30", "c@10");
  }

  @Test
  void aReadIsRefusedUntilTheDeleteOfEveryVersionThatAPutTook() throws SQLException {
    story.createRaw(BRIEF.versions(3)).mutate(put(200, "a")).mutate(put(1_000, "b"));
    story.at(1_009).mutate(delete()).mutate(put(1_000, "c"));

    Sql.fails("72000", () -> versionsAsOf(1_008));
    assertThat(versionsAsOf(1_009)).containsExactly("c@1000");
  }
}
