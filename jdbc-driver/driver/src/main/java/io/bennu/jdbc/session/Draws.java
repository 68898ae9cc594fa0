package io.bennu.jdbc.session;

import io.bennu.api.catalog.Sequence;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.exec.Scalar;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.function.SequenceCall;
import io.bennu.planner.write.SequenceUse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sequences that a row's expressions draw from, each once however often it is named. */
final class Draws {
  private final Sequences sequences;
  private final List<Sequence> drawn = new ArrayList<>();

  /** For each sequence, the n of each NEXT n VALUES. The largest counts. */
  private final List<List<Scalar>> counts = new ArrayList<>();

  /** For each sequence, what is true in the rows that draw from it. */
  final List<Expr> conditions = new ArrayList<>();

  Draws(List<Expr> row, Sequences sequences) {
    this.sequences = sequences;
    SequenceUse.draws(row).forEach(call -> {
      Sequence sequence = ((SequenceCall) call.function()).sequence();
      if (!drawn.contains(sequence)) {
        drawn.add(sequence);
        counts.add(new ArrayList<>());
        conditions.add(Exprs.FALSE);
      }
      int number = drawn.indexOf(sequence);
      SequenceUse.count(call).ifPresent(n -> counts.get(number).add(Scalar.of(n)));
      conditions.set(
          number, Exprs.or(List.of(conditions.get(number), SequenceUse.condition(call))));
    });
  }

  int size() {
    return drawn.size();
  }

  /** Whether the two always draw alike. */
  boolean sameAs(Draws other) {
    return drawn.equals(other.drawn)
        && Stream.concat(counts.stream(), other.counts.stream()).allMatch(List::isEmpty);
  }

  /** The expression, reading the value of each sequence from the slot with its number. */
  Expr bind(Expr expr, IntFunction<Expr> slot) {
    return sequences.bind(slotted(expr, slot));
  }

  private Expr slotted(Expr expr, IntFunction<Expr> slot) {
    return expr instanceof Expr.External call
            && call.function() instanceof SequenceCall use
            && drawn.contains(use.sequence())
        ? slot.apply(drawn.indexOf(use.sequence()))
        : expr.mapOperands(operand -> slotted(operand, slot));
  }

  /** The values of one of the sequences for some rows. */
  long[] draw(int number, int rows, @Nullable Object[] arguments) {
    long each = 1;
    for (Scalar count : counts.get(number)) {
      if (!(count.evaluate(arguments) instanceof Long n) || n < 1) {
        throw SqlError.BAD_ARGUMENT.with(
            "NEXT n VALUES FOR " + drawn.get(number).name() + " needs an n of 1 or more.");
      }
      each = Math.max(each, n);
    }
    return sequences.draw(drawn.get(number), rows, each);
  }

  /** Draws for one row, into the arguments from a place on. */
  void drawInto(@Nullable Object[] arguments, int firstSlot) {
    for (int i = 0; i < drawn.size(); i++) {
      arguments[firstSlot + i] = draw(i, 1, arguments)[0];
    }
  }
}
