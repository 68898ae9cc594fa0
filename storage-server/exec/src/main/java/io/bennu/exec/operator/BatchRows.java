package io.bennu.exec.operator;

import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import java.util.List;
import java.util.Set;

/**
 * Works out how many rows some expressions can take at a time. Each operator in them keeps a buffer
 * for a whole batch, so thousands of them, or one that makes long values, need smaller batches.
 */
final class BatchRows {
  private static final long MOST_BUFFERS = MemoryBudget.PROCESS.total() / 16;
  private static final int BYTES_PER_VALUE = 16;

  /** The functions whose second operand says how long their result is. */
  private static final Set<String> LENGTHENING = Set.of("REPEAT", "LPAD", "RPAD", "ARRAY_FILL");

  /** What is assumed of such a length where it is not written out. */
  private static final int UNKNOWN_LENGTH = 2 << 10;

  private long buffers;
  private long lengths;

  private BatchRows() {}

  static int of(List<Expr> expressions) {
    BatchRows count = new BatchRows();
    expressions.forEach(expr -> count.add(expr, true));
    return Math.min(forBuffers(count.buffers), within(Batches.MAX_BYTES, count.lengths));
  }

  static int forBuffers(long buffers) {
    return within(MOST_BUFFERS, buffers * BYTES_PER_VALUE);
  }

  private static int within(long bytes, long bytesPerRow) {
    return (int) Math.max(1, Math.min(bytes / Math.max(1, bytesPerRow), Batch.MAX_ROWS));
  }

  private void add(Expr expr, boolean hasBuffer) {
    List<Expr> operands = expr.operands();
    buffers += hasBuffer && !(expr instanceof Expr.Field) ? 1 : 0;
    if (expr instanceof Expr.Function call && LENGTHENING.contains(call.name()) && !call.scalar()) {
      lengths += length(operands.get(1)) * (call.name().endsWith("PAD") ? 1 : BYTES_PER_VALUE);
    }
    Operator operator = expr instanceof Expr.Call call ? call.operator() : null;
    buffers += operator == Operator.CONCAT ? operands.size() : 0;
    // The terms of AND and OR share a buffer, and a test has none for its constants.
    boolean tests = operator == Operator.IN || (operator != null && operator.isComparison());
    boolean joins = operator == Operator.AND || operator == Operator.OR;
    for (int i = 0; i < operands.size(); i++) {
      add(operands.get(i), !joins && !(tests && operands.get(i).operands().isEmpty()));
    }
  }

  private static long length(Expr count) {
    if (count instanceof Expr.Call cast && cast.operator() == Operator.CAST) {
      return length(cast.operands().get(0));
    }
    return count instanceof Expr.Literal literal && literal.value() instanceof Long written
        ? Math.max(0, Math.min(written, Batches.MAX_BYTES))
        : UNKNOWN_LENGTH;
  }
}
