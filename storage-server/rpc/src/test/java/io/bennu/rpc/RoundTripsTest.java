package io.bennu.rpc;

import static io.bennu.rpc.Fixtures.commit;
import static io.bennu.rpc.Fixtures.eventually;
import static io.bennu.rpc.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.rpc.MockDatabase.Then;
import io.bennu.rpc.wire.Protocol;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The quick paths are quick because of what they leave out. */
class RoundTripsTest extends ServedMock {
  private static final Object[] ONE_BATCH = MockDatabase.script(1, Then.END);
  private static final Object[] NO_ROWS = MockDatabase.script(0, Then.END);

  private static Plan planOfSize(int bytes) {
    Expr text = new Expr.Literal("x".repeat(bytes), DataType.VARCHAR);
    return new Plan.Filter(
        MockDatabase.NUMBERS, new Expr.Call(Operator.IS_NOT_NULL, List.of(text), DataType.BOOLEAN));
  }

  @Test
  void aSmallResultTakesOneShortRequestAndOneReply() throws Exception {
    try (Relay relay = new Relay(server.port());
        Store counted = Fixtures.connect(relay.port())) {
      Plan plan = planOfSize(1_000);
      run(counted, plan, ReadView.LATEST, ONE_BATCH);
      relay.bytesToServer.set(0);
      relay.readsFromServer.set(0);

      assertThat(run(counted, plan, ReadView.LATEST, ONE_BATCH)).hasSize(Batch.MAX_ROWS);
      assertThat(relay.bytesToServer.get()).isLessThan(40);
      assertThat(relay.readsFromServer).hasValue(1);
      assertThat(database.prepares).hasValue(1);
      eventually("the cursor is closed", database.cursors::isEmpty);
    }
  }

  @Test
  void aPlanThatTheServerLetGoIsSentAgain() {
    Plan plan = planOfSize(1);
    run(store, plan, ReadView.LATEST, NO_ROWS);
    // The collector clears every soft reference before it refuses an array that no heap holds.
    assertThatThrownBy(() -> Arrays.fill(new long[Integer.MAX_VALUE - 8], 1))
        .isInstanceOf(OutOfMemoryError.class);

    assertThat(run(store, plan, ReadView.LATEST, ONE_BATCH)).hasSize(Batch.MAX_ROWS);
    run(store, plan, ReadView.LATEST, NO_ROWS);
    assertThat(database.prepares).hasValue(2);
  }

  @Test
  void aReadAndTheWriteThatItLeadsToTakeTwoReplies() throws Exception {
    try (Relay relay = new Relay(server.port());
        Store counted = Fixtures.connect(relay.port())) {
      relay.readsFromServer.set(0);
      database.onCommit =
          commit -> database.snapshots.contains(commit.writes().get(0).readAt()) ? 7 : 0;
      try (Snapshot snapshot = counted.snapshot()) {
        run(counted, MockDatabase.NUMBERS, new ReadView(snapshot, ReadView.UNBOUNDED), ONE_BATCH);
        assertThat(commit(
                counted, new Write(1, 1, Write.Kind.UPSERT, List.of(0), oneRow().rows(), snapshot)))
            .isEqualTo(7);
        eventually("the commit has released the snapshot", database.snapshots::isEmpty);
        relay.bytesToServer.set(0);
      }
      Fixtures.settle();
      assertThat(relay.bytesToServer).hasValue(0);
      assertThat(relay.readsFromServer).hasValue(2);

      int sent = relay.bytesToServer.get();
      counted.snapshot().close();
      counted.unlockTable();
      Fixtures.settle();
      assertThat(relay.bytesToServer).hasValue(sent);
    }
  }

  @Test
  void theLeastRecentPlanIsReplacedAndSentAgainWhenNeeded() {
    int slots = Protocol.PLAN_SLOTS - Protocol.LARGE_PLAN_SLOTS;
    Plan favourite = planOfSize(1);
    List<Plan> others = Stream.generate(() -> planOfSize(1)).limit(slots).toList();
    for (Plan plan : others) {
      run(store, favourite, ReadView.LATEST, NO_ROWS);
      run(store, plan, ReadView.LATEST, NO_ROWS);
    }
    assertThat(database.prepares).hasValue(slots + 1);
    run(store, others.get(1), ReadView.LATEST, NO_ROWS);
    assertThat(database.prepares).hasValue(slots + 1);
    run(store, others.get(0), ReadView.LATEST, NO_ROWS);
    assertThat(database.prepares).hasValue(slots + 2);
  }

  @Test
  void largePlansReplaceOnlyEachOther() {
    Plan small = planOfSize(1);
    run(store, small, ReadView.LATEST, NO_ROWS);
    for (int i = 0; i < Protocol.PLAN_SLOTS; i++) {
      run(store, planOfSize(Protocol.SMALL_PLAN_BYTES), ReadView.LATEST, NO_ROWS);
    }
    run(store, small, ReadView.LATEST, NO_ROWS);
    assertThat(database.prepares).hasValue(Protocol.PLAN_SLOTS + 1);
  }
}
