package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Store;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A part of a database that only one writer changes, and the states that it may be in, given what
 * that writer was told.
 *
 * @param <S> a state, which never changes
 */
abstract class Subject<S> {
  /** Oldest first, from the last that is durable for certain up to the one that reads show. */
  private final List<S> acknowledged = new ArrayList<>();

  /** What a change leads to whose outcome its writer could not learn, or null. */
  private S inDoubt;

  Subject(S first) {
    acknowledged.add(first);
  }

  /** Makes one change through {@link #attempt}. */
  abstract void change(Store store, Random random);

  abstract S read(Store store);

  /** Checks what else follows from the state, such as its past. */
  void checkRest(Store store, Random random) {}

  final S state() {
    return acknowledged.get(acknowledged.size() - 1);
  }

  final boolean isInDoubt() {
    return inDoubt != null;
  }

  /** Any refusal but one of an unknown outcome promises that nothing has changed. */
  final void attempt(S next, boolean durable, Runnable change) {
    assertThat(inDoubt).isNull();
    try {
      change.run();
    } catch (BennuException e) {
      inDoubt = e.error() == SqlError.COMMIT_OUTCOME_UNKNOWN ? next : null;
      throw e;
    }
    if (durable) {
      acknowledged.clear();
    }
    acknowledged.add(next);
  }

  /** For a database that has stayed open, in which a change in doubt may yet appear. */
  final void checkOpen(Store store) {
    assertThat(read(store)).as("%s", this).isIn(state(), inDoubt);
  }

  /**
   * Takes over the state that is found, once the database has been opened again or has committed
   * something since the last failure.
   */
  final void settle(Store store, boolean lostPower, Random random) {
    List<S> possible = new ArrayList<>(lostPower ? acknowledged : List.of(state()));
    if (inDoubt != null) {
      possible.add(inDoubt);
    }
    S found = read(store);
    assertThat(found).as("%s", this).isIn(possible);
    if (lostPower) {
      acknowledged.clear();
    }
    acknowledged.add(found);
    inDoubt = null;
    checkRest(store, random);
  }

  @Override
  public String toString() {
    return getClass().getSimpleName();
  }
}
