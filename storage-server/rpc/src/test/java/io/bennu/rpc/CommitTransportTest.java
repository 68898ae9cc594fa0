package io.bennu.rpc;

import static io.bennu.rpc.Fixtures.PATIENCE;
import static io.bennu.rpc.Fixtures.assertFails;
import static io.bennu.rpc.Fixtures.commit;
import static io.bennu.rpc.Fixtures.eventually;
import static io.bennu.rpc.Fixtures.inBackground;
import static io.bennu.rpc.Fixtures.result;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;

class CommitTransportTest extends ServedMock {
  private static final int MEGABYTE = 1 << 20;

  /** Rows that share one dictionary entry, and so take little room until they are copied. */
  private static Write repeated(int valueBytes, int rows) {
    Vector vector =
        new BytesVector(new byte[valueBytes], new int[] {0, valueBytes}, 1, new int[rows], null);
    return write(new Batch(new Vector[] {vector}, rows));
  }

  private static Write oneValue(int bytes) {
    return write(Fixtures.batch(
        List.of(DataType.VARBINARY), List.of(Fixtures.row((Object) new byte[bytes]))));
  }

  @Test
  void aLostReplyLeavesTheOutcomeUnknownAndNothingIsSentAgain() throws Exception {
    try (Relay relay = new Relay(server.port());
        Store unlucky = Fixtures.connect(relay.port())) {
      relay.dropReplies = true;
      Future<Long> committing = inBackground(() -> commit(unlucky, oneRow()));
      eventually("the commit has run", () -> database.commits.get() == 1);
      relay.reset();
      assertFails(SqlError.COMMIT_OUTCOME_UNKNOWN, () -> result(committing))
          .contains("127.0.0.1:" + relay.port());
      assertFails(SqlError.CONNECTION_LOST, () -> commit(unlucky, oneRow()));
      assertThat(database.commits).hasValue(1);
    }
  }

  @Test
  void aCommitThatCrashesHasAnUnknownOutcome() {
    database.onCommit = commit -> {
      throw new IllegalStateException("a fault that the test planted");
    };
    assertFails(SqlError.COMMIT_OUTCOME_UNKNOWN, () -> commit(store, oneRow())).contains("planted");
    assertUsable(store);
  }

  @Test
  void aCommitThatIsLargerThanTheServersMemoryGoesInPieces() {
    restart(new ServerLimits(10, 16 * MEGABYTE, PATIENCE, PATIENCE));
    database.onCommit = commit ->
        commit.writes().stream().mapToLong(write -> write.rows().size()).sum();
    assertThat(commit(store, oneRow(), repeated(MEGABYTE, 24))).isEqualTo(25);
    assertThat(database.commits).hasValue(1);
    assertUsable(store);
  }

  @Test
  void aRequestThatTheHeapCannotHoldIsRefusedAndItsMemoryComesBack() {
    restart(new ServerLimits(10, 4 * MEGABYTE, PATIENCE, PATIENCE));
    int rows = 5 * MEGABYTE / Long.BYTES;
    Write packedToNothing =
        write(new Batch(new Vector[] {new LongVector(new long[rows], null)}, rows));
    for (Write tooLarge : List.of(oneValue(9 * MEGABYTE), repeated(MEGABYTE, 5), packedToNothing)) {
      assertFails(SqlError.OUT_OF_MEMORY, () -> commit(store, oneRow(), tooLarge))
          .contains("4 MB", "-Xmx");
      assertThat(commit(store, oneValue(3 * MEGABYTE))).isEqualTo(1);
    }
    assertThat(database.commits).hasValue(3);
  }

  @Test
  void sessionsCommitAtTheSameTime() throws Exception {
    Phaser group = new Phaser(8);
    database.onCommit = commit -> group.arriveAndAwaitAdvance();
    List<Future<Long>> commits = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      commits.add(inBackground(() -> {
        try (Store session = Fixtures.connect(server.port())) {
          return commit(session, oneRow());
        }
      }));
    }
    for (Future<Long> committing : commits) {
      assertThat(result(committing)).isEqualTo(1);
    }
  }
}
