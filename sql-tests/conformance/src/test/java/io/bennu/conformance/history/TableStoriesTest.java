package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The corners of a SQL table's past, where retention, expiry and DDL meet. */
public class TableStoriesTest {
  private static final String CREATE =
      "CREATE TABLE t (k INTEGER PRIMARY KEY, p.a INTEGER, q.c INTEGER) ";
  private static final String CREATE_DATED =
      "CREATE TABLE t (k BIGINT NOT NULL, p.a INTEGER, PRIMARY KEY (k ROW_TIMESTAMP)) ";

  @AutoClose
  private final Story story = new Story(subject());

  protected TableStoriesTest() throws SQLException {}

  protected Subject subject() {
    return new OneMachine(null);
  }

  private List<String> versions(String period) throws SQLException {
    return story.rows("SELECT a, c, _valid_from, _valid_to FROM t FOR SYSTEM_TIME " + period
        + " ORDER BY _valid_from, _valid_to NULLS LAST");
  }

  @Test
  void aDeleteInTheMillisecondOfAWriteBringsNoOlderVersionBack() throws SQLException {
    story.sql(CREATE + "HISTORY='10 milliseconds', VERSIONS=2, KEEP_DELETED_CELLS=true");
    story.sql("UPSERT INTO t VALUES (1, 1, 1)");
    story.at(1_010).sql("UPSERT INTO t (k, c) VALUES (1, 2)");
    story.at(1_100).sql("UPSERT INTO t (k, c) VALUES (1, 3)").compact().sql("DELETE FROM t");

    assertThat(versions("ALL")).containsExactly("1|2|1010|1100", "1|3|1100|1100");
    story.at(1_200).compact();
    assertThat(versions("ALL")).containsExactly("1|2|1010|1100");
  }

  @Test
  void aWriteDatedOntoAnotherBringsNothingBackUnderALongerHistory() throws SQLException {
    story.sql(CREATE + "HISTORY='10 milliseconds'", "UPSERT INTO t VALUES (1, 1, 1)");
    story.at(1_010).sql("UPSERT INTO t VALUES (1, 2, 2)");
    story.at(1_100).sql("ALTER TABLE t SET VERSIONS=3");
    story.atScn(1_010, "UPSERT INTO t VALUES (1, 3, 3)").at(1_200).compact();

    assertThat(versions("ALL")).containsExactly("3|3|1010|null");
  }

  @Test
  void aBackDatedWriteThatPutsOffAnExpiryFindsEveryKeptVersion() throws SQLException {
    story.sql(CREATE + "HISTORY='50 milliseconds', VERSIONS=3, TTL='100 milliseconds'");
    story.sql("UPSERT INTO t VALUES (1, 1, 1)");
    story.at(1_010).sql("UPSERT INTO t (k, c) VALUES (1, 2)");
    story.at(1_120).compact().atScn(1_100, "UPSERT INTO t (k, a) VALUES (1, 3)");

    assertThat(versions("ALL")).containsExactly("1|1|1000|1010", "1|2|1010|1100", "3|2|1100|null");
  }

  @Test
  void aSnapshotKeepsTheVersionsThatLaterWritesPushOut() throws SQLException {
    story.sql(CREATE + "HISTORY='0 seconds', VERSIONS=2", "UPSERT INTO t VALUES (1, 1, 1)");
    story.at(1_010).sql("UPSERT INTO t VALUES (1, 2, 2)", "BEGIN ISOLATION LEVEL REPEATABLE READ");
    List<String> before = versions("ALL");
    story.at(1_020).atScn(1_020, "UPSERT INTO t VALUES (1, 3, 3)").compact();

    assertThat(versions("ALL")).isEqualTo(before).hasSize(2);
    assertThat(story.rows("SELECT value FROM TABLE(CELLS('t')) WHERE qualifier = 'A'"))
        .containsExactlyInAnyOrder("2", "1");
  }

  @Test
  void aReplacedRowIsNotListedWithoutTheCellThatExpiredAfterIt() throws SQLException {
    story.sql(CREATE + "HISTORY='0 seconds', VERSIONS=3, q.TTL='30 milliseconds'");
    story.sql("UPSERT INTO t VALUES (1, 1, 1)");
    story.at(1_010).sql("UPSERT INTO t (k, a) VALUES (1, 2)").at(1_100).compact();

    assertThat(versions("ALL")).containsExactly("2|null|1010|null");
  }

  @Test
  void rowsThatCameBackAreNotListedWithoutWhatALaterTtlTook() throws SQLException {
    story.sql(CREATE + "q.HISTORY='0 seconds'").atScn(900, "UPSERT INTO t VALUES (1, 1, 1)");
    story.at(1_001).sql("TRUNCATE TABLE t");
    story.at(1_002).sql("FLASHBACK TABLE t TO BEFORE DROP");
    story.sql("ALTER TABLE t SET TTL='30 milliseconds'").compact();

    assertThat(versions("ALL")).isEmpty();
  }

  @Test
  void droppedRowsAreListedForTheirWholeHistory() throws SQLException {
    story.sql(CREATE + "HISTORY='10 milliseconds', p.HISTORY='1 day', q.HISTORY='1 day'");
    story.sql("UPSERT INTO t VALUES (1, 1, 1)").at(1_010).sql("DROP TABLE t");
    story.at(1_050).sql("FLASHBACK TABLE t TO BEFORE DROP");

    assertThat(versions("ALL")).containsExactly("1|1|1000|1010", "1|1|1050|null");
  }

  @Test
  void aRowDroppedAndOverwrittenInOneMillisecondIsNotListedInPart() throws SQLException {
    story.sql(CREATE + "q.HISTORY='0 seconds'", "UPSERT INTO t VALUES (1, 1, 1)", "DROP TABLE t");
    story
        .sql("FLASHBACK TABLE t TO BEFORE DROP", "UPSERT INTO t (k, c) VALUES (1, 2)")
        .compact();

    assertThat(versions("BETWEEN 900 AND 1000")).containsExactly("1|2|1000|null");
  }

  @Test
  void theFeedGoesByTheFamiliesThatTheTableHas() throws SQLException {
    story.sql(CREATE + "HISTORY='0 seconds', p.HISTORY='1 day', q.HISTORY='1 day'");
    story.sql("UPSERT INTO t VALUES (1, 1, 1)").at(2_000).compact();

    assertThat(story.rows("SELECT _operation FROM TABLE(CHANGES('t'))")).containsExactly("INSERT");
  }

  @Test
  void aColumnThatTakesOverCellsChangesNoPastOfRowsDatedByKey() throws SQLException {
    story.sql(CREATE_DATED + "TTL='100 milliseconds'");
    story.sql("UPSERT INTO t (k, p.x INTEGER) VALUES (950, 1), (990, 2), (995, NULL)");
    story.at(1_060).sql("ALTER TABLE t ADD p.x INTEGER DEFAULT 7");

    assertThat(story.rows("SELECT k, x FROM t (p.x INTEGER) FOR SYSTEM_TIME AS OF 1000 ORDER BY k"))
        .containsExactly("950|1", "990|2", "995|null");
    assertThat(story.rows("SELECT k, x FROM t ORDER BY k")).containsExactly("990|2", "995|7");
  }

  @Test
  void versionsHaveTheirDynamicCells() throws SQLException {
    story.sql(CREATE + "SALT_BUCKETS=3", "UPSERT INTO t (k, p.x INTEGER) VALUES (1, 1)");
    story.sql("UPSERT INTO t (k, p.x VARCHAR) VALUES (1, '2')");
    story.at(1_010).sql("UPSERT INTO t (k, a) VALUES (1, 5)");
    story.at(1_020).sql("UPSERT INTO t (k, p.x INTEGER) VALUES (1, NULL)").compact();

    assertThat(story.rows("SELECT a, x, WRITETIME(x), y, _valid_to"
            + " FROM t (p.x BIGINT, q.y DATE) FOR SYSTEM_TIME ALL ORDER BY _valid_to NULLS LAST"))
        .containsExactly(
            "null|1|1000|null|1000",
            "null|2|1000|null|1010",
            "5|2|1000|null|1020",
            "5|null|null|null|null");
  }

  @Test
  void aRowWrittenAlreadyExpiredIsNotListedWithoutAnEarlierCell() throws SQLException {
    story.sql(
        CREATE + "HISTORY='10 milliseconds', TTL='150 milliseconds', q.TTL='150 milliseconds'");
    story.sql("UPSERT INTO t (k, c) VALUES (1, 1)");
    story.at(2_000).atScn(1_000, "UPSERT INTO t (k, a) VALUES (1, 2)").compact();

    assertThat(versions("ALL")).isEmpty();
  }

  @Test
  void sweepingEndsBesideADeletedRowAndDynamicCells() throws SQLException {
    story.sql(CREATE + "HISTORY='0 seconds', VERSIONS=4, p.HISTORY='60 milliseconds',"
        + " TTL='30 milliseconds', p.TTL='150 milliseconds'");
    story.at(1_001).sql("UPSERT INTO t (k, p.x INTEGER) VALUES (2, 1)");
    story.at(1_031).compact().sql("UPSERT INTO t VALUES (4, NULL, 1)");
    story.sql("ALTER TABLE t SET q.TTL='30 milliseconds'", "DELETE FROM t WHERE k = 4");
    story
        .at(1_091)
        .sql("UPSERT INTO t (k, a, c, p.x INTEGER) VALUES (3, 1, 1, 1)")
        .sweep();

    assertThat(versions("ALL")).containsExactly("1|1|1091|null");
  }

  @Test
  void noVersionIsValidFromBeforeTheTruncateThatItFollows() throws SQLException {
    story.sql(CREATE_DATED, "UPSERT INTO t VALUES (500, 1)");
    story.at(1_010).sql("TRUNCATE TABLE t", "UPSERT INTO t VALUES (600, 2)");

    String query = "SELECT a, _valid_from, _valid_to FROM t FOR SYSTEM_TIME ";
    assertThat(story.rows(query + "ALL ORDER BY a")).containsExactly("1|500|1010", "2|1010|null");
    assertThat(story.rows(query + "BETWEEN 700 AND 800")).containsExactly("1|500|1010");
    assertThat(story.rows("SELECT a FROM t FOR SYSTEM_TIME AS OF 700")).containsExactly("1");
  }

  @Test
  void aRowWithAnOldKeyIsListedForTheHistoryAfterItsCommit() throws SQLException {
    story.sql(CREATE_DATED + "HISTORY='60 milliseconds', p.TTL='1 second'");
    story.sql("UPSERT INTO t VALUES (500, 1)", "DELETE FROM t").at(1_059).compact();

    assertThat(story.rows("SELECT a FROM t FOR SYSTEM_TIME ALL")).containsExactly("1");
  }

  @Test
  void sweepingEndsWhileASnapshotHoldsAnArchive() throws SQLException {
    story.sql(CREATE + "HISTORY='50 milliseconds', VERSIONS=4");
    for (int version = 0; version < 4; version++) {
      story.at(1_000 + version).sql("UPSERT INTO t VALUES (1, 1, " + version + ")");
    }
    story.at(1_060).sql("UPSERT INTO t VALUES (2, 1, 1)");
    story.sql("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT * FROM t");
    for (int version = 4; version < 7; version++) {
      story.at(1_070 + version).atScn(1_070 + version, "UPSERT INTO t VALUES (1, 1, 9)");
    }
    story.compact().sweep();

    assertThat(versions("ALL")).hasSize(5);
  }

  @Test
  void theHorizonStopsAtADeleteThatCouldHaveBeenArchived() throws SQLException {
    story.sql(CREATE + "HISTORY='60 milliseconds', KEEP_DELETED_CELLS=true, p.TTL='1 second'");
    story.sql("UPSERT INTO t (k, a) VALUES (1, 1)").at(1_010).sql("DELETE FROM t");
    story.at(2_100).sql("UPSERT INTO t (k, c) VALUES (1, 1)").at(2_110).sql("DELETE FROM t");
    story.at(2_120).sql("UPSERT INTO t (k, c) VALUES (1, 2)").compact();
    story.at(2_130).sql("ALTER TABLE t SET KEEP_DELETED_CELLS=false").compact();

    assertThat(story.rows("SELECT k FROM t FOR SYSTEM_TIME AS OF 1500")).isEmpty();
  }

  @Test
  void takingCellsOverAddsNoVersion() throws SQLException {
    story.sql(CREATE, "UPSERT INTO t (k, a, p.x INTEGER) VALUES (1, 1, 1)");
    story.at(1_010).sql("UPSERT INTO t (k, p.x INTEGER) VALUES (1, 2)");
    story.at(1_020).sql("ALTER TABLE t ADD p.x INTEGER");

    assertThat(story.rows("SELECT a, x, _valid_to FROM t FOR SYSTEM_TIME ALL ORDER BY x"))
        .containsExactly("1|1|1010", "1|2|null");
  }

  @Test
  void theFirstDynamicCellOfAFamilyChangesNoOtherRowsListing() throws SQLException {
    story.sql(CREATE + "HISTORY='10 milliseconds', VERSIONS=3", "UPSERT INTO t VALUES (1, 1, 1)");
    story.at(1_010).sql("UPSERT INTO t VALUES (1, 2, 2)").at(1_100);
    String query = "SELECT a, x FROM t (p.x INTEGER) FOR SYSTEM_TIME ALL WHERE k = 1";
    assertThat(story.rows(query)).containsExactly("2|null");

    story.sql("UPSERT INTO t (k, p.x INTEGER) VALUES (2, 1)");
    assertThat(story.rows(query)).containsExactly("2|null");
  }

  @Test
  void aRowDatedByKeyThatExpiredAndWasWrittenAgainIsListedWhole() throws SQLException {
    story.sql(CREATE_DATED + "TTL='100 milliseconds'");
    story.sql("UPSERT INTO t (k, a, p.x INTEGER) VALUES (1000, 1, 1)");
    story.at(1_200).sql("UPSERT INTO t (k, a) VALUES (1000, 2)");

    assertThat(story.rows("SELECT a, x, _valid_to FROM t (p.x INTEGER) FOR SYSTEM_TIME ALL"))
        .containsExactly("1|1|1000", "2|1|1100");
  }

  @Test
  void dynamicCellsExpireWithDeclaredOnesUnderTwoTtls() throws SQLException {
    story.sql(CREATE_DATED + "TTL='1 second', p.TTL='30 milliseconds'");
    story.at(1_100).sql("ALTER TABLE t SET TTL='20 milliseconds'");
    story.sql("UPSERT INTO t (k, a, p.x INTEGER) VALUES (1000, 1, 1)");

    String query = "SELECT a, x FROM t (p.x INTEGER) FOR SYSTEM_TIME AS OF ";
    assertThat(story.rows(query + 1_029)).containsExactly("1|1");
    assertThat(story.rows(query + 1_030)).containsExactly("null|null");
  }
}
