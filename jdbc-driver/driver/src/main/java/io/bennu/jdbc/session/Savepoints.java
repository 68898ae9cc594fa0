package io.bennu.jdbc.session;

import io.bennu.api.error.SqlError;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The savepoints of a session's open transaction. Of several with one name, the latest counts. */
final class Savepoints {
  record Point(long number, @Nullable String name, Transaction.Mark mark) {}

  private final Transactions transactions;

  private long lastNumber;

  Savepoints(Transactions transactions) {
    this.transactions = transactions;
  }

  /** Returns its number, which the session gives to no other. */
  long set(@Nullable String name, Interrupter interrupter) {
    Transaction transaction = join(interrupter);
    transaction.savepoints.add(new Point(++lastNumber, name, transaction.mark()));
    return lastNumber;
  }

  long named(String name, Interrupter interrupter) {
    List<Point> points = join(interrupter).savepoints;
    return points.get(find(points, point -> name.equals(point.name), "Savepoint " + name)).number;
  }

  /** Undoes what followed it, later savepoints included. It can be used again. */
  void rollbackTo(long number, Interrupter interrupter) {
    Transaction transaction = join(interrupter);
    List<Point> points = transaction.savepoints;
    int place = find(points, number);
    transaction.rollbackTo(points.get(place).mark);
    points.subList(place + 1, points.size()).clear();
  }

  /** Forgets it and the later ones, and keeps the writes. */
  void release(long number, Interrupter interrupter) {
    List<Point> points = join(interrupter).savepoints;
    points.subList(find(points, number), points.size()).clear();
  }

  private static int find(List<Point> points, long number) {
    return find(points, point -> point.number == number, "The savepoint");
  }

  private static int find(List<Point> points, Predicate<Point> wanted, String described) {
    for (int place = points.size() - 1; place >= 0; place--) {
      if (wanted.test(points.get(place))) {
        return place;
      }
    }
    throw SqlError.UNKNOWN_SAVEPOINT.with(
        described
            + " does not exist. A savepoint ends with its transaction, when it is released, and at a rollback to an earlier one.");
  }

  private Transaction join(Interrupter interrupter) {
    Transaction transaction = transactions.join(interrupter);
    if (transaction == null) {
      throw SqlError.BAD_TRANSACTION_STATE.with(
          "Savepoints need a transaction. Call setAutoCommit(false) or run BEGIN first.");
    }
    return transaction;
  }
}
