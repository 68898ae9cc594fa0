package io.bennu.cluster.front;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.key.Key;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.Judge;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One try at a commit: it is judged against a snapshot, stored, and put to the oracle. */
final class Attempt {
  /** In place of a transaction of {@link EarlyCommits}. */
  static final long UNANNOUNCED = 0;

  /** What a session has asked to commit. */
  record Request(
      List<TableWrite> writes,
      long chosenTimestamp,
      Readers.@Nullable Pin reads,
      String tenant,
      Readers.Pins session,
      Completion completion) {}

  private final Front front;
  private final Request request;
  private final Trial trial;
  private final List<TableWrite> all;
  private final List<TableWrite> entries;
  private final Stamp stamp;
  private final boolean dated;

  /** Whether it has the time of its judgement only for want of that of its commit. */
  private final boolean early;

  /**
   * Judges the commit, and throws why it cannot be made at the trial's snapshot.
   *
   * @param locked whether the session has a table's lock
   * @param lastResort whether to date it now, so that it cannot lose to rows that expire meanwhile
   * @param ahead whether it must be dated at the trial's time, as reads have overtaken it before
   */
  Attempt(
      Front front,
      Judge judge,
      Request request,
      Trial trial,
      boolean locked,
      boolean lastResort,
      boolean ahead) {
    this.front = front;
    this.request = request;
    this.trial = trial;

    List<TableWrite> writes = request.writes;
    writes.forEach(this::expect);
    long chosen = request.chosenTimestamp;
    Stamp next = Judge.stampAfter(trial.commit(), trial.millis(), chosen);
    this.stamp = locked && chosen == Commit.CLOCK ? Judge.underLock(writes, next) : next;
    this.all = judge.admit(writes, stamp, chosen, request.reads, request.completion);
    this.entries = judge.entriesOf(all, stamp);
    boolean given = chosen != Commit.CLOCK || !stamp.equals(next);
    this.early = !given
        && (ahead
            || (lastResort && trial.deadline() != Long.MAX_VALUE)
            || all.stream().anyMatch(this::hasTimeOfJudgement));
    this.dated = given || early;
  }

  /** Whether it loses if a read of a time after its timestamp comes first. */
  boolean isDatedEarly() {
    return early;
  }

  private void expect(TableWrite write) {
    trial.of(write.table()).expected.addAll(write.rows().keyList());
    // Their horizons too must stay as the judgement finds them.
    write.table().companions().values().forEach(trial::of);
  }

  /** Edits of raw cells are put in order among the cells' versions, and so take the time early. */
  private boolean hasTimeOfJudgement(TableWrite write) {
    return write.table().definition().current().options().raw() && !request.writes.contains(write);
  }

  /**
   * Returns null if the commit has to be judged again.
   *
   * @param announced the transaction to use, which reads wait for and so cannot overtake
   */
  @Nullable
  Stamp commit(long announced) {
    List<Proposal.Keys> locked = new ArrayList<>();
    List<Proposal.Unlocked> unlocked = new ArrayList<>();
    for (TableWrite write : all) {
      boolean blind = write.readCommit() == TableWrite.BLIND;
      boolean locks = write.rows().kind() == Write.Kind.LOCK;
      if (write.rows().rows().size() == 0 || (blind && !dated && !locks)) {
        continue;
      }
      List<Key> keys = write.rows().keyList();
      if (!blind || dated) {
        trial.noteKeys(write.table(), keys);
      }
      if (!blind) {
        unlocked.add(new Proposal.Unlocked(write.readCommit(), Trial.keys(write.table(), keys)));
      }
      if (locks) {
        locked.add(Trial.keys(write.table(), keys));
      }
    }
    List<TableWrite> stored = new ArrayList<>(all);
    stored.addAll(entries);
    long id = announced == UNANNOUNCED ? front.oracle().begin() : announced;
    try (Transaction transaction =
        new Transaction(front, id, stamp, dated, Transaction.mustForce(all))) {
      List<Proposal.Keys> written = withGivenTables(transaction.store(stored, front::layout));
      return decide(transaction, id == announced, written, locked, unlocked);
    }
  }

  /** A write of no rows still waits for its table's lock. */
  private List<Proposal.Keys> withGivenTables(List<Proposal.Keys> written) {
    for (TableWrite write : request.writes) {
      if (written.stream().noneMatch(keys -> keys.tableId() == write.table().id())) {
        written.add(new Proposal.Keys(write.table().id(), List.of(), List.of()));
      }
    }
    return written;
  }

  private @Nullable Stamp decide(
      Transaction transaction,
      boolean announced,
      List<Proposal.Keys> written,
      List<Proposal.Keys> locked,
      List<Proposal.Unlocked> unlocked) {
    List<Proposal.Keys> read = trial.read();
    return transaction.commit(
        request.session,
        catalogVersion -> trial.isOutdated()
            ? null
            : new Proposal(
                transaction.id(),
                request.session.id(),
                request.tenant,
                dated ? stamp.timestamp() : Commit.CLOCK,
                transaction.rowCount(),
                transaction.isForced(),
                catalogVersion,
                trial.commit(),
                early && !announced
                    ? Proposal.UNTIL_READ
                    : dated ? Long.MAX_VALUE : trial.deadline(),
                announced,
                written,
                read,
                locked,
                unlocked));
  }
}
