package io.bennu.cluster.oracle;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.block.Stamp;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The oracle, as one <em>front</em> (a process that has the database open) sees it. Any thread may
 * call it, and calls ride out a failover. A front holds a lease, which it renews in the background.
 * When that ends, so do its transactions, its locks and its hold on old versions, and it goes on
 * under a new one.
 *
 * <p>Transaction ids and commit numbers come from one {@code CommitClock}, and are never given
 * twice, whatever fails. A commit's number exceeds its transaction's id.
 */
public interface Oracle extends AutoCloseable {
  /** The table whose one region it runs in. */
  String TABLE = "SYSTEM";

  /** No commit has it, and it may yet commit, later than any commit that the asker knew of. */
  long OPEN = 0;

  /** It will never commit. */
  long ABORTED = -1;

  /** Its record is gone. If it committed, all of its cells say so by now. */
  long FORGOTTEN = -2;

  /** Not a table: its lock is that of DDL. All sessions of a front hold it together. */
  long CATALOG = 0;

  /**
   * The front's side. It must not call the oracle. Each method is called by one thread at a time,
   * but {@link #apply} may run beside the others.
   */
  interface Front {
    /**
     * Takes the changes to the entries, in order, before {@link Oracle#published} passes the commit
     * that made them. They may span several commits, and then each key comes only once.
     *
     * @param whole whether these are all the entries, and so any others are gone
     */
    void apply(List<Entry> changes, boolean whole);

    /** No read of the front that is open, or starts later, is older than this commit. */
    long oldestRead();

    /** How long a session that holds a lock has done nothing. After 30 s others may break it. */
    default long idleNanos(long session) {
      return 0;
    }
  }

  /** An entry of the catalog, or with no value its removal. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Entry(byte[] key, byte @Nullable [] value) {}

  /**
   * What all fronts together still need.
   *
   * @param oldestRead no read is older than this commit, nor will one be
   * @param oldestTransaction every transaction with a smaller id has committed or never will
   */
  record Marks(long oldestRead, long oldestTransaction) {}

  /** Made with the database. */
  String databaseId();

  /** That of the front's present lease. */
  long frontId();

  /** Whether that lease still holds. */
  boolean isAlive(long frontId);

  /**
   * One round trip, which threads that ask at the same time share. Afterwards {@link #published}
   * covers every commit that was acknowledged before the call, and no later commit by the clock is
   * dated before {@link #millis}.
   */
  void catchUp();

  /** The newest decided commit that the front has heard of. All earlier ones are decided too. */
  long published();

  /** The oracle's clock, when the front last heard from it. It never goes back. */
  long millis();

  /** Grows with each change to the entries that the front has been given. */
  long catalogVersion();

  /** Ends the millisecond below the bound if it is running, and waits for the commits below it. */
  void settle(long before);

  /**
   * Starts a transaction. Its id was issued in the last second or so, and exceeds the ids that this
   * front was given before. It also exceeds every id that anyone was given before the front last
   * asked to catch up, commit or lock. It usually takes no round trip.
   */
  long begin();

  /** Gives up a transaction that has not committed. No round trip. */
  void abandon(long transaction);

  /**
   * Decides a transaction whose cells are all stored. If it commits, that is durable and published.
   * After {@link Verdict.StaleCatalog} or {@link Verdict.TableLocked} it is still open.
   *
   * @throws BennuException {@link SqlError#COMMIT_OUTCOME_UNKNOWN} if no oracle can be asked
   */
  Verdict commit(Proposal proposal);

  /**
   * Stamps a change to the catalog, once all earlier commits are published. Every other commit
   * waits until {@link #finishDefinition} or {@link #cancelDefinition}. Needs the {@link #CATALOG}
   * lock.
   */
  Stamp beginDefinition(long chosenTimestamp);

  /** The id under which a definition writes rows. It exceeds the ids of all earlier commits. */
  static long transactionOf(Stamp definition) {
    return definition.commit() - 1;
  }

  /**
   * Stores the entries and publishes the stamp, as one durable step.
   *
   * @param writes null, or those of {@link #transactionOf its transaction}, which commit unchecked
   * @throws BennuException {@link SqlError#CONFLICT} if the stamp or the lock was lost meanwhile,
   *     and so nothing changed
   */
  void finishDefinition(Stamp stamp, List<Entry> changes, @Nullable Proposal writes);

  void cancelDefinition(Stamp stamp);

  /**
   * Stores entries durably, as one step that is no commit.
   *
   * @throws BennuException {@link SqlError#CONFLICT} if the front took the {@link #CATALOG} lock
   *     and has lost it
   */
  void write(List<Entry> changes);

  /** Durably makes an entry's value, 8 big-endian bytes, at least this number. */
  void raise(byte[] key, long atLeast);

  /**
   * Adds to a counter, unless it would then pass the limit, and returns what it was. It starts at
   * 0. Storage is told of a value up to {@code ahead} beyond it, where a failover resumes. Unless
   * the amount is 0, it catches up too.
   */
  long count(long counterId, long amount, long limit, long ahead);

  /** Sets a counter durably. 0 forgets it. */
  void setCount(long counterId, long value);

  /**
   * Waits until the session is the only one that may commit to the tables, or to the tenant's rows
   * of them, and catches up. It replaces the session's earlier lock, and ends with its next commit.
   *
   * @param session any number that is unique in the front
   * @throws BennuException {@link SqlError#CANCELLED}
   */
  void lock(long session, Set<Long> tableIds, String tenant, BooleanSupplier cancelled);

  void unlock(long session);

  /** Whether the session's lock has let no other commit pass since this one. */
  boolean isLockedSince(long session, long commit);

  /** Covers every key that later commits have written in the table. It is exact if they are few. */
  List<Proposal.Keys> writtenAfter(long tableId, long commit);

  /**
   * For each transaction its commit number, {@link #OPEN}, {@link #ABORTED} or {@link #FORGOTTEN}.
   */
  long[] decisions(long[] transactions);

  /** Reports the front's own needs, and returns everyone's. Neither mark ever goes back. */
  Marks marks();

  /**
   * No transaction with a greater commit number or row's position, now or later, has a smaller id.
   */
  long firstTransactionAfter(long commit);

  /** Drops the records of the transactions below this id, all of whose cells have been settled. */
  void forget(long belowTransaction);

  /** Gives the lease back. */
  @Override
  void close();
}
